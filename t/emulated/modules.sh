#!/bin/bash
# Loading and unloading modules on an emulated GPU, with a ROCm that can capture graphs.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate gfx90a/rocm6 1/1 modules parts
done_testing
