#!/bin/bash
# Each test that is declared has a result, on some device, in the logs of the rest of the suite. Otherwise
# turns, shares and lists of names could leave one out, with nothing to say so.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

if [[ -n ${JITPRIM_TEST_DEVICES:-}${JITPRIM_TEST_SHARE:-} ]]; then
    skip "every test runs" "JITPRIM_TEST_DEVICES or JITPRIM_TEST_SHARE leaves some out"
    done_testing
fi

# A result's title ends with the name of its case, after labels that each end in a colon. libtool may put
# lt- before a program's name.
results() {
    awk '/^# program / { program = $3; sub(/^lt-/, "", program) }
        /^(not )?ok / {
            sub(/ # SKIP.*/, "")
            while (at = index($0, ": "))
                print program, ($0 = substr($0, at + 2))
        }' "${top_builddir:?}"/t/*/*.log
}

# never_ran NEEDS: the cases of that kind that have no result.
never_ran() { sed -n "s/^$1 //p" "$work/declared" | grep -vxFf "$work/results"; }
none() { ! "$@" | grep .; }

# built SOURCE EXTENSION
built() {
    local stem=${1%.*}
    echo "$top_builddir${stem#"$top_srcdir"}$2"
}

list_cases() {
    local source program
    while read -r source; do
        program=$(basename "$source" .c).t
        "$(built "$source" .t)" --list >"$work/cases" && [[ -s $work/cases ]] || return
        sed "s/ / $program /" "$work/cases" >>"$work/declared"
    done < <(grep -lE '^TEST(_[A-Z]+)?\(' "$top_srcdir"/t/*/*.c)
}

scripts_with_no_log() {
    local script
    for script in "$top_srcdir"/t/*/*.sh; do
        [[ ! -x $script || -e $(built "$script" .log) ]] || echo "$script"
    done
}

results >"$work/results"
ok "every file of tests is a program that lists them" list_cases
ok "every script has run" none scripts_with_no_log
ok "every test for the CPU has run" none never_ran nothing
if none never_ran vendors >"$work/left"; then
    ok "so has every test for the emulator or a vendor's compiler" true
elif in_matrix "every test for the emulator or a vendor's compiler"; then
    sed 's/^/# /' "$work/left"
    missing "every test for the emulator or a vendor's compiler" "those above have not run"
fi
if grep -qP '^(not )?ok [0-9]+ - (hip|cuda): (?!.* # SKIP)' "$top_builddir"/t/*/*.log; then
    ok "so has every test for a real GPU" none never_ran gpu
else
    skip "$(never_ran gpu | wc -l) tests for a real GPU" "there is none"
fi
done_testing
