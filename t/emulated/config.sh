#!/bin/bash
# Launch settings through the hip back end, on emulated GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family config
done_testing
