#!/bin/bash
# jitprim_device.h works in ordinary HIP and CUDA code.

# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

# hipcc passes its arguments through a shell.
cp "$top_srcdir"/t/own_kernels/toolkit_kernels/* "$top_srcdir/include/jitprim.h" "${top_builddir:?}/include/jitprim_device.h" "$work"
flags=(-std=c++17 -O2 -I. compiled_ahead.hip)

if ! command -v hipcc >/dev/null; then
    missing hipcc "it is not installed"
elif in_matrix hipcc && have gfx90a/system; then
    ok "hipcc builds it" env -C "$work" hipcc -Wall -Wextra -Werror --offload-arch={gfx90a,gfx1030} "${flags[@]}" -o hip
    for target in gfx90a gfx1030; do
        ok "$target: its checks pass" on "$target/system" "$work/hip"
    done
fi

if ! command -v nvcc >/dev/null; then
    skip nvcc "it is not installed"
elif nvidia-smi -L >/dev/null 2>&1 || in_matrix nvcc; then
    ok "nvcc builds it" env -C "$work" nvcc -x cu -Werror all-warnings "${flags[@]}" -o cuda
    if nvidia-smi -L >/dev/null 2>&1; then
        ok "cuda: its checks pass" "$work/cuda"
    else
        skip "cuda: its checks pass" "there is no NVIDIA GPU"
    fi
fi
done_testing
