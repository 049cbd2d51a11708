#!/bin/bash
# `jitprim tune`, and tuning files as the command sees them.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/command/stand_ins.sh
. "${top_srcdir:?}/t/command/stand_ins.sh"

cd "$work" || exit
new_cache
export JITPRIM_TUNING=$work/"a 'place' \$(é)"/tuning
every_descriptor=$top_builddir/t/command/every_descriptor
tune=(tune --device cpu:wave32 --items 2003)

ok "a bad family" gives 2 "no family 'sort'" "$jitprim" tune -f sort
ok "a bad time" gives 2 "--seconds is '5m'" "$jitprim" tune -s 5m
ok "a target with no card" gives 2 "runs nothing" "$jitprim" tune -d compile:gfx90a
ok "the plain CPU" gives 1 "no launch settings" "$jitprim" tune -d cpu
JITPRIM_TUNING=off ok "nowhere to store" gives 1 "set JITPRIM_TUNING" "$jitprim" "${tune[@]}"
JITPRIM_TUNING=$sample/tuning ok "a file that cannot be made" gives 1 "cannot write the tuning file" "$jitprim" "${tune[@]}"

echo "my notes" >notes
leaves_notes() { JITPRIM_TUNING=notes gives 1 "line 1: a tuning file begins" "$jitprim" "${tune[@]}" && is "my notes" cat notes; }
ok "another kind of file is left alone" leaves_notes
JITPRIM_TUNING=notes ok "info names its fault" gives 2 "problem: the tuning file .*line 1" "$jitprim" info

# ---- A search, in which most block sizes are slow and two are wrong

cat >sum.jsonl <<'END'
{"format":1,"function":"jp_reduce","arguments":{"in":{"view":"array","type":"f64"},"out":{"view":"array","type":"f64"},"combine":{"op":"sum"},"init":{"view":"none"}}}
{"format":1,"function":"jp_copy","arguments":{"in":{"view":"array","type":"u8"},"out":{"view":"array","type":"u8"}},"config":{"transform":{"block_size":64}}}
{"format":1,"function":"jp_reduce","arguments":{"in":{"view":"array","type":"f32"},"out":{"view":"array","type":"f32"},"combine":{"op":"sum"},"init":{"view":"none"}},"deterministic":true}
END
mkdir "${JITPRIM_TUNING%/*}"
printf '%s\r\n' '# mine' 'jitprim tuning 1' 'cpu:wave32 reduce 8 0 block_size=832' 'sm_90 reduce 8 0 block_size=64' >kept
ln -s ../kept "$JITPRIM_TUNING"
JITPRIM_CXX=$top_srcdir/t/command/c++ ok "a wrong candidate is reported" \
    gives 1 "reduce .* gives another result with block_size=256" "$jitprim" "${tune[@]}" --seconds 60 --json sum.jsonl
ok "the file's own line is a candidate" grep "another result with block_size=832," said
ok "only the record's workloads that heed the file are searched" \
    is '[["reduce",8]]' jq -c '[.workloads[] | [.family, .item]]' <(sed -n '/^{/,$p' said)
ok "a right one replaces the old line" grep -E '^cpu:wave32 reduce 8 0 block_size=(64|192) items_per_thread=[0-9]+  # ' kept
ok "the other lines stay" diff <(head -n -1 kept) <(printf '%s\n' '# mine' 'jitprim tuning 1' 'sm_90 reduce 8 0 block_size=64')
JITPRIM_DEVICE=cpu:wave32 ok "the library finds it" reports '.tuning.lines_for_the_default_device == 1' info
ok "the search leaves nothing in the cache" test ! -e "$JITPRIM_CACHE_DIR"

echo "cpu:wave32 radix_sort 1 0 planning_threshold=5000" >>kept
cat >sort.jsonl <<'END'
{"format":1,"function":"jp_sort","arguments":{"keys":{"view":"array","type":"u8"},"out_keys":{"view":"array","type":"u8"},"less":{"op":"less"}}}
END
keeps_threshold() { "$jitprim" "${tune[@]}" -s 6 -j 1 sort.jsonl && grep 'radix_sort 1 0 .*planning_threshold=5000' kept; }
ok "a setting that is not searched stays" keeps_threshold

rm -r "${JITPRIM_TUNING%/*}"
ok "when the time runs out, it says so" reports '.untried > 0 and .untried + (.workloads | length) == 26' "${tune[@]}" -s 1
ok "the file is made, with its directory" is "jitprim tuning 1" head -n 1 "$JITPRIM_TUNING"
if have gfx90a/system; then
    ok "it tunes an emulated GPU" gives 0 '^  find +4 +0 +5003 +[1-9]' on gfx90a/system "$jitprim" tune -n 5003 -s 6 -f find
fi

# ---- Warming with a tuning file

kernels_with() { new_cache && JITPRIM_TUNING=$1 JITPRIM_DEVICE=compile:gfx90a:xnack- pretending "$every_descriptor" >/dev/null && entries; }
JITPRIM_RECORD=record kernels_with off >usual
kernels_with "$top_srcdir/t/command/tuning1" >tuned
ok "the sample of format 1 changes an architecture's kernels" test -n "$(comm -13 usual tuned)" -a -s usual
warms_tuned() { new_cache && pretending "$jitprim" warm -t gfx90a:xnack- record && entries | diff tuned -; }
JITPRIM_TUNING=$top_srcdir/t/command/tuning1 ok "a record made without it warms the tuned kernels" warms_tuned
done_testing
