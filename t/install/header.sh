#!/bin/bash
# jitprim.h and its macros give no warning, in any language that it serves.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

user=$top_srcdir/t/install/macros.c
flags=(-fsyntax-only -pedantic -Wall -Wextra -Wconversion -Wshadow -Wundef -Wcast-qual -Werror -I"$top_srcdir/include")

unused_macros() {
    local macro
    grep -oP '^#define \KJP_\w+' "$top_srcdir/include/jitprim.h" | while read -r macro; do
        grep -qw "$macro" "$user" || echo "$macro"
    done
}

ok "every macro is tried" is "" unused_macros
for compiler in gcc clang; do
    if ! command -v "$compiler" >/dev/null; then
        missing "$compiler" "it is not installed"
        continue
    fi
    for standard in c99 c11 c2x; do
        ok "$compiler, $standard" "$compiler" -std="$standard" -Wstrict-prototypes "${flags[@]}" "$user"
    done
    for standard in c++17 c++2a; do
        ok "$compiler, $standard" "$compiler" -xc++ -std="$standard" "${flags[@]}" "$user"
    done
done
done_testing
