#!/bin/bash
# The stand-in runtime's limits and errors, and with-gfx itself.
# shellcheck disable=SC2317
# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

# refuses STATUS MESSAGE COMMAND...
refuses() {
    local wanted=$1 message=$2 status=0
    shift 2
    "$@" >"$work/refusal" 2>&1 || status=$?
    cat "$work/refusal"
    ((status == wanted)) && grep -qF -- "$message" "$work/refusal"
}

for machine in gfx90a,gfx1030/system gfx90a,gfx1030/rocm6; do
    have "$machine" && subtests "$machine" on "$machine" "$programs/runtime"
done

if have gfx90a/system; then
    ok "with-gfx gives the command's status" refuses 3 "said" on gfx90a/system sh -c 'echo said; exit 3'
    ok "with-gfx needs a command" refuses 2 "usage:" on gfx90a/system
    ok "an unknown target is named" refuses 70 '"gfx803" is not one of' on gfx803/system true
    ROCM_PATH=$work ok "a missing ROCm is a skip" refuses 77 "found no ROCm" on gfx90a/system true
    GFXSIM_SEED=-1 ok "a bad number is named" refuses 70 'GFXSIM_SEED is "-1"' on gfx90a/system "$programs/machine"
    GFXSIM_ORDER=up ok "a bad order is named" refuses 70 'GFXSIM_ORDER is "up"' on gfx90a/system "$programs/machine"
fi
done_testing
