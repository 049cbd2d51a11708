// jp_join. The keys of b go into a table, and a stable sort puts each key's items together. Each item of `a`
// then looks up its key's span of those, and expands to as many pairs.
#pragma once

#include "expansion.h"
#include "join_interface.h"
#include "key_table.h"

namespace jp
{
struct alignas(8) member_span {
    u32 begin, end;
};

// If there is just one, `begin` is that item itself, which spares a look among the members.
struct alignas(8) key_matches {
    u32 begin, count;
};

template <class Call> JP_DEVICE void find_firsts(const Call &, grid grid, jp_find_firsts_args args)
{
    u32 *firsts = args.firsts;
    each_with_first<Call::threads>(grid, args.table, args.n,
                                   [&](u32 item, u32 first, u64) { firsts[item] = first; });
}

template <class Call> JP_DEVICE void note_spans(const Call &, grid grid, jp_note_spans_args args)
{
    const u32 *firsts = args.sorted_firsts;
    member_span *spans = args.spans;
    each_in_share<Call::threads>(grid, args.n, args.per_block, [&](u64 place) {
        u32 first = firsts[place];
        if (place == 0 || firsts[place - 1] != first)
            spans[first].begin = place;
        if (place + 1 == args.n || firsts[place + 1] != first)
            spans[first].end = place + 1;
    });
}

template <class Call> JP_DEVICE void match_keys(const Call &call, grid grid, jp_match_keys_args args)
{
    key_table<Call> table(call, args.table, *(const u64 *)args.table.overflowed);
    auto match = [&](const u64(&items)[hashed_rows], unsigned real) {
        table_probe probes[hashed_rows];
        member_span spans[hashed_rows] = {};
        table.start(call.a, items, probes);
        JP_UNROLL
        for (unsigned row = 0; row < hashed_rows; row++)
            if (table.find(call.a, items[row], probes[row]))
                spans[row] = ((const member_span *)args.spans)[probes[row].index()];
        JP_UNROLL
        for (unsigned row = 0; row < hashed_rows; row++)
            if (u32 count = spans[row].end - spans[row].begin; row < real)
                ((key_matches *)args.matches)[items[row]] = {
                    count == 1 ? probes[row].index() : spans[row].begin, count};
    };
    each_hashed_step<Call::threads>(grid.block * args.table.per_block, args.n, args.table.per_block, match);
}

template <class Call> JP_DEVICE void sum_pairs(const Call &call, grid grid, jp_sum_pairs_args args)
{
    const key_matches *matches = args.matches;
    find_share_starts(call, grid, args.expansion, [&](u64 item) { return u64(matches[item].count); });
}

template <class Call> JP_DEVICE void write_pairs(const Call &call, grid grid, jp_write_pairs_args args)
{
    const key_matches *matches = args.matches;
    const u32 *members = args.members;
    write_expansion<Call>(
        grid, args.expansion, [&](u64 item) { return u64(matches[item].count); },
        [&](u64 place, u64 item, u64 rank) {
            key_matches own = matches[item];
            call.out_a.write(place, item);
            call.out_b.write(place, own.count == 1 ? own.begin : members[own.begin + rank]);
        });
}
}
