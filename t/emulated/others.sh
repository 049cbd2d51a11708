#!/bin/bash
# A shorter set on the other emulated GPUs: each takes its own share of the types.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

shorter_set gfx1030/system 2/8
shorter_set gfx942/rocm6 4/8
shorter_set gfx1100/rocm6 6/8
# ROCm 5.2 cannot capture our launches in a graph.
emulate gfx942,gfx1100/rocm6 1/1 streams
done_testing
