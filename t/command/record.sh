#!/bin/bash
# JITPRIM_RECORD and `jitprim warm`.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/command/stand_ins.sh
. "${top_srcdir:?}/t/command/stand_ins.sh"

every_descriptor=$top_builddir/t/command/every_descriptor
sum=$top_builddir/t/caching/cached_sum
record=$work/"a \"record\" \$(é).jsonl"
cd "$work" || exit

calls_for() { JITPRIM_DEVICE=compile:$1 pretending "$every_descriptor" "${@:2}"; }
warm() { pretending "$jitprim" warm "$@"; }
lines() { wc -l <"$1"; }

# ---- Every function

records_every_function() {
    JITPRIM_RECORD=all JITPRIM_DEVICE=compile:gfx90a pretending "$top_builddir/t/command/every_call" &&
        diff <(sed -n 's/^ALGORITHM(\(\w*\).*/jp_\1/p' "$top_srcdir/lib/api/functions.def") <(jq -r .function all) &&
        reports_warm gfx90a all
}
reports_warm() { pretending reports ".targets == [{target: \"$1\", warm: $(lines "$2"), compiled: 0, failed: 0}]" warm -t "$1" "$2"; }

replays_for() {
    new_cache
    calls_for "$1" && entries >direct || return
    new_cache
    warm --target "$1" "$record" && entries | diff direct - && JITPRIM_COMPILE=never is "0 compiled" calls_for "$1"
}

new_cache
ok "every algorithm runs, is recorded and replays" records_every_function
JITPRIM_RECORD=$record ok "a program runs while it is recorded" calls_for gfx90a
ok "in ASCII, which survives an editor" is "" env LC_ALL=C tr -d ' -~\n' <"$record"
for target in gfx90a gfx1100 sm_90; do
    ok "the record gives the program's own entries for $target" replays_for "$target"
done
ok "the sample of format 1 still stands for its calls" reports_warm sm_90 "$sample"

# ---- Recording

records_once() { JITPRIM_RECORD=thrice calls_for sm_90 3 && cmp thrice "$record"; }
ok "a process records a call once, and the same on any device" records_once

many_at_once() {
    for _ in {1..16}; do JITPRIM_RECORD=shared calls_for sm_90 & done
    wait
    diff <(for _ in {1..16}; do cat "$record"; done | sort) <(sort shared)
}
ok "16 processes share a record" many_at_once

after_a_cut_line() {
    printf '{"format":1,"fun' >after-cut
    JITPRIM_RECORD=after-cut calls_for sm_90 && tail -n +2 after-cut | cmp - "$record"
}
ok "a dead writer's half line spoils no other" after_a_cut_line

records_a_miss() { JITPRIM_RECORD=missed JITPRIM_COMPILE=never gives 1 NOT_CACHED calls_for gfx906 && is 1 lines missed; }
ok "a call that only lacks its kernels is recorded" records_a_miss
JITPRIM_RECORD=no/such/file ok "a record that cannot be written is named" \
    gives 1 "JITPRIM_RECORD is 'no/such/file'.*No such file" calls_for sm_90
mkfifo pipe
JITPRIM_RECORD=pipe ok "a pipe hangs nobody" gives 1 "no regular file" calls_for sm_90

# ---- Files as they are saved, joined and cut

head -n 3 "$sample" >three
new_cache
warm -t gfx90a three >/dev/null
entries >of-three

# warms_the_three STATUS PATTERN FILE...
warms_the_three() { new_cache && gives "$1" "$2" warm -t gfx90a "${@:3}" && entries | diff of-three -; }
same_as_three() { warms_the_three 0 '^calls: 3$' "$@"; }
mark() { printf '\xEF\xBB\xBF'; }

ok "CRLF" same_as_three <(sed 's/$/\r/' three)
ok "CR" same_as_three <(tr '\n' '\r' <three)
ok "byte order marks" same_as_three <(mark && cat three && mark && cat three)
ok "blank lines" same_as_three <(sed 's/$/\n\n \t/' three)
ok "repeats, in several files" same_as_three three three <(tac three)
ok "no last line end" same_as_three <(head -c -1 three)
ok "members in another order" same_as_three <(jq -cS . three)
ok "standard input" same_as_three - <three
ok "a cut last line is reported, and the others are warmed" warms_the_three 1 ', line 4: the line is cut short' \
    <(sed 's/$/\r/' three && tail -n 1 "$sample" | head -c 50)
