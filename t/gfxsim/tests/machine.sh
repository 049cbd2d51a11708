#!/bin/bash
# Lanes, atomics, the memories and the counters behave as the manuals say.
# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

for machine in "${machines[@]}"; do
    have "$machine" || continue
    subtests "$machine" on "$machine" "$programs/machine"
    rm -f "$work/counters" "$work/listing"
    GFXSIM_COUNTERS=$work/counters GFXSIM_LISTING=$work/listing \
        subtests "$machine, counters" on "$machine" "$programs/counters"
    # Five launches, of 640 threads each.
    waves=$([[ $machine == gfx9* ]] && echo 10 || echo 20)
    ok "$machine: the listing counts each launch's instructions" \
        test "$(grep -cE "^ +$waves +0x[0-9a-f]+ v_mov_b32_e32 v20, 3$" "$work/listing")" = 5
done
done_testing
