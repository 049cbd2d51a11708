#!/bin/bash
# The disk cache among failing file systems, dying writers and crowds, none of which may fail a call, change its
# result or hang it.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/caching/common.sh
. "${top_srcdir:?}/t/caching/common.sh"

subtests "store" "$top_builddir/t/caching/store"

# ---- The file system

survives() {
    empty_cache
    is "$compiled, despite faults" "$sum" "$@" && is "" leftovers && says '^6, ' "$sum" && is "$hit" "$sum"
}
for error in ESTALE EBUSY ENOSPC EROFS; do
    ok "a call survives $error from every function" survives any $error
done
for fault in "mkdir EROFS" "mkostemp EROFS" "mkostemp ENOSPC" "write ENOSPC" "write ESTALE" "pwrite ENOSPC" \
    "close ENOSPC" "rename EBUSY" "rename ESTALE" "symlink ENOSPC" "symlink EBUSY" "readlink ESTALE" "readdir ESTALE"; do
    ok "a call survives $fault" survives "${fault% *}" "${fault#* }"
done
ok "an entry that cannot be opened is a miss" is "$compiled, despite faults" "$sum" open ESTALE
ok "so is one that cannot be read" is "$compiled, despite faults" "$sum" read ESTALE
ok "a read-only cache serves hits" is "$hit, despite faults" "$sum" futimens EROFS
empty_cache
ok "a call survives a lease that it cannot remove" is "$compiled, despite faults" "$sum" unlink EBUSY
ok "and a hit does not look at leases" is "$hit" "$sum" readlink ESTALE

# ---- Dying writers

empty_cache
subtests "killed writers" "$top_builddir/t/caching/killed_writers"

# ---- Leases

# crowd COUNT: starts that many processes. `gathered` waits for them, and prints how many compiles ran.
crowd() {
    local i
    rm -f "$work"/answer*
    : >"$STAND_IN/runs"
    for ((i = 0; i < $1; i++)); do
        JITPRIM_LOG=1 timeout 100 "$sum" >"$work/answer$i" 2>"$work/log$i" &
    done
}
gathered() {
    wait
    is "$1" count grep -hxF -e "$compiled" -e "$hit" "$work"/answer* && is "$2" count cat "$STAND_IN/runs"
}

# The compile lasts until all have missed.
all_miss_at_once() {
    rm -f "$work"/log*
    echo "until [ \$(cat '$work'/log* | grep -c ': miss') = $1 ]; do sleep 0.1; done; $2" >"$STAND_IN/first"
    crowd "$1"
    wait
    rm "$STAND_IN/first"
}

empty_cache
all_miss_at_once 64 true
ok "64 processes on a cold cache get right answers from one compile" gathered 64 1
ok "they leave one entry" is 1 count entries
ok "and nothing else" is "" leftovers

empty_cache
{ "$sum" rename KILL1; } &>/dev/null
ok "a writer that dies leaves its lease and a temporary file" is 2 count leftovers
lease=$(leftovers | grep lease)
read -r machine process _ < <(readlink "$lease")
started=$SECONDS
all_miss_at_once 16 true
ok "one of 16 processes takes over" gathered 16 1
ok "without waiting for the lease to end" test $((SECONDS - started)) -lt 30
ok "and removes it" test ! -L "$lease"

# with_lease TEXT: a run that misses, under a lease with that text.
with_lease() {
    rm -f "$(entries "$JITPRIM_CACHE_DIR")"
    ln -s "$1" "$lease" && JITPRIM_LOG=1 timeout 20 "$sum" 2>&1 | grep -oE "waited|^6.*" | tr '\n' ' '
}
ok "a lease from another machine is honoured until it ends" \
    is "waited $compiled " with_lease "1 $process $((EPOCHSECONDS - 26))"
ok "so is that of a process here that is stuck" is "waited $compiled " with_lease "$machine $$ $((EPOCHSECONDS - 26))"
ok "an old one is not" is "$compiled " with_lease "1 $process $((EPOCHSECONDS - 60))"
ok "nor one from the future" is "$compiled " with_lease "1 $process $((EPOCHSECONDS + 86400))"
ok "nor nonsense" is "$compiled " with_lease "nonsense"

# soon COMMAND...: whether it succeeds within 20 s.
soon() {
    local end=$((SECONDS + 20))
    until "$@"; do
        ((SECONDS < end)) || return
        sleep 0.05
    done
}

# A holder whose compile goes on until $work/held is removed, and others that wait for it.
hold_up() {
    empty_cache
    : >"$CLOCK_AHEAD"
    echo "mv '$STAND_IN/first' '$work/held'; while [ -e '$work/held' ]; do sleep 0.1; done" >"$STAND_IN/first"
    "$sum" >/dev/null &
    holder=$!
    soon test -e "$work/held"
    lease=$(leftovers)
    rm -f "$work"/log*
    crowd "$1"
    soon is "$1" count grep -hs ': miss' "$work"/log{0..15} >/dev/null
}
is_renewed() { (($(readlink "$lease" | cut -d ' ' -f 3) > $1)); }
lasts_80_seconds() {
    local ahead
    for ahead in 20 40 60 80; do
        truncate -s "$ahead" "$CLOCK_AHEAD" && soon is_renewed $((EPOCHSECONDS + ahead - 10)) || return
    done
}

export CLOCK_AHEAD=$work/clock
hold_up 16
ok "a holder renews its lease for as long as it compiles" lasts_80_seconds
rm "$work/held"
ok "and none of 16 others compiles" gathered 16 0
ok "nothing is left of the renewals" is "" leftovers

hold_up 16
kill -STOP "$holder"
truncate -s 31 "$CLOCK_AHEAD"
ok "a stopped holder keeps nobody waiting once its lease ends" soon is 16 count grep -h '^6' "$work"/answer*
kill -CONT "$holder"
rm "$work/held"
ok "and one of the 16 takes over" gathered 16 1
ok "nothing is left when the holder goes on" is "" leftovers

hold_up 0
ok "a wait for a live holder is no longer than the waiter's own compile may be" \
    is "$compiled" env JITPRIM_COMPILE_TIMEOUT=2 timeout 20 "$sum"
rm "$work/held"
wait
unset CLOCK_AHEAD

empty_cache
all_miss_at_once 8 "echo 'error: no' && false"
ok "when the holder's compile fails, each process gets its own error" \
    is 8 count grep -h ^JP_ERROR_COMPILE "$work"/answer*
ok "and nothing is left" is "" leftovers
done_testing
