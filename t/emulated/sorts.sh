#!/bin/bash
# The sorts and merges through the hip back end, on emulated GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family merge_sort radix_sort radix_plans sample_sort segmented_sort merge sort_scratch sort_by_keys \
    "counted_sort sorts_numbers by_a_comparator leaves_gaps"
done_testing
