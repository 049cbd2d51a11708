#!/bin/bash
# The CPU's vector levels, on nodes that share a cache. JITPRIM_CPU_LEVEL stands for an older node.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/caching/common.sh
. "${top_srcdir:?}/t/caching/common.sh"

jitprim=$top_builddir/tools/jitprim
unset JITPRIM_CPU_LEVEL
case $(uname -m) in
x86_64) levels=(x86-64 x86-64-v2 x86-64-v3 x86-64-v4) ;;
aarch64) levels=(aarch64 aarch64-lse aarch64-sve) ;;
*) levels=() ;;
esac
level_in_use() { "$jitprim" info --json | jq -r '.default_device | capture("\\((?<level>[^,]*)").level'; }
own=$(level_in_use)
if ((${#levels[@]} == 0)) || [[ $own == "${levels[0]}" ]]; then
    skip "vector levels" "this processor has only one"
    done_testing
fi
at() { JITPRIM_CPU_LEVEL=$1 "${@:2}"; }
never() { JITPRIM_COMPILE=never "$@"; }

ok "the variable lowers the level" is "${levels[0]}" at "${levels[0]}" level_in_use
ok "and never raises it" is "$own" at "${levels[-1]}" level_in_use
ok "a mistaken one is named" says "JP_ERROR_ARGUMENT.*JITPRIM_CPU_LEVEL is 'avx'" at avx "$sum"

ok "a node compiles for its own level" compiles_then_hits "$sum"
ok "which an older node does not take" says JP_ERROR_NOT_CACHED at "${levels[0]}" never "$sum"

empty_cache
ok "an older node compiles" is "$compiled" at "${levels[0]}" "$sum"
ok "a newer one takes that entry if it may not compile" is "$hit" never "$sum"
ok "or has no compiler" is "$hit" env JITPRIM_CXX="$work/absent" "$sum"
ok "and else compiles its own" is "$compiled" "$sum"

JITPRIM_RECORD=$work/sum.jsonl "$sum" >/dev/null
empty_cache
ok "the oldest node warms cpu" at "${levels[0]}" "$jitprim" warm -t cpu "$work/sum.jsonl"
ok "with an entry for each level" is "${#levels[@]}" count entries
for level in "${levels[@]}"; do
    ok "which serves $level" is "$hit" at "$level" "$sum"
done
empty_cache
ok "one level can be warmed" "$jitprim" warm -t "$own" "$work/sum.jsonl"
ok "alone" is 1 count entries
ok "and serves" is "$hit" "$sum"

# float_bits LEVEL THREADS
float_bits() { JITPRIM_CPU_THREADS=$2 at "$1" "$top_builddir/t/backend/float_bits"; }
JITPRIM_CXX=$STAND_IN_FOR
JITPRIM_CACHE_DIR=$top_builddir/t/cache
bits=$(float_bits "$own" 1)
ok "nine calls round floats" is 9 count echo "$bits"
for threads in 2 7; do
    ok "to the same bits on $threads threads" is "$bits" float_bits "$own" "$threads"
done
for level in "${levels[0]}" "${levels[2]}"; do
    ok "and at $level" is "$bits" float_bits "$level" 3
done
done_testing
