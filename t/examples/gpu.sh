#!/bin/bash
# The examples that bring their own runtime's memory and stream. Each checks its own result.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/harness/examples.sh
. "${top_srcdir:?}/t/harness/examples.sh"

install_jitprim
[[ ${ROCM_PATH:-} || ! -d /opt/rocm ]] || export ROCM_PATH=/opt/rocm
PATH=$PATH:${CUDA_PATH:-/usr/local/cuda}/bin

# on_a_card KIND PROGRAM
on_a_card() {
    if has_card "$1"; then
        ok "$2 is right on a real GPU" says "on $1:0 .*: the same" "copies/$2"
    else
        skip "$2 on a real GPU" "there is no $1 device"
    fi
}

if [[ -e ${ROCM_PATH:-/usr}/include/hip/hip_runtime_api.h ]]; then
    ok "hip_sort builds" builds hip_sort.c "${strict[@]}" -isystem "${ROCM_PATH:-/usr}/include"
    have gfx90a/system && ok "hip_sort is right on an emulated gfx90a" \
        says "on hip:0 .*gfx90a.*: the same" on gfx90a/system copies/hip_sort
    on_a_card hip hip_sort
else
    missing hip_sort "HIP's headers were not found"
fi

if command -v nvcc >/dev/null; then
    ok "cuda_graph builds" builds cuda_graph.c -O2 -Xcompiler=-Wall,-Wextra,-Werror
    on_a_card cuda cuda_graph
else
    skip cuda_graph "nvcc was not found"
fi

# It takes hip_sort's place, and its command.
builds_for_hip() {
    { sed '/\*\//q' "$top_srcdir/examples/hip_sort.c" && sed 's|<cuda_|<hip/hip_|; s/cuda/hip/g' copies/cuda_graph.c; } \
        >copies/hip_sort.c && ROCM_PATH=$JITPRIM_TEST_ROCM6 builds hip_sort.c
}
if have gfx1100/rocm6; then
    ok "cuda_graph builds with hip for cuda" builds_for_hip
    ok "and is right on an emulated gfx1100" says "3 replays on hip:0 .*gfx1100.*: the same" on gfx1100/rocm6 copies/hip_sort
fi
done_testing
