// A stable merge sort. Each tile is sorted in shared memory, and then each pass merges four runs into one.
#pragma once

#include "../thread/network.h"
#include "merge_tiles.h"
#include "sort_columns.h"

namespace jp
{
// What is sorted. The module that includes this file defines it, to be made from its call. It has the views
// `keys`, `values`, `out_keys` and `out_values`, and the comparator `less`. To sort segments it also has
// `span segment(u64 number, u64 n) const`, and `number(key)` for block/shared_tile.h.
template <class Call> struct sort_job;

constexpr unsigned sort_ways = JP_SORT_WAYS;

JP_DEVICE unsigned merge_passes(u64 tiles)
{
    return tiles > 1 ? (65 - leading_zeros(tiles - 1)) / 2 : 0;
}

// The tiles of the long segments. Each one's are listed together and in order.
struct tile_list {
    u64 room;
    jp_segment_tile *tiles;
    jp_list_totals *totals;

    JP_DEVICE static tile_list at(jp_tile_list given) { return {given.room, given.tiles, given.totals}; }

    // 0 if no segment needs this pass.
    JP_DEVICE u64 count(u64 pass) const
    {
        u64 listed = totals->needs_pass[pass] ? totals->tiles : 0;
        return listed < room ? listed : room;
    }
    JP_DEVICE tile_start<sort_ways> *starts() const { return (tile_start<sort_ways> *)(tiles + room); }
};

// For keys with no values, whose ties cannot be told apart.
template <class Less> struct integer_order {
    static constexpr bool sorts_own = true;
    const Less &less;

    template <class Record> JP_DEVICE bool operator()(const Record &a, const Record &b) const
    {
        return less(a.key, b.key);
    }
    template <class Records> JP_DEVICE void sort(Records &records, unsigned count) const
    {
        sort_integers(records, count, less);
    }
};

template <class Call> struct merge_sort {
    using job_type = sort_job<Call>;
    using key = item_of<decltype(job_type::keys)>;
    using value = item_of<decltype(job_type::values)>;
    using record_type = record<decltype(job_type::keys), decltype(job_type::values)>;
    using memory_type = block_merge_sort<record_type, Call::threads, Call::sort_items>;
    static constexpr bool segmented = requires(job_type job) { job.segment(0, 0); };

    u64 n;
    tile_list list;            // of a whole input, only its room is used, which is the number of tiles
    unsigned each, tile_items; // a thread's items, and a block's

    // Only a whole input's tiles may be smaller than the most.
    JP_DEVICE merge_sort(u64 n, tile_list list, u64 each, u64 tile_items)
        : n(n), list(list), each(segmented ? Call::sort_items : each),
          tile_items(segmented ? Call::sort_tile : tile_items)
    {
    }

    JP_DEVICE u64 run_before(u64 pass) const { return u64(tile_items) << 2 * pass; }

    JP_DEVICE static auto order(const job_type &job)
    {
        if constexpr (Call::sorts_integers)
            return integer_order<decltype(job.less)>{job.less};
        else
            return by_key(job.less);
    }

    JP_DEVICE u64 tiles(u64 pass) const { return segmented ? list.count(pass) : list.room; }

    JP_DEVICE jp_segment_tile tile_at(u64 number) const
    {
        if constexpr (segmented)
            return list.tiles[number];
        return {0, n, number};
    }

    // Calls f(number) for this block's tiles. The host cannot know how many the segments have.
    template <class F> JP_DEVICE void each_tile(grid grid, u64 pass, F f) const
    {
        if constexpr (segmented) {
            JP_ROLLED
            for (u64 number = grid.block, end = tiles(pass); number < end; number += grid.blocks) {
                f(number);
                block_barrier();
            }
        } else {
            f(grid.block);
        }
    }

    JP_DEVICE merge_tile<sort_ways> merge_tile_at(u64 number, u64 pass) const
    {
        jp_segment_tile tile = tile_at(number);
        u64 run = run_before(pass), earlier = tile.index % (u64(sort_ways) << 2 * pass);
        merge_tile<sort_ways> merge{{}, number, number - earlier, earlier * tile_items, 0, pass + 1};
        JP_UNROLL
        for (unsigned way = 0; way <= sort_ways; way++) {
            u64 bound = (tile.index - earlier) * tile_items + way * run;
            merge.inputs.bounds[way] = tile.begin + (bound < tile.length ? bound : tile.length);
        }
        if (run < tile.length)
            merge.count = items_in_span(tile.length, tile.index * tile_items, tile_items);
        return merge;
    }

    JP_DEVICE static u64 tiles_of_segment(u64 length) { return (length - 1) / Call::sort_tile + 1; }

    // Of the segment that this tile lies in, or of the whole input.
    JP_DEVICE u64 tiles_beside(u64 number) const
    {
        return segmented ? tiles_of_segment(tile_at(number).length) : list.room;
    }

    // Each segment takes the passes that its `tiles` need, and changes places so that the last ends in `to`.
    struct route {
        places spare, second, to;

        JP_DEVICE places after(u64 passes, u64 tiles) const
        {
            unsigned left = merge_passes(tiles) - passes;
            auto pick = [=](void *odd, void *even, void *last) {
                return left % 2 ? odd : left ? even : last;
            };
            return {pick(spare.keys, second.keys, to.keys), pick(spare.values, second.values, to.values)};
        }
    };

    // Gives a function from a place to the input's record there.
    JP_DEVICE static auto input(const job_type &job, places from)
    {
        return [keys = moved_to(job.keys, from.keys), values = moved_to(job.values, from.values)](u64 i) {
            return load_record(keys, values, i);
        };
    }

    // The same for what an earlier launch left.
    JP_DEVICE static auto left_at(const job_type &job, places from)
    {
        return [&job, keys = buffer((key *)from.keys), values = buffer((value *)from.values)](u64 i) {
            if constexpr (present<decltype(job.values)>)
                return load_record(keys, values, i);
            else
                return load_record(keys, job.values, i);
        };
    }

    JP_DEVICE static void store(const memory_type &memory, const job_type &job, u64 first, unsigned count,
                                places to)
    {
        with_outputs(job, to, [&](auto store) {
            memory.drain(count,
                         [&](unsigned slot, const record_type &record) { store(first + slot, record); });
        });
    }

    JP_DEVICE static void sort_tile(const job_type &job, u64 first, unsigned count, unsigned each,
                                    places from, places to)
    {
        auto &memory = shared<memory_type>();
        auto fetch = input(job, from);
        memory.fill(count, [&](unsigned slot) { return fetch(first + slot); });
        memory.sort(count, order(job), each);
        store(memory, job, first, count, to);
    }
};

// Cuts a whole input's n and its list to the count. False if that leaves the pass nothing to do.
template <class Call, class Args> JP_DEVICE bool cut_pass(const Call &call, Args &args)
{
    if constexpr (is_counted<Call> && !merge_sort<Call>::segmented) {
        args.n = counted(call.counts, args.n);
        args.list.room = (args.n + args.tile_items - 1) / args.tile_items;
        return args.pass < merge_passes(args.list.room);
    }
    return true;
}

// Of a whole input.
template <class Call> JP_DEVICE void sort_tiles(const Call &call, grid grid, jp_sort_tiles_args args)
{
    places to = pointers_to(args.to);
    if constexpr (is_counted<Call>) {
        if (!cut_to_count(call.counts, args.n, grid, args.tile_items) || args.n == 0)
            return;
        typename merge_sort<Call>::route route{pointers_to(args.spare), pointers_to(args.second),
                                               pointers_to(args.last)};
        to = route.after(0, grid.blocks);
    }
    tile_start<sort_ways> *starts = args.starts;
    if (grid.blocks > 1 && thread_in_block() == 0)
        starts[grid.block].disordered = 0;
    u64 first = grid.block * args.tile_items;
    merge_sort<Call>::sort_tile(sort_job<Call>(call), first, items_in_span(args.n, first, args.tile_items),
                                args.thread_items, pointers_to(args.from), to);
}

template <class Call> JP_DEVICE void partition_runs(const Call &call, grid grid, jp_partition_runs_args args)
{
    using sort_type = merge_sort<Call>;
    if (!cut_pass(call, args))
        return;
    tile_start<sort_ways> *starts = args.starts;
    sort_job<Call> job(call);
    sort_type sort(args.n, tile_list::at(args.list), 0, args.tile_items);
    typename sort_type::route route{{args.spare_keys}, {args.second_keys}, {}};
    void *keys = route.spare.keys;
    auto tile_at = [&](u64 number) {
        keys = route.after(args.pass, sort.tiles_beside(number)).keys;
        return sort.merge_tile_at(number, args.pass);
    };
    auto key_at = [&](u64 i) { return load_widely(buffer((typename sort_type::key *)keys), i); };
    find_starts<Call::threads>(grid, sort.tiles(args.pass), args.by_waves, starts, tile_at, key_at, job.less);
}

template <class Call> JP_DEVICE void merge_runs(const Call &call, grid grid, jp_merge_runs_args args)
{
    using sort_type = merge_sort<Call>;
    if (!cut_pass(call, args))
        return;
    const tile_start<sort_ways> *starts = args.starts;
    u64 pass = args.pass;
    sort_job<Call> job(call);
    sort_type sort(args.n, tile_list::at(args.list), args.thread_items, args.tile_items);
    typename sort_type::route route{pointers_to(args.spare), pointers_to(args.second), pointers_to(args.to)};
    auto &memory = shared<typename sort_type::memory_type>();
    sort.each_tile(grid, pass, [&](u64 number) {
        merge_tile<sort_ways> tile = sort.merge_tile_at(number, pass);
        if (tile.count == 0)
            return;
        u64 tiles = sort.tiles_beside(number);
        places from = route.after(pass, tiles);
        buffer keys((typename sort_type::key *)from.keys);
        auto key_at = [&](u64 i) { return load_widely(keys, i); };
        auto edges = [&] {
            if constexpr (sort_type::segmented)
                if constexpr (Call::by_numbers)
                    if (!starts)
                        return find_own_edges(tile, key_at, job.less);
            return tile.edges(starts);
        };
        load_merged(memory, tile, edges(), sort.left_at(job, from), by_key(job.less), sort.each);
        sort.store(memory, job, tile.inputs.bounds[0] + tile.rank, tile.count, route.after(pass + 1, tiles));
    });
}
}
