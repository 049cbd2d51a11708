#!/bin/bash
# The caller's own kernels and the toolkit, on emulated GPUs with each wave size.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family own_kernels toolkit
emulate gfx942,gfx1100/rocm6 1/1 "own_kernels a_stream_has"
for example in softmax block_sort; do
    ok "cpu: the example $example" env JITPRIM_DEVICE=cpu "${top_builddir:?}/examples/$example"
    if have gfx90a/system; then
        ok "gfx90a: the example $example" on gfx90a/system env JITPRIM_DEVICE=hip "$top_builddir/examples/$example"
    fi
done
done_testing
