#!/bin/bash
# Atomics, reducing by index, groups, joins, sets and expanding, on emulated AMD GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family atomics "reduce_by_index combines_each_bin takes_counted" "hashing in_order" expand \
    "set_operation repeated_keys not_sorted"
if in_matrix "ordered sums by index stay in registers" && have gfx90a/system; then
    JITPRIM_TEST_DEVICES=compile:gfx90a ok "ordered sums by index stay in registers" \
        needs_no_stack 1 "${top_builddir:?}/t/algorithms/reduce_by_index.t" more_bins_than_its
fi
done_testing
