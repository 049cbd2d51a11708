# shellcheck shell=bash
# For shell tests that run programs on the emulator. A machine is a target, or several with commas between,
# then the ROCm to use: "gfx90a/system", or "gfx942/rocm6" for the one in $JITPRIM_TEST_ROCM6.

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

# shellcheck disable=SC2034
machines=(gfx90a/system gfx1030/system gfx90a/rocm6 gfx1030/rocm6 gfx942/rocm6 gfx1100/rocm6)
# shellcheck disable=SC2034
programs=${top_builddir:?}/t/gfxsim/tests

# on MACHINE COMMAND...: gives 77 if the machine cannot be had.
on() {
    local targets=${1%/*} rocm=${ROCM_PATH:-}
    if [[ $1 == */rocm6 ]]; then
        rocm=${JITPRIM_TEST_ROCM6:-}
        [[ $rocm ]] || { echo "JITPRIM_TEST_ROCM6 does not name a ROCm 6" >&2 && return 77; }
    fi
    shift
    ROCM_PATH=$rocm "$top_srcdir/t/gfxsim/with-gfx" "$targets" "$@"
}

# have MACHINE: whether it can be had. Reports it as missing if not.
have() {
    local reason status=0
    reason=$(on "$1" true 2>&1) || status=$?
    ((status != 77)) || missing "$1" "$reason"
    ((status != 77))
}
