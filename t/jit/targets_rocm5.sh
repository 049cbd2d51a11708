#!/bin/bash
# Every kernel template compiles with the system's hipRTC, and so does everyday C.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

gfx90a=gfx90a:$emulated_features
compile_for "gfx906,gfx908,$gfx90a,gfx1030" "${kernel_tests[@]}"
if have gfx90a/system; then
    stays_in_registers "$gfx90a" with_array
fi
compile_for "$gfx90a" snippets types operators worker
done_testing
