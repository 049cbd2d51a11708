#!/bin/bash
# The emulator catches planted faults, and passes the same code without them.
# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

for machine in "${machines[@]}"; do
    have "$machine" && subtests "$machine" on "$machine" "$programs/faults"
done
have gfx90a/system && GFXSIM_ORDER=reverse subtests "in reverse" on gfx90a/system "$programs/faults"
done_testing
