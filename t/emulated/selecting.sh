#!/bin/bash
# Selecting, partitioning and finding runs, on emulated GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family select runs
done_testing
