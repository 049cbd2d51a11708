#!/bin/bash
# Every kernel template compiles with NVRTC, and so does everyday C.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

compile_for sm_90 "${kernel_tests[@]}" counted reduce_by_index own_kernels atomics interface snippets types operators borrowed \
    zip_operators worker
done_testing
