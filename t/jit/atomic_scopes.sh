#!/bin/bash
# The emulator has no caches, so a look-back with too narrow a scope passes on it. This reads the instructions.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

# a_scan_runs MACHINE PATTERN...: an instruction that matches each.
# shellcheck disable=SC2317 # called through ok
a_scan_runs() {
    local pattern
    rm -f "$work/listing"
    on "$1" env JITPRIM_TEST_DEVICES=hip GFXSIM_LISTING="$work/listing" "${top_builddir:?}/t/algorithms/look_back.t" keeps_order ||
        return
    for pattern in "${@:2}"; do
        grep -qE "$pattern" "$work/listing" || { echo "nothing matches $pattern" && return 1; }
    done
}

check_scope() {
    have "$1" && ok "$1: a look-back's words move with the device's scope" a_scan_runs "$@"
}

check_scope gfx90a/system 'global_load.* glc$'
check_scope gfx942/rocm6 'global_load[^c]* sc1$' 'global_store[^c]* sc1$'
check_scope gfx1201/rocm7 global_{load,store,atomic_add}'.* scope:SCOPE_DEV$'
done_testing