ok "a missing file is too" warms_the_three 1 'absent: No such file' absent three
ok "a line past the limit is too" warms_the_three 1 'line 1: .*longer than the limit of 16777216' \
    <(head -c 16777217 /dev/zero | tr '\0' x && echo && cat three)
ok "a line at the limit is taken" same_as_three <(LC_ALL=C printf '%16777216s\n' "$(sed 1q three)" && sed 1d three)
ok "UTF-16 is named" gives 1 'save it as UTF-8' warm -t gfx90a <(iconv -f UTF-8 -t UTF-16 three)
ok "a file of something else is given up" gives 1 '100 lines are bad' warm -t gfx90a <(yes)
pretending ok "an empty record has no calls" reports '.calls == 0 and .failures == []' warm -t gfx90a /dev/null

copy='{format: 1, function: "jp_copy", arguments: {in: {view: "array", type: "u8"}, out: {view: "array", type: "u8"}}}'
# refuses PATTERN CHANGE: a jq filter spoils a good line.
refuses() { ok "refused: $1" warms_the_three 1 "line 1.*$1" <(jq -nc "$copy | $2" && cat three); }
refuses "format 2, which takes a later jitprim" '.format = 2 | .novelty = 1'
refuses "'format' is missing" '[.]'
refuses "no function 'jp_shuffle'" '.function = "jp_shuffle"'
refuses "jp_copy: out: it is missing" 'del(.arguments.out)'
refuses "2 recorded arguments, not 3" '.arguments.n = 5'
refuses "jp_copy: in: .*typ" '.arguments.in = {view: "array", typ: "u8"}'
refuses "no type 'u9'" '.arguments.in.type = "u9"'
refuses "type 0 is not defined" '.types = [{name: "T", source: "", size: 1, align: 1, uses: [0]}]'
refuses "-1 is not between" '.types = [{name: "T", source: "", size: -1, align: 1}]'
refuses "no view 'permute' that holds 1" '.arguments.in |= {view: "permute", of: [.]}'
refuses "17 items" '.arguments.in |= {view: "zip", of: [limit(17; repeat(.))]}'
refuses "no operator 'avg'" '.arguments.in |= {view: "map", type: "u8", f: {op: "avg"}, of: [.]}'
refuses "views nest more than 32" '.arguments.in |= last(limit(40; recurse({view: "reverse", of: [.]})))'
refuses "more than 1024 views" '.arguments.in |= last(limit(4; recurse({view: "zip", of: [limit(11; repeat(.))]})))'
refuses "types nest more than 64" '.arguments.in.type |= last(limit(70; recurse({indexed: .})))'
refuses "for gfx90a: jp_copy: in: i64 does not convert" '.arguments.in.type = "i64"'
ok "refused: a stray comma" gives 1 'line 1: .*at column 13' warm -t gfx90a - <<<'{"format":1,}'
ok "refused: brackets without end" gives 1 'line 1: each line must be a JSON object' warm -t gfx90a <(printf '%100000s' '' | tr ' ' '[')

# ---- Warming

new_cache
pretending ok "several targets, in parallel" reports '[.targets[] | [.target, .compiled]] == [["gfx90a", 3], ["gfx942", 3], ["sm_80", 3]]' \
    warm --target gfx90a,gfx942 --target sm_80 --target gfx90a --jobs 5 three
JITPRIM_COMPILE=never JITPRIM_RECORD=three pretending ok "the program's settings do not get in the way" \
    reports '.targets[0].compiled == 3' warm -t gfx908 three
ok "and the record is as it was" is 3 lines three
pretending ok "a failure is in the report" reports '.failures | map([.file, .line]) == [["after-cut", 1]]' warm -t gfx90a after-cut
if command -v script >/dev/null; then
    pretending ok "a terminal gets a progress bar" gives 0 '\[#+-+\] 1/3' script -qec "'$jitprim' warm -t gfx90a three" /dev/null </dev/null
else
    skip "a terminal gets a progress bar" "there is no script command"
