#!/bin/bash
# clang as the CPU's compiler, as on a machine without g++.

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

in_matrix clang++ || done_testing
if ! command -v clang++ >/dev/null; then
    missing clang++ "it is not installed"
    done_testing
fi

export JITPRIM_CXX=clang++ JITPRIM_TEST_DEVICES=cpu JITPRIM_CACHE_DIR=${top_builddir:?}/t/cache
subtests faults "$top_builddir/t/c/compiler_faults.t" zero local_array
subtests columns "$top_builddir/t/algorithms/columns.t" float
subtests sorts "$top_builddir/t/algorithms/cpu_sort.t" f64
done_testing
