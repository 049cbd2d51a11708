#!/bin/bash
# Every kernel template compiles with the hipRTC of $JITPRIM_TEST_ROCM6, and so does everyday C.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

if [[ ${JITPRIM_TEST_ROCM6:-} ]]; then
    export ROCM_PATH=$JITPRIM_TEST_ROCM6
    gfx942=gfx942:$emulated_features
    compile_for "$gfx942,gfx1100" "${kernel_tests[@]}"
    stays_in_registers "$gfx942" three_floats
    stays_in_registers gfx1100 two_longs
    compile_for "$gfx942" snippets types operators worker
else
    missing "gfx942 and gfx1100" "JITPRIM_TEST_ROCM6 does not name a ROCm 6"
fi
done_testing
