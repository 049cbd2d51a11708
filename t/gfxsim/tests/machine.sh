#!/bin/bash
# Lanes, atomics, the memories and the counters behave as the manuals say.
# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

for machine in "${machines[@]}"; do
    have "$machine" || continue
    each_check "$machine" "$programs/machine"
    rm -f "$work/counters"
    GFXSIM_COUNTERS=$work/counters each_check "$machine" "$programs/counters"
done
done_testing
