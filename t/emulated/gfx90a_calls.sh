#!/bin/bash
# Views, snippets, scratch and streams through the hip back end, on two emulated gfx90a.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate gfx90a,gfx90a/system 1/1 context streams threads
if in_matrix "the other calls on the emulator"; then
    emulate gfx90a,gfx90a/system 1/1 arguments interface operators scratch snippets types views \
        borrowed zip_operators
fi

# with-gfx links the compiler's libraries into the stand-in's directory, where the library looks for them.
without_a_compiler() {
    # shellcheck disable=SC2016 # for the inner shell
    on gfx90a/system env -u JITPRIM_DEVICE JITPRIM_CACHE_DIR=off bash -c \
        'stand_in=${LD_PRELOAD##*:}; rm "${stand_in%/*}"/libamd_comgr.so* && exec "$0"' "${top_builddir:?}/t/caching/cached_sum"
}
have gfx90a/system && ok "a GPU with no compiler is an error that says what to install" \
    grep '^JP_ERROR_COMPILE.*install' <(without_a_compiler)
done_testing
