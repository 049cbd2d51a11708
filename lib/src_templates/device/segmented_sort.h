// Sorting segments. Those that fit a tile share tiles. The others' tiles are listed, sorted by a second
// launch of the same kernel, and merged by merge_sort.h.
#pragma once

#include "../block/shared_tile.h"
#include "../thread/segments.h"
#include "merge_sort.h"
#include "ticket.h"

namespace jp
{
// All lanes call it. Segments that overlap may have more tiles than there is room for. Those are left
// unsorted.
template <class Call> JP_DEVICE void list_if_long(span own, tile_list list)
{
    constexpr u64 tile_items = Call::sort_tile;
    bool is_long = own.length() > tile_items;
    u64 own_first = is_long ? device_add(&list.totals->tiles, (own.length() - 1) / tile_items + 1) : 0;
    JP_ROLLED
    for (lane_mask lanes = ballot(is_long); lanes; lanes &= lanes - 1) {
        span segment = from_lane(own, trailing_zeros(lanes));
        u64 first = from_lane(own_first, trailing_zeros(lanes)),
            tiles = (segment.length() - 1) / tile_items + 1;
        u64 length = first + tiles <= list.room ? segment.length() : 0;
        JP_ROLLED
        for (unsigned pass = lane_id(); pass < merge_passes(tiles); pass += wave_size)
            device_store(&list.totals->needs_pass[pass], 1u);
        JP_ROLLED
        for (u64 index = lane_id(); index < tiles && first + index < list.room; index += wave_size)
            list.tiles[first + index] = {segment.begin, length, index};
    }
}

template <class Call> JP_DEVICE span items_of(jp_segment_tile tile)
{
    u64 first = tile.index * Call::sort_tile;
    return {tile.begin + first, tile.begin + first + items_in_span(tile.length, first, Call::sort_tile)};
}

// Among a few segments with a few tiles, a block can find its tile with no list, and so with no launch before
// it. All lanes of one wave call it, and one of them gets the tile's items. It lists the tile for the merge.
template <class Call>
JP_DEVICE span find_tile(const sort_job<Call> &job, u64 n, unsigned segments, unsigned number, tile_list list)
{
    span found{};
    unsigned listed = 0;
    JP_ROLLED
    for (unsigned first = 0; first < segments; first += wave_size) {
        span own = first + lane_id() < segments ? job.segment(first + lane_id(), n) : span{};
        unsigned length = own.length(),
                 tiles = length > Call::sort_tile ? (length - 1) / Call::sort_tile + 1 : 0;
        unsigned end = listed + wave_inclusive_sum(tiles);
        if (unsigned index = number - (end - tiles); index < tiles) {
            jp_segment_tile tile{own.begin, end <= list.room ? length : 0, index};
            list.tiles[number] = tile;
            found = items_of<Call>(tile);
        }
        listed = from_lane(end, wave_size - 1);
    }
    if (number == 0 && lane_id() == 0) {
        list.totals->tiles = listed;
        list.totals->needs_pass[0] = 1;
    }
    return found;
}

// A job as block/shared_tile.h takes it.
template <class Call> struct tile_job {
    using sort = merge_sort<Call>;
    const sort_job<Call> &job;
    places from, to;

    JP_DEVICE auto fetch(u64 position) const { return sort::input(job, from)(position); }
    JP_DEVICE auto order() const { return sort::order(job); }
    JP_DEVICE auto number(const typename sort::record_type &record) const { return job.number(record.key); }
    template <class F> JP_DEVICE void with_store(F f) const { with_outputs(job, to, f); }

    // Each thread offers a segment that fits a tile. Gives how many were sorted, which are the first.
    JP_DEVICE unsigned sort_some(span segment, unsigned each) const
    {
        using record_type = typename sort::record_type;
        using bits = decltype(number(some<record_type>()));
        return shared<shared_tile<record_type, bits, Call::threads, Call::sort_items>>().sort_some(
            *this, segment, each);
    }
};

// The host shared out the segments by their capacity, and by the mean length that the capacities give. Where
// there are fewer, this gives each block as few tiles' worth as will do, and `blocks` learns how many have
// some.
template <class Call> JP_DEVICE void cut_shares(const Call &call, jp_sort_segments_args &args, u64 &blocks)
{
    auto divide_up = [](u64 count, u64 each) { return (count + each - 1) / each; };
    u64 n = counted(call.counts, args.n), segments = counted(call.segment_counts, args.segments);
    if constexpr (present<decltype(call.segment_length)>) {
        u64 length = load(call.segment_length, 0);
        n = clamped(segments * length, n);
        segments = divide_up(n, length);
    }
    if (segments == args.segments)
        return;
    if (segments > 0) {
        unsigned mean = clamped(n / segments, Call::sort_tile);
        unsigned in_tile =
            Call::threads / clamped((mean - (mean > 0)) / args.thread_items + 1, Call::threads);
        unsigned needed = divide_up(segments, blocks);
        needed = clamped((needed + in_tile - 1) / in_tile * in_tile, args.per_block);
        args.per_group = clamped(args.per_group, needed);
        args.per_block = (needed + args.per_group - 1) / args.per_group * args.per_group;
    }
    blocks = divide_up(segments, args.per_block);
}

// Each block sorts its share of the segments, in groups that lie far apart, so that a crowd of longish ones
// is spread over many blocks. It lists the long ones, and a second launch sorts their tiles. The two jobs are
// one kernel because another copy of the block's sort would be slow to compile.
template <class Call> JP_DEVICE void sort_segments(const Call &call, grid grid, jp_sort_segments_args args)
{
    u64 n = args.n, segments = args.segments;
    sort_job<Call> job(call);
    tile_list list{args.room, args.tiles, (jp_list_totals *)zeroed(args.totals)};
    places from = pointers_to(args.route.from);
    typename merge_sort<Call>::route route{pointers_to(args.route.spare), pointers_to(args.route.second),
                                           pointers_to(args.route.to)};
    u64 first_finding = grid.blocks - args.finding_blocks, sharing_blocks = first_finding;
    if constexpr (is_counted<Call> || present<decltype(call.segment_counts)>) {
        if (segments)
            cut_shares(call, args, sharing_blocks);
        if (grid.block >= sharing_blocks)
            args.per_block = 0;
    }
    bool finds_tile = Call::by_numbers && grid.block >= first_finding, takes_tiles = finds_tile || !segments;
    unsigned share = finds_tile ? 1 : args.per_block,
             each = takes_tiles ? Call::sort_items : args.thread_items;
    // Counts are read anew each time, since the sort has no registers to spare.
    auto real_segments = [&] { return counted(call.segment_counts, segments); };
    auto segment_after = [&](unsigned done) {
        unsigned own = done + thread_in_block();
        if (own >= share)
            return span{};
        unsigned group = own / args.per_group;
        u64 number = (group * sharing_blocks + grid.block - group) * args.per_group + own;
        return number < real_segments() ? job.segment(number, counted(call.counts, n)) : span{};
    };
    if (!segments) {
        share = (list.count(0) + grid.blocks - 1 - grid.block) / grid.blocks;
    } else if (list.room && !args.finding_blocks) {
        zero_other_buffer<Call::threads>(args.totals, grid);
        JP_ROLLED
        for (unsigned done = 0; done + whole_wave_id() * wave_size < share; done += Call::threads)
            list_if_long<Call>(segment_after(done), list);
    }
    JP_ROLLED
    for (unsigned done = 0, items = each; done < share;) {
        span offered{};
        places to = route.to;
        if (finds_tile) {
            to = route.spare;
            if (whole_wave_id() == 0)
                offered = find_tile(job, counted(call.counts, n), real_segments(), grid.block - first_finding,
                                    list);
        } else if (!segments) {
            u64 number = grid.block + done * grid.blocks;
            jp_segment_tile tile = list.tiles[number];
            to = route.after(0, merge_sort<Call>::tiles_of_segment(tile.length));
            if (thread_in_block() == 0) {
                offered = items_of<Call>(tile);
                list.starts()[number].disordered = 0;
            }
        } else if (span segment = segment_after(done); segment.length() <= Call::sort_tile) {
            offered = segment;
        }
        unsigned sorted = tile_job<Call>{job, from, to}.sort_some(offered, items);
        done += takes_tiles ? 1 : sorted;
        items = sorted ? each : Call::sort_items; // a segment may need the whole tile
    }
}

// In place of all merge passes, for numbers in a few tiles: each record goes to the count of those that
// belong before it, which it finds by a search in each of its segment's other tiles. A thread for each.
template <class Call> JP_DEVICE void merge_by_ranks(const Call &call, grid grid, jp_merge_by_ranks_args args)
{
    if constexpr (Call::by_numbers) {
        using sort = merge_sort<Call>;
        constexpr unsigned size = Call::sort_tile, slices = (size - 1) / Call::threads + 1, batch = 8;
        tile_list list = tile_list::at(args.list);
        places from = pointers_to(args.from), to = pointers_to(args.to);
        sort_job<Call> job(call);
        JP_ROLLED
        for (unsigned slice = grid.block; slice < list.count(0) * slices; slice += grid.blocks) {
            jp_segment_tile tile = list.tiles[slice / slices];
            unsigned rank = slice % slices * Call::threads + thread_in_block();
            unsigned length = tile.length, own = tile.index * size;
            if (rank >= items_in_span(length, own, size))
                continue;
            auto record = sort::left_at(job, from)(tile.begin + own + rank);
            auto number = job.number(record.key);
            buffer keys((typename sort::key *)from.keys + tile.begin);
            JP_ROLLED
            for (unsigned first = 0; first < length; first += batch * size) {
                unsigned before[batch] = {};
                JP_ROLLED
                for (unsigned step = 1 << (63 - leading_zeros(size)); step; step /= 2) {
                    JP_UNROLL
                    for (unsigned i = 0; i < batch; i++) {
                        unsigned other = first + i * size, reach = before[i] + step;
                        bool is_inside = other != own && reach <= items_in_span(length, other, size);
                        auto met = job.number(load_widely(keys, is_inside ? other + reach - 1 : 0));
                        before[i] = is_inside & ((met < number) | ((met == number) & (other < own)))
                                        ? reach
                                        : before[i];
                    }
                }
                JP_UNROLL
                for (unsigned count : before)
                    rank += count;
            }
            with_outputs(job, to, [&](auto store) { store(tile.begin + rank, record); });
        }
    }
}
}
