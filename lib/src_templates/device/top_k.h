// The top k of each segment, for k up to thousands. A wave or a block reads a segment once, and the longest
// are cut into pieces.
#pragma once

#include "../block/least.h"
#include "cut_segments.h"

namespace jp
{
// All threads call it. Moves on from `segment`, in steps of the grid's size, to one of over `shortest` items.
// False if there is none.
template <class Call>
JP_DEVICE bool find_longer(const Call &call, grid grid, u64 n, u64 count, u64 shortest, u64 &segment)
{
    if (count <= grid.blocks)
        return segment < count && segment_at(call, segment, n).length() > shortest;
    JP_ROLLED
    for (; segment < count; segment += Call::threads * grid.blocks) {
        u64 own = segment + thread_in_block() * grid.blocks;
        bool longer = own < count && segment_at(call, own, n).length() > shortest;
        u32 steps = shared<block_least<Call::threads>>().of(longer ? thread_in_block() : no_offset);
        if (steps != no_offset) {
            segment += steps * grid.blocks;
            return true;
        }
    }
    return false;
}

// All threads call it. False if the segment is too short to cut, or if overlapping segments have filled the
// list or the pool. Those have room for `blocks_each` and `pool_each`.
template <class Call>
JP_DEVICE bool list_pieces(const jp_cutting &how, u64 segment, unsigned length, u64 piece_items)
{
    struct storage {
        u64 first, place;
    };
    pool_layout<Call> layout(length, items_in_span(how.k, 0ul, length));
    unsigned pieces = length / u32(piece_items), entries = layout.header + layout.room;
    if (length < how.shortest || pieces < 3)
        return false;
    storage &taken = shared<storage>();
    block_barrier();
    if (thread_in_block() == 0)
        taken = {device_add(zeroed(how.counters), u64(pieces)),
                 device_add(zeroed(how.counters) + 1, u64(entries))};
    block_barrier();
    bool fits = taken.first + pieces <= how.blocks_each && taken.place + entries <= how.pool_each;
    JP_ROLLED
    for (unsigned i = thread_in_block(); i < items_in_span(how.blocks_each, taken.first, pieces);
         i += Call::threads)
        global<jp_cut>(how.list)[taken.first + i] = {segment, taken.place, u32(taken.first),
                                                     fits ? pieces : 0, 0};
    return fits;
}

// All threads call it. False if another block has any of them, which no ordering brings about.
template <class Call> JP_DEVICE bool claim_outputs(u32 *claims, unsigned count)
{
    u32 lost = 0;
    JP_ROLLED
    for (unsigned i = thread_in_block(); i < count; i += Call::threads)
        lost |= device_add(claims + i, 1u);
    return shared<block_least<Call::threads>>().of(lost ? 0 : no_offset) == no_offset;
}

// Each block takes every so many of `count` segments, if they are over the `skipped` length, and lists the
// pieces of those that it cuts. With a count of 0 it takes a bucket of a cut segment instead. The two jobs
// are one kernel because it is slow to compile, and because the second falls back on the first.
template <class Call>
JP_DEVICE void top_k_by_blocks(const Call &call, grid grid, jp_top_k_by_blocks_args args)
{
    constexpr unsigned threads = Call::threads, least_bucket = 16;
    const jp_cutting &how = args.cutting;
    if constexpr (has_counts<Call>) {
        u64 segments = segments_left(call, args.cutting.n, args.count);
        if (args.count && grid.block >= segments)
            return;
        args.count = segments;
        if (how.list) // shorter pieces keep as many blocks busy
            args.piece_items = clamped(how.n / how.blocks_each + JP_LEAST_LISTED_ITEMS, args.piece_items);
    }
    u64 number = grid.block;
    entry_source<Call> source{};
    window<Call> bounds{};
    u32 *claims = nullptr;
    if (args.count == 0) {
        cut_segment<Call> cut(call, how, grid.block);
        u64 passed = cut.is_cut ? *cut.passed : 0;
        bool ranks_pool = cut.is_cut && passed >= cut.k && passed <= cut.room;
        unsigned buckets = ranks_pool ? items_in_span(passed / least_bucket + 1, 0ul, threads) : 1;
        buckets = buckets < cut.blocks ? buckets : cut.blocks;
        if (cut.number >= buckets)
            return;
        number = cut.segment;
        if (ranks_pool)
            source = {cut.entries(), u32(passed)};
        if (buckets > 1) {
            bounds = bucket_bounds<Call>({call, cut.begin, cut.length}, source, cut.number, buckets);
            claims = cut.claims();
        }
    }

    JP_ROLLED
    for (; args.count == 0 || find_longer(call, grid, how.n, args.count, args.skipped, number);
         number += grid.blocks) {
        span whole = segment_at(call, number, how.n);
        if (args.count && (whole.length() > JP_LONGEST_FOR_TOP_K ||
                           (how.list && list_pieces<Call>(how, number, whole.length(), args.piece_items))))
            continue;
        local_ranking<Call> segment{call, whole.begin, u32(whole.length())};
        source.count = source.entries ? source.count : segment.count;
        shared<top_k<Call, threads, Call::list_items, Call::block_keys>>().select(
            segment, source, bounds, items_in_span(how.k, 0ul, segment.count),
            [&](auto entry_at, unsigned taken, unsigned rank) {
                if (!claims || claim_outputs<Call>(claims + rank, taken))
                    write_entries<threads>(call, whole.begin, entry_at, taken, number * how.k + rank);
            });
        if (args.count == 0)
            return;
    }
}
}
