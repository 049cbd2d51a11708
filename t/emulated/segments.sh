#!/bin/bash
# Reducing and scanning by keys and by segments, on emulated GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family by_key segmented columns
done_testing
