#!/bin/bash
# examples/shipping gives SQLite's answers, waits once, and replays as a graph.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/harness/examples.sh
. "${top_srcdir:?}/t/harness/examples.sh"

need sqlite3 command -v sqlite3
export JITPRIM_CACHE_DIR=${top_builddir:?}/t/cache
shipping=$top_builddir/examples/shipping/shipping

# sqlite_says CUSTOMERS SEED DAY: the counts, and then the query at the top of query.c.
sqlite_says() {
    {
        "$shipping" --sql "$@"
        cat <<END
.parameter set :segment 1
.parameter set :day $3
CREATE TABLE buyers AS SELECT key FROM customers WHERE segment = :segment;
CREATE TABLE early AS SELECT * FROM orders WHERE day < :day;
CREATE TABLE open AS SELECT * FROM early WHERE customer IN buyers;
CREATE TABLE late AS SELECT * FROM items WHERE ship_day > :day;
SELECT printf('kept %d buyers, %d of %d orders and %d of %d items, in %d groups', (SELECT count(*) FROM buyers),
    (SELECT count(*) FROM open), (SELECT count(*) FROM early), count(*), (SELECT count(*) FROM late),
    count(DISTINCT order_key)) FROM late WHERE order_key IN (SELECT key FROM open);
END
        sed -n 's/^ \*     \(.*\)/\1/p' "$top_srcdir/examples/shipping/query.c"
    } | sqlite3 -bail -init /dev/null
}

# agrees ROWS CUSTOMERS SEED DAY [COMMAND...]: ROWS is a pattern for the answer's length.
agrees() {
    sqlite_says "${@:2:3}" >expected && "${@:5}" "$shipping" "${@:2:3}" >actual && diff expected actual &&
        [[ $(grep -c '|' actual) =~ ^$1$ ]]
}

ok "200,000 items give SQLite's top ten and counts" agrees 10 5000 1 1200
ok "so do fewer than ten groups" agrees '[1-9]' 20 2 1200
ok "and no early order" agrees 0 300 3 0
ok "and no late item" agrees 0 300 4 9999
ok "a bad number is named" fails_saying "DAY is '12x'" "$shipping" 300 1 12x

# replays COMMAND...
replays() {
    for seed in 5 6 7; do sqlite_says 300 "$seed" 1200; done >expected &&
        "$@" "$top_builddir/t/examples/shipping_graph" 300 1200 5 6 7 >actual && diff expected actual &&
        is 3 wc -l < <(grep '^kept' actual | sort -u)
}

if have gfx1100/rocm6; then
    ok "an emulated gfx1100 agrees too" \
        agrees 10 300 1 1200 on gfx1100/rocm6 env JITPRIM_DEVICE=hip GFXSIM_COUNTERS="$work/counters"
    ok "and the host waits for it once" is 1 waits_for_kernels "$work/counters"
    ok "as one graph, it replays on three sets of tables that keep other counts" \
        replays on gfx1100/rocm6 env JITPRIM_DEVICE=hip
fi
for kind in hip cuda; do
    if has_card "$kind"; then
        ok "it replays on a real $kind device" replays env JITPRIM_DEVICE="$kind"
    else
        skip "the replay on a real GPU" "there is no $kind device"
    fi
done
done_testing
