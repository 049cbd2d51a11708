#!/bin/bash
# The exports are those of jitprim.h.
# packaging/abi passes additions and fails breaks, in a small library built from an edited jitprim.h.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

baseline=$top_srcdir/packaging/jitprim.abi
ok "the baseline names no directory" is "" sed -n "/path='[^']*\//p" "$baseline"
ok "the baseline has no private struct" is "" sed -n "/<class-decl name='jpi_\|name='jp_context' size/p" "$baseline"

read -ra cc <<<"${CC:-cc}"
cd "$work" || exit
table=$top_srcdir/lib/api/functions.def
exports() { awk -f "$top_srcdir/build-aux/functions.awk" -f "$top_srcdir/lib/api/exports.awk" "$1"; }
symbols() { sed -nE 's/^ +(\w+);$/\1/p' | sort; }
declared() {
    "${cc[@]}" -E -P "$top_srcdir/include/jitprim.h" | tr '\n;' ' \n' |
        sed -nE 's/^ *extern const \w+ (.*)/\1/p; s/.*\b(jp_\w+)\(.*/\1/p' | grep -oE '\w+' | sort
}
released() { sed -n "s/.*<elf-symbol name='\(\w*\)'.* version='JITPRIM_0.1'.*/\1/p" "$baseline" | sort; }

# A row at the table's end is exported, and not in the first node.
adds_to_a_later_node() {
    (cat "$table" && echo 'ALGORITHM(shuffle, (size, n))') >later.def && exports later.def >later.map &&
        echo 'void jp_shuffle(void) {}' | "${cc[@]}" -shared -xc - -Wl,--undefined-version,--version-script=later.map -o later.so &&
        nm -D later.so | grep 'jp_shuffle@@JITPRIM_' | grep -v '_0\.1$'
}

ok "the table has just the names that jitprim.h declares" diff <(declared) <(exports "$table" | symbols)
ok "the first version node is as it was released" diff <(released) <(exports "$table" | sed '/^}/q' | symbols)
ok "a new function goes into a later one" adds_to_a_later_node
if ! command -v abidiff >/dev/null; then
    missing "comparing ABIs" "abigail-tools is not installed"
    done_testing
fi

cat >library.c.in <<'END'
#include "jitprim.h"
struct jp_context { int secret; };
const jp_view JP_NONE;
const char *jp_version(void) { return ""; }
jp_status jp_reserve_scratch(jp_context *ctx, size_t bytes) { return ctx->secret + bytes; }
jp_status jp_launch(jp_context *c, const jp_kernel *k, jp_dim g, const jp_argument *a, size_t n) { return 0; }
END

# abi ACTION EDIT [FLAG]: the edit is made to the header and the source.
abi() {
    sed "$2" "$top_srcdir/include/jitprim.h" >jitprim.h && sed "$2" library.c.in >library.c &&
        "${cc[@]}" "${3:--g}" -shared -fPIC library.c -o library.so && "$top_srcdir/packaging/abi" "$1" small.abi library.so
}

# fails_saying TEXT EDIT [FLAG]
fails_saying() {
    ! abi check "${@:2}" >report 2>&1 && cat report && grep -q '^abi: ' report && grep -qF "$1" report
}

ok "a baseline is stored" abi update ''
ok "the same library passes" abi check ''
ok "a new function passes" abi check 's/^struct jp_context {/void jp_new(void) {} &/'
ok "a new status passes" abi check 's/^    JP_ERROR_NOT_CACHED/&, JP_ERROR_NEW/'
ok "a change to a private struct passes" abi check 's/int secret;/long before, secret;/'
ok "a removed function fails" fails_saying jp_version '/jp_version/d'
ok "a removed constant fails" fails_saying JP_NONE '/jp_view JP_NONE/d'
ok "a changed parameter fails" fails_saying jp_reserve_scratch 's/\(jp_reserve_scratch.*\)size_t/\1int/'
ok "a larger struct fails" fails_saying jp_kernel 's/reserved\[4\]/reserved[5]/'
ok "a larger descriptor fails" fails_saying jp_view 's/private_\[64\]/private_[65]/'
ok "swapped fields fail" fails_saying jp_dim 's/x, y, z;/y, x, z;/'
ok "a renumbered status fails" fails_saying JP_ERROR_TYPE 's/^    JP_ERROR_ARGUMENT,/& JP_ERROR_NEW,/'
ok "a library without types is refused" fails_saying "with -g" '' -g0
done_testing
