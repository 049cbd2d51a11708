# shellcheck shell=bash
# For the shell tests of the cache, which run t/caching/cached_sum on the CPU with a stand-in for the compiler.
# shellcheck disable=SC2034

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

export STAND_IN=$work/stand-in STAND_IN_FOR=${JITPRIM_CXX:-c++}
mkdir "$STAND_IN"
unset JITPRIM_{COMPILE,LOG,CXXFLAGS,CACHE_PATH,CACHE_SIZE,LOADED_MODULES,RECORD} XDG_CACHE_HOME
export JITPRIM_DEVICE=cpu JITPRIM_CACHE_DIR JITPRIM_CXX=$top_srcdir/t/caching/c++

sum=${top_builddir:?}/t/caching/cached_sum
compiled='6, 1 compiled, 0 from disk'
hit='6, 0 compiled, 1 from disk'

empty_cache() { JITPRIM_CACHE_DIR=$(mktemp -d "$(realpath "$work")/XXXXXX")/cache; }
entries() { find "${1:-$JITPRIM_CACHE_DIR}" -name '*.jpk'; }
leftovers() { find "${JITPRIM_CACHE_DIR%/*}" ! -type d ! -name '*.jpk' ! -name tally ! -name CACHEDIR.TAG; }
count() { "$@" | wc -l; }
says() { "${@:2}" 2>&1 | tee /dev/stderr | grep -E "$1"; }
compiles_then_hits() { is "$compiled" "$@" && is "$hit" "$@"; }

empty_cache
