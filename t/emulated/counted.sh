#!/bin/bash
# Sizes that stay on the device, on emulated GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family counted
done_testing
