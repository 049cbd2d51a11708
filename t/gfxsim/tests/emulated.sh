# shellcheck shell=bash
# For shell tests that run programs on the emulator. A machine is a target, or several with commas between,
# then the ROCm to use: "gfx90a/system", or "gfx942/rocm6" for the one in $JITPRIM_TEST_ROCM6, and likewise for 7.

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

# shellcheck disable=SC2034
machines=(gfx90a/system gfx1030/system gfx90a/rocm6 gfx1030/rocm6 gfx942/rocm6 gfx1100/rocm6 gfx950/rocm7 gfx1201/rocm7)
# shellcheck disable=SC2034
programs=${top_builddir:?}/t/gfxsim/tests

# on MACHINE COMMAND...: gives 77 if the machine cannot be had.
on() {
    local targets=${1%/*} rocm=${ROCM_PATH:-} variable=JITPRIM_TEST_ROCM${1#*/rocm}
    if [[ $1 != */system ]]; then
        rocm=${!variable:-}
        [[ $rocm ]] || { echo "$variable does not name a ROCm ${1#*/rocm}" >&2 && return 77; }
    fi
    shift
    ROCM_PATH=$rocm "$top_srcdir/t/gfxsim/with-gfx" "$targets" "$@"
}

# have MACHINE: whether it can be had. Reports it as missing if not, but CI too may lack ROCm 7,
# which comes from Debian's development suites.
have() {
    local reason status=0 report=missing
    [[ $1 == *gfx90a/system ]] || in_matrix "$1" || return
    [[ $1 != */rocm7 ]] || report=skip
    reason=$(on "$1" true 2>&1) || status=$?
    ((status != 77)) || "$report" "$1" "$reason"
    ((status != 77))
}
