// jp_join. The keys of b go into a table, and a stable sort puts each key's items together. Each item of `a`
// then looks up its key's span of those, and expands to as many pairs. Where no key of b repeats,
// as when it is a table that `a` refers to, pair_once does that in one pass.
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

template <class Call> JP_DEVICE void find_firsts(const Call &call, grid grid, jp_find_firsts_args args)
{
    args.n = counted(call.key_counts, args.n);
    u32 *firsts = args.firsts;
    bool repeats = false;
    each_with_first<Call::threads>(grid, args.table, args.n, [&](u32 item, u32 first, u64) {
        firsts[item] = first;
        repeats |= item != first;
    });
    if (ballot(repeats) && lane_id() == 0 && !cached_load(flag_of(args.table, JP_KEYS_REPEAT)))
        device_store(flag_of(args.table, JP_KEYS_REPEAT), counts_keys<Call> ? args.n : 1);
}

JP_DEVICE bool keys_repeat(const jp_key_table &table)
{
    return *flag_of(table, JP_KEYS_REPEAT);
}

// It has the tiles of sum_pairs, and takes their states in its place.
template <class Call> JP_DEVICE void pair_once(const Call &call, grid grid, jp_pair_once_args args)
{
    constexpr unsigned wave_items = Call::summed_shares * Call::lane_items * wave_size;
    constexpr u32 none = ~0u;
    struct storage {
        u32 partners[waves_in<Call::threads>][wave_items];
    };
    if (!cut_summing(call, args.expansion, grid) || keys_repeat(args.table))
        return;
    if constexpr (counts_keys<Call>)
        cut_table(call, args.table);
    const jp_expansion &pairs = args.expansion;
    key_table<Call> table(call, args.table, *flag_of(args.table, JP_TABLE_OVERFLOWED));
    tile_prefix<u64, Call> pass(pairs.tile_states, grid.blocks);
    u32 *partners = shared<storage>().partners[wave_id()], count = 0;
    u64 first = pass.share() * wave_items;
    auto look_up = [&](const u64(&items)[hashed_rows], unsigned real) {
        table_probe probes[hashed_rows];
        table.start(call.a, items, probes);
        JP_UNROLL
        for (unsigned row = 0; row < hashed_rows; row++) {
            if (row < real) {
                bool is_found = table.find(call.a, items[row], probes[row]);
                partners[u32(items[row] - first)] = is_found ? probes[row].index() : none;
                count += is_found;
            }
        }
    };
    each_hashed_step<wave_size>({first, wave_items}, pairs.n, look_up);
    pass.template fetch_ahead<wave_items>(pairs.n, call.a);
    u64 place = pass.before_wave(wave_inclusive_sum(count), saturating_sum());
    JP_ROLLED
    for (unsigned row = 0, valid = items_in_span(pairs.n, first, wave_items); row < valid; row += wave_size) {
        u32 partner = row + lane_id() < valid ? partners[row + lane_id()] : none;
        lane_mask paired = ballot(partner != none);
        if (u64 own = place + count_bits(through_own_lane(paired)) - 1; partner != none && own < pairs.room) {
            call.out_a.write(own, first + row + lane_id());
            call.out_b.write(own, partner);
        }
        place += count_bits(paired);
    }
    if (pass.tile + 1 == grid.blocks && thread_in_block() == Call::threads - 1)
        call.out_count.write(0, place < pairs.largest_count ? place : pairs.largest_count);
}

template <class Call> JP_DEVICE void note_spans(const Call &call, grid grid, jp_note_spans_args args)
{
    if (!keys_repeat(args.table))
        return;
    args.n = counted(call.key_counts, args.n);
    const u32 *firsts = args.sorted_firsts;
    member_span *spans = args.spans;
    u64 per_block = own_hashed_share<Call::threads>(grid, 0, args.n).per_block;
    each_in_share<Call::threads>(grid, args.n, per_block, [&](u64 place) {
        u32 first = firsts[place];
        if (place == 0 || firsts[place - 1] != first)
            spans[first].begin = place;
        if (place + 1 == args.n || firsts[place + 1] != first)
            spans[first].end = place + 1;
    });
}

template <class Call> JP_DEVICE void match_keys(const Call &call, grid grid, jp_match_keys_args args)
{
    if (!keys_repeat(args.table))
        return;
    args.n = counted(call.counts, args.n);
    if constexpr (counts_keys<Call>)
        cut_table(call, args.table);
    key_table<Call> table(call, args.table, *flag_of(args.table, JP_TABLE_OVERFLOWED));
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
    each_hashed_step<Call::threads>(own_hashed_share<Call::threads>(grid, 0, args.n), args.n, match);
}

template <class Call> JP_DEVICE void sum_pairs(const Call &call, grid grid, jp_sum_pairs_args args)
{
    const key_matches *matches = args.matches;
    if (keys_repeat(args.table))
        find_share_starts(call, grid, args.expansion, [&](u64 item) { return u64(matches[item].count); });
}

template <class Call> JP_DEVICE void write_pairs(const Call &call, grid grid, jp_write_pairs_args args)
{
    if (!keys_repeat(args.table))
        return;
    const key_matches *matches = args.matches;
    const u32 *members = args.members;
    write_expansion(
        call, grid, args.expansion, [&](u64 item) { return u64(matches[item].count); },
        [&](u64 place, u64 item, u64 rank) {
            key_matches own = matches[item];
            call.out_a.write(place, item);
            call.out_b.write(place, own.count == 1 ? own.begin : members[own.begin + rank]);
        });
}
}
