# shellcheck shell=bash
# Building the examples as a user would: against an installation, by the command at the top of each file.

# shellcheck source=t/gfxsim/tests/emulated.sh
. "${top_srcdir:?}/t/gfxsim/tests/emulated.sh"

export LC_ALL=C JITPRIM_CACHE_DIR=$work/cache JITPRIM_DEVICE=cpu
unset JITPRIM_COMPILE JITPRIM_WORKER JITPRIM_CACHE_PATH
cd "$work" || exit

# need PACKAGE COMMAND...: ends the test unless the command, which looks for that Debian package, succeeds.
need() {
    "${@:2}" >/dev/null 2>&1 && return
    missing "${0##*/}" "it needs $1"
    done_testing
}

# Installs under $work/root, and copies the examples to $work.
install_jitprim() {
    local libdir
    need pkg-config command -v pkg-config
    ok "jitprim installs" env -u MAKEFLAGS make -s -C "${top_builddir:?}" install DESTDIR="$work/root"
    libdir=$(dirname "$(find "$work/root" -name libjitprim.la)")
    export PKG_CONFIG_SYSROOT_DIR=$work/root PKG_CONFIG_LIBDIR=$libdir/pkgconfig
    export LD_LIBRARY_PATH=$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    mkdir copies && cp -R "$top_srcdir"/examples/* copies && chmod -R u+w copies
}

# builds FILE [FLAG...]: runs the first indented command in the file's comments, with the flags added.
builds() (
    cd "copies/$(dirname "$1")" || exit
    command=$(awk 'sub(/^( \*|!)     /, "") { print; if (!/\\$/) exit }' "${1##*/}")
    echo "$command"
    [[ $command ]] && bash -c "$command \"\$@\"" build "${@:2}"
)

# shellcheck disable=SC2034
strict=(-O2 -Wall -Wextra -Werror)

# has_card KIND
has_card() {
    JITPRIM_DEVICE=$1 "$top_builddir/examples/textstats" /dev/null >/dev/null 2>&1
}

# says PATTERN COMMAND...: whether it succeeds, with a line that matches.
says() {
    "${@:2}" >"$work/output" && cat "$work/output" && grep -qE "$1" "$work/output"
}

# fails_saying TEXT COMMAND...: whether it fails with that message, and no result.
fails_saying() {
    ! "${@:2}" >"$work/output" 2>"$work/errors" && cat "$work"/{output,errors} && [[ ! -s $work/output ]] &&
        grep -qF -- "$1" "$work/errors"
}

# waits_for_kernels FILE: how many of the host's waits had kernels to run, by the emulator's counters.
waits_for_kernels() {
    awk -F '\t' 'NR == 1 { while ($++column != "waits" && column < NF); next } !seen[$column]++ { count++ } END { print count }' "$1"
}