fi
ok "a mistaken target is wrong usage" gives 2 "unknown target 'mi300'" warm -t mi300 three
ok "so are features in an order that no device has" gives 2 "sramecc before xnack" warm -t gfx90a:xnack-:sramecc+ three
ok "so are no jobs" gives 2 "--jobs is '0'" warm -j 0 three
ok "and no file" gives 2 "name a record file" warm
JITPRIM_CACHE_DIR=off ok "a cache that is off is a failure" gives 1 "cache is off" warm -t gfx90a three
JITPRIM_CACHE_DIR=three/cache ok "so is one that cannot be written" gives 1 "3 of the entries could not be written" warm -t gfx90a three
new_cache
JITPRIM_CACHE_SIZE=1M ok "or is too small" gives 1 "JITPRIM_CACHE_SIZE" warm -t gfx90a "$sample"
new_cache
warm -t gfx90a three >/dev/null
JITPRIM_CACHE_SIZE=$("$jitprim" cache stats --json | jq .bytes) ok "or drops entries that were there already" \
    gives 1 "has not kept all" warm -j 1 -t gfx90a <(head -n 4 "$sample")

new_cache
warm -t gfx90a three >/dev/null
site=$JITPRIM_CACHE_DIR
JITPRIM_CACHE_PATH=$site ok "what a read-only cache has is warmed too, so that a copy is whole" same_as_three three
JITPRIM_COMPILE_TIMEOUT=soon ok "a bad setting is wrong usage" gives 2 "JITPRIM_COMPILE_TIMEOUT is 'soon'" warm -t gfx90a three
JITPRIM_WORKER=absent ok "so is a worker that is none" gives 2 "JITPRIM_WORKER is 'absent'" "$jitprim" warm -t cpu three

# compiles_after COUNT WARMED TARGET
compiles_after() { new_cache && warm -t "$2" three && pretending reports ".targets[0].compiled == $1" warm -t "$3" three; }
for target in gfx90a gfx90a:xnack- gfx90a:sramecc+; do
    ok "$target serves gfx90a:sramecc+:xnack-" compiles_after 0 "$target" gfx90a:sramecc+:xnack-
done
ok "gfx90a:xnack+ does not" compiles_after 3 gfx90a:xnack+ gfx90a:sramecc+:xnack-
ok "nor does gfx90a:xnack- serve gfx90a" compiles_after 3 gfx90a:xnack- gfx90a

# ---- With real compilers

warms_and_runs() { "$jitprim" warm -t "$1" sum && JITPRIM_COMPILE=never gives 0 "^6, 0 compiled, 1 from disk" "${@:2}" "$sum"; }
JITPRIM_DEVICE=compile:sm_90 JITPRIM_RECORD=sum pretending "$sum" >/dev/null
new_cache
ok "a warmed program runs on the CPU, and compiles nothing" warms_and_runs cpu env JITPRIM_DEVICE=cpu
if have gfx90a/system; then
    ok "and on an AMD GPU" warms_and_runs gfx90a on gfx90a/system env JITPRIM_DEVICE=hip
    new_cache
    ok "also when warmed for one of its features" warms_and_runs gfx90a:xnack- on gfx90a/system env JITPRIM_DEVICE=hip
    ok "a target that the compiler lacks is named once" is 1 grep -c 'does not know the target gfx999' <("$jitprim" warm -t gfx999 three 2>&1)
fi
ok "a snippet's mistake is placed" gives 1 'line 1, for cpu: jp_copy: in.*line 1, column 5' "$jitprim" warm -t cpu \
    <(jq -nc "$copy"' | .arguments.in |= {view: "map", type: "u8", f: {op: "expr", source: "a + oops"}, of: [.]}')
# The cache is keyed by text, so a call that finds what a replay compiled has had the same headers.
replays_without_headers() {
    local place status
    place=$(mktemp -d)
    mkdir "$place/inner"
    echo '#include "inner/one.h"' >"$place/run.h"
    printf '#include "two.h"\nuint64_t run(int i) { return i + TWO; }\n' >"$place/inner/one.h"
    echo '#define TWO 2' >"$place/inner/two.h"
    local -x JITPRIM_DEVICE=cpu JITPRIM_INCLUDE_PATH=$place
    JITPRIM_CACHE_DIR=$place/cache JITPRIM_COMPILE=never JITPRIM_RECORD=$place/calls "$top_builddir/t/c/run_sources" 1 run.h
    JITPRIM_CACHE_DIR=$place/cache JITPRIM_INCLUDE_PATH='' "$top_builddir/tools/jitprim" warm "$place/calls" &&
        JITPRIM_CACHE_DIR=$place/cache JITPRIM_COMPILE=never "$top_builddir/t/c/run_sources" 1 run.h && ! grep -F "$place" "$place/calls"
    status=$?
    rm -rf "$place"
    return "$status"
}
ok "a record holds its headers' text, and not their paths" replays_without_headers

done_testing
