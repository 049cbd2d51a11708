#!/bin/bash
# The searches and the selection of ranks, on emulated AMD GPUs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate_family find bounds topk
done_testing
