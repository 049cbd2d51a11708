# shellcheck shell=bash
# The Test Anything Protocol for shell tests. Gives each test a directory, $work, that is removed at exit.

tap_checks=0
tap_failures=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# ok NAME COMMAND...: passes if the command succeeds, and shows its output if not.
ok() {
    local name=$1
    shift
    tap_checks=$((tap_checks + 1))
    if "$@" >"$work/tap-output" 2>&1; then
        echo "ok $tap_checks - $name"
    else
        echo "not ok $tap_checks - $name"
        sed 's/^/# /' "$work/tap-output"
        tap_failures=$((tap_failures + 1))
    fi
}

# skip NAME REASON
skip() {
    tap_checks=$((tap_checks + 1))
    echo "ok $tap_checks - $1 # SKIP $2"
}

# missing NAME REASON: a skip, except in CI, which has everything.
missing() {
    if [[ ${CI:-} == true ]]; then
        ok "$1: $2" false
    else
        skip "$1" "$2"
    fi
}

# in_matrix NAME: whether the full matrix of targets is to run, as it is in CI. Reports a skip if not.
in_matrix() {
    [[ ${JITPRIM_TEST_MATRIX:-} ]] && return
    skip "$1" "it is left to JITPRIM_TEST_MATRIX=1"
    return 1
}

# subtests LABEL COMMAND...: runs a program that prints TAP, and makes each of its results one of ours.
subtests() {
    local label=$1 line status=0 planned=
    shift
    "$@" >"$work/subtests" 2>&1 || status=$?
    while IFS= read -r line; do
        case $line in
        'ok '* | 'not ok '*)
            tap_checks=$((tap_checks + 1))
            echo "${line%%ok *}ok $tap_checks - $label: ${line#* - }"
            ;;
        1..*) planned=yes ;;
        *) echo "# ${line#\# }" ;;
        esac
    done <"$work/subtests"
    ok "$label: runs to its end" test "$status$planned" = 0yes
}

# is WANTED COMMAND...: whether the command succeeds and prints that.
is() {
    local wanted=$1 got
    shift
    got=$("$@") && [[ $got == "$wanted" ]] && return
    printf 'wanted: %s\n   got: %s\n' "$wanted" "$got"
    return 1
}

done_testing() {
    echo "1..$tap_checks"
    exit $((tap_failures != 0))
}
