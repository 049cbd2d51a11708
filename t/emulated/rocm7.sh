#!/bin/bash
# The shorter set with the ROCm of $JITPRIM_TEST_ROCM7, on the two newest emulated GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

shorter_set gfx950/rocm7 1/8
shorter_set gfx1201/rocm7 5/8
emulate gfx950,gfx1201/rocm7 1/1 streams
emulate gfx950/rocm7 1/1 "radix_sort an_integer_and_then_a_float"
# Its count of items in a step is a uniform select, whose condition a branch shares.
emulate gfx950/rocm7 1/1 "reduce_by_index combines_each_bin"
# It compares a uniform double with a constant that no instruction has room for.
emulate gfx950/rocm7 1/1 "histogram keeps_floats_inside"
# gfx12 keeps a block's number in other registers.
emulate gfx1201/rocm7 1/1 "own_kernels runs_grids"
# The kernel templates that the shorter set leaves out.
emulate gfx950/rocm7 1/8 "batch_copy negative_sizes"
emulate gfx1201/rocm7 1/1 "multi_histogram counts_need_only"
done_testing
