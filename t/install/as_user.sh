# shellcheck shell=bash
# Building the README's program against an installation, as the manual says to.

# shellcheck source=t/manual/common.sh
. "${top_srcdir:?}/t/manual/common.sh"

unset JITPRIM_COMPILE JITPRIM_WORKER
read -ra cc <<<"${CC:-cc}"
project=$work/project
mkdir "$project"
(
    cd "$project" || exit
    mv "$(save_blocks README.md | grep -m 1 '\.c$')" sort.c
    mv "$(save_blocks docs/installing.md | grep -m 1 '\.cmake$')" CMakeLists.txt
)

# sorts PROGRAM: with a compile, in the worker.
sorts() {
    is "3 1 2" env JITPRIM_DEVICE=cpu JITPRIM_CACHE_DIR=off JITPRIM_LOG=1 "$1" 2>"$work/log"
    local status=$?
    cat "$work/log"
    ((status == 0)) && grep -q compiled "$work/log" && ! grep -q "compiling in this process" "$work/log"
}

# sorts_by_pkg_config PREFIX [OPTION...]
sorts_by_pkg_config() {
    local flags
    # shellcheck disable=SC2162 # pkg-config escapes spaces with backslashes
    read -a flags < <(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config "${@:2}" --cflags --libs jitprim) &&
        "${cc[@]}" "$project/sort.c" -o "$project/sort" "${flags[@]}" && sorts "$project/sort"
}

# sorts_by_cmake OPTION...
sorts_by_cmake() {
    rm -rf "$project/build"
    cmake -S "$project" -B "$project/build" "$@" && env -u MAKEFLAGS cmake --build "$project/build" &&
        sorts "$project/build/sort"
}
