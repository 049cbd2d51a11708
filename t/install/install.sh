#!/bin/bash
# What `make install` gives: the header, the exported symbols, and linking by pkg-config and by CMake.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/install/as_user.sh
. "${top_srcdir:?}/t/install/as_user.sh"

root=$work/root
ok "make install works" env -u MAKEFLAGS make -s -C "${top_builddir:?}" install DESTDIR="$root"
header=$(find "$root" -name jitprim.h)
libdir=$(dirname "$(find "$root" -name libjitprim.la)")
export PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libdir/pkgconfig JITPRIM_CACHE_DIR=$work/cache
ok "no test equipment is installed" is "" find "$root" -type f ! -ipath '*jitprim*'

cat >"$work/user.c" <<'END'
#include <jitprim.h>
#include <stdio.h>

JP_STRUCT(point, { float x, y; });
static const jp_type *const types[] = {JP_F32, &point_type, NULL};

int main(void)
{
    jp_context *ctx;
    point step = {3, 4};
    float sum = 0;
    jp_view lengths = jp_map(jp_constant(&step, types[1]), jp_expr("hypotf(a.x, a.y)"), types[0]);
    if (jp_context_create(&ctx, "cpu") || jp_reduce(ctx, lengths, jp_result(&sum, JP_F32), 3, JP_SUM, JP_NONE))
        return puts(jp_last_error());
    printf("%g %s\n", sum, jp_version());
    jp_context_destroy(ctx);
    return 0;
}
END

# builds_and_runs PKG_CONFIG_OPTION COMPILER...
builds_and_runs() {
    local flags
    read -ra flags < <(pkg-config --cflags "$1" --libs jitprim) &&
        "${@:2}" -Wall -Wextra -pedantic -Werror "$work/user.c" -o "$work/user" "${flags[@]}" &&
        is "15 $(pkg-config --modversion jitprim)" env LD_LIBRARY_PATH="$libdir" "$work/user"
}

declared() {
    "${cc[@]}" -E -P "$header" | tr '\n;' ' \n' | grep -v -e '^ *typedef' -e '^ *}' | grep -oE '\b(jp|JP)_\w+ *(\(|,|$)' |
        tr -d '(, ' | sort -u
}
defined() { nm "$@" --defined-only | awk 'NF == 3 && $2 ~ /[B-Z]/ { print $3 }' | sort; }
exported() { defined -D "$libdir/libjitprim.so"; }
exports_what_is_declared() { declared | grep -q jp_reduce && diff <(declared) <(exported | sed 's/@.*//' | sort); }
none_but() { "${@:2}" >"$work/names" && [[ -s $work/names ]] && ! grep -vE "$1" "$work/names"; }
needed() { readelf -d "$1" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'; }

# The installation lies where it was not configured to.
worker=$libdir/jitprim/jitprim-worker
compiles_in() {
    JITPRIM_LOG=1 JITPRIM_CACHE_DIR=off LD_LIBRARY_PATH=$libdir "$work/user" >"$work/log" 2>&1 && cat "$work/log" &&
        is "$1" awk '/compiling in this process/ { own = 1 } END { print own ? "process" : "worker" }' "$work/log"
}
ok "the toolkit's header is installed" cmp "$top_builddir/include/jitprim_device.h" "${header%/*}/jitprim_device.h"
ok "the worker is installed" test -x "$worker"
ok "so is the command" is "jitprim $(pkg-config --modversion jitprim)" "$(find "$root" -type f -name jitprim)" --version

# finds_version REQUEST
finds_version() {
    mkdir -p "$work/versions" && rm -rf "$work/versions/build"
    printf '%s\n' "cmake_minimum_required(VERSION 3.13)" "project(v NONE)" "find_package(jitprim $1 REQUIRED)" \
        >"$work/versions/CMakeLists.txt"
    cmake -Werror=dev -S "$work/versions" -B "$work/versions/build" -Djitprim_DIR="$libdir/cmake/jitprim"
}
refuses_version() { ! finds_version "$1" >"$work/log" 2>&1 && grep "requested version" "$work/log"; }

if command -v cmake >/dev/null; then
    version=$(pkg-config --modversion jitprim)
    if [[ -e $libdir/libjitprim.so ]]; then
        ok "CMake builds the README's program" sorts_by_cmake -Djitprim_DIR="$libdir/cmake/jitprim"
    fi
    for request in "$version EXACT" 0.0.1 "0...$version"; do
        ok "CMake finds version $request" finds_version "$request"
    done
    for request in 999 "0.0.1 EXACT" "0...<$version"; do
        ok "CMake refuses version $request" refuses_version "$request"
    done
else
    missing CMake "it is not installed"
fi

if [[ -e $libdir/libjitprim.so ]]; then
    ok "a C11 program links to the shared library" builds_and_runs --libs "${cc[@]}" -std=c11
    ok "by its soname" grep -x 'libjitprim\.so\.[0-9]*' <(needed "$work/user")
    ok "which finds the worker" compiles_in worker
    ok "it exports exactly what the header declares" exports_what_is_declared
    ok "every symbol has a version" none_but '@@JITPRIM_' exported
    ok "it needs only the C library" none_but '^(libc|libm|libdl|libpthread)\.so|^ld-' needed "$libdir/libjitprim.so"
else
    skip "the shared library" "this build has none"
fi
ok "a C++17 program links" builds_and_runs --static "${CXX:-c++}" -std=c++17 -xc++
if [[ ! -e $libdir/libjitprim.a ]]; then
    skip "the static library" "this build has none"
    done_testing
fi
rm -f "$libdir"/libjitprim.so*
ok "a C11 program links to the static library" builds_and_runs --static "${cc[@]}" -std=c11
ok "whose names cannot clash with a program's" none_but '^(jp_|jpi_|JP_)' defined "$libdir/libjitprim.a"
if [[ -e ${worker#"$root"} ]]; then
    skip "with no worker, it compiles in its own process" "this machine has one installed"
else
    ok "with no worker, it compiles in its own process" compiles_in process
fi
cp "$worker" "$work"
ok "a worker may be copied beside it" compiles_in worker
if command -v cmake >/dev/null; then
    JITPRIM_WORKER=$worker ok "CMake links it too" sorts_by_cmake -Djitprim_DIR="$libdir/cmake/jitprim"
fi
done_testing
