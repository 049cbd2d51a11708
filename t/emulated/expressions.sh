#!/bin/bash
# Random expressions, and the known faults of the compilers, through each ROCm at both wave sizes.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

compilers=(gfx90a/system gfx1030/system gfx942/rocm6 gfx1100/rocm6 gfx950/rocm7 gfx1201/rocm7)
# Each gets expressions of its own.
seed=$((${JITPRIM_TEST_SEED:-0} * ${#compilers[@]}))
for machine in "${compilers[@]}"; do
    JITPRIM_TEST_SEED=$((seed++)) emulate "$machine" 1/1 expressions compiler_faults
done
done_testing
