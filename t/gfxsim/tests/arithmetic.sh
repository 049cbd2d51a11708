#!/bin/bash
# The emulator computes what the host does, with AMD's compiler and math library in between.
# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

# One check for each machine, since there are hundreds of cases.
# shellcheck disable=SC2317
agrees() {
    on "$1" "$programs/arithmetic" | grep -v '^ok' | tee "$work/rest"
    ((PIPESTATUS[0] == 0)) && grep -q '^1\.\.[1-9]' "$work/rest"
}

for machine in "${machines[@]}"; do
    have "$machine" && ok "$machine: arithmetic agrees with the host's" agrees "$machine"
done
done_testing
