#!/bin/bash
# Histograms and batches through the hip back end, on emulated GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family histogram multi_histogram batch_copy
done_testing
