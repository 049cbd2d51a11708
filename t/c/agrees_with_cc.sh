#!/bin/bash
# Whole C files give, as operators, what they give under the host's compiler: ours, Debian's, and Csmith's.
# CSMITH_PROGRAMS=500 runs more of those.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

programs=$top_srcdir/t/c/programs
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export JITPRIM_INCLUDE_PATH=/usr/include:/usr/include/csmith JITPRIM_CACHE_DIR=${top_builddir:?}/t/cache
run_sources=$top_builddir/t/c/run_sources

# on_host COUNT FILE
on_host() {
    # shellcheck disable=SC2086 # CC may have arguments
    ${CC:-cc} -w -ffp-contract=off -I/usr/include/csmith -DRESULT_COUNT="$1" -DSOURCE="\"$2\"" "$programs/main.c" -o "$work/host" -lm &&
        timeout 1 "$work/host"
}

# shellcheck disable=SC2317 # ok calls it
gives_expected() {
    "$@" >"$work/got" && diff "$work/expected" "$work/got"
}

# everywhere WHAT MACHINES COUNT FILE...: the host's results are in $work/expected.
everywhere() {
    local what=$1 machine
    JITPRIM_DEVICE=cpu ok "$what, on cpu" gives_expected "$run_sources" "${@:3}"
    for machine in $2; do
        have "$machine" && ok "$what, on $machine" gives_expected on "$machine" env JITPRIM_DEVICE=hip "$run_sources" "${@:3}"
    done
    if [[ -e /dev/nvidiactl ]]; then
        JITPRIM_DEVICE=cuda ok "$what, on cuda" gives_expected "$run_sources" "${@:3}"
    else
        skip "$what, on cuda" "there is no NVIDIA GPU"
    fi
}

on_host 32 "$programs/language.c" >"$work/expected"
everywhere "C's corners" "gfx90a/system gfx1100/rocm6" 32 "$programs/language.c"

on_host 128 "$programs/library.c" >"$work/expected"
everywhere "C's library" gfx1100/rocm6 128 "$programs/library.c"

if [[ -e /usr/include/cglm/struct.h && -e /usr/include/stb/stb_perlin.h ]]; then
    for file in "$programs"/with_*.c; do on_host 12 "$file"; done >"$work/expected"
    everywhere "xxHash, cglm and stb_perlin" "gfx90a/system gfx942/rocm6" 12 "$programs"/with_*.c
else
    skip "xxHash, cglm and stb_perlin" "install libcglm-dev and libstb-dev"
fi

# Each runs once, in one thread, so nothing shares its variables. Some never end, and are left out.
# Inlining the checksum would take most of the compile.
add_csmith_program() {
    local file=$work/csmith$1.c
    {
        printf '%s\n' '#include <stdint.h>' '#include <stdio.h>' '#define printf(...) 0' \
            '__attribute__((noinline)) static void transparent_crc(uint64_t, char *, int), crc32_gentab(void);' \
            '#include "csmith.h"' '#define main csmith_main'
        (cd "$work" && csmith --seed "$1" --no-argc --max-funcs 4 --max-array-len-per-dim 4)
        echo '__attribute__((noinline)) uint64_t run(int i) { return main(), crc32_context; }'
    } >"$file"
    on_host 1 "$file" >>"$work/expected" && files+=("$file")
}

if command -v csmith >/dev/null; then
    for ((seed = 1, left = ${CSMITH_PROGRAMS:-4}; left > 0; left -= ${#files[@]})); do
        files=() first=$seed
        : >"$work/expected"
        while ((${#files[@]} < left && ${#files[@]} < 5)); do
            add_csmith_program $((seed++))
            ((seed - first < 100)) || { echo "Bail out! Csmith's programs do not run on the host" && exit 1; }
        done
        everywhere "Csmith's programs $first to $((seed - 1))" "gfx90a/system gfx1100/rocm6" 1 "${files[@]}"
    done
else
    skip "Csmith's programs" "install csmith and libcsmith-dev"
fi
done_testing
