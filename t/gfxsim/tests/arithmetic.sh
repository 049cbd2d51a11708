#!/bin/bash
# The emulator computes what the host does, with AMD's compiler and math library in between.
# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

for machine in "${machines[@]}"; do
    have "$machine" && ok "$machine: arithmetic agrees with the host's" ends_well "$machine" "$programs/arithmetic"
done
done_testing
