#!/bin/bash
# Atomics, reducing by index, groups, joins, sets and expanding, on emulated AMD GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family atomics "reduce_by_index combines_each_bin" "hashing in_order" expand "set_operation repeated_keys not_sorted"
done_testing
