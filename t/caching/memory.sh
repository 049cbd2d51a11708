#!/bin/bash
# The host's memory: running out of it, and the bound on the code that is held in it.

# shellcheck source=t/caching/common.sh
. "${top_srcdir:?}/t/caching/common.sh"

subtests "held code" "$top_builddir/t/caching/held_code"
empty_cache
JITPRIM_WORKER=$top_builddir/tools/jitprim-worker subtests "allocations" "$top_builddir/t/caching/allocations"
done_testing
