#!/bin/bash
# Views, snippets, scratch and streams through the hip back end, on two emulated gfx90a.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate gfx90a,gfx90a/system 1/2 streams
# ROCm 5.2 cannot capture our launches in a graph.
emulate gfx90a,gfx90a/rocm6 1/1 streams
emulate gfx90a,gfx90a/system 1/2 arguments context operators scratch snippets threads types views
done_testing
