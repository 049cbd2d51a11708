// Binary searches. For many needles, every so many of the sorted items are first gathered into an index that
// fits the cache, which leaves only the last few steps to go to memory.
#pragma once

#include "../thread/compare_at.h"
#include "../thread/ordering.h"
#include "../thread/two_sizes.h"
#include "bounds_interface.h"
#include "kernel.h"

namespace jp
{
template <class Call> using sorted_item = item_of<decltype(Call::sorted)>;

// Makes the arguments those of a plain call of the counted sizes.
template <class Call, class Args> JP_DEVICE void cut_to_counts(const Call &call, Args &args)
{
    if constexpr (has_either_count<Call>) {
        args.n = counted(call.counts, args.n);
        args.m = counted(call.other_counts, args.m);
        args.index =
            jp_fit_index(args.index.items, args.n,
                         jp_index_room(args.n, args.m, sizeof(sorted_item<Call>), Call::least_entries));
    }
}

template <class Call> JP_DEVICE void gather_index(const Call &call, grid grid, jp_gather_index_args args)
{
    cut_to_counts(call, args);
    if constexpr (Call::least_entries > 0) {
        sorted_item<Call> *index = args.index.items;
        JP_UNROLL
        for (unsigned i = 0; i < Call::lane_needles; i++)
            if (u64 entry = (grid.block * Call::lane_needles + i) * Call::threads + thread_in_block();
                entry < args.index.entries)
                call.sorted.read(((entry + 1) << args.index.shift) - 1, index[entry]);
    }
}

// A thread's needles. They step together, so that their reads overlap.
template <class Call> struct needle_group {
    static constexpr bool held = !any_wide<decltype(Call::sorted), decltype(Call::needles)>;
    either<held, item_of<decltype(Call::needles)>, u64> needles[Call::lane_needles];
    u64 bounds[Call::lane_needles] = {};

    JP_DEVICE void take(const Call &call, unsigned i, u64 position)
    {
        if constexpr (held)
            call.needles.read(position, needles[i]);
        else
            needles[i] = position;
    }

    template <class View>
    JP_DEVICE bool item_is_less(const Call &call, const View &items, u64 at, unsigned i) const
    {
        if constexpr (held)
            return ordering(call.item_less)(load(items, at), needles[i]);
        else
            return compare_at(ordering(call.item_less), items, at, call.needles, needles[i]);
    }

    template <class View>
    JP_DEVICE bool needle_is_less(const Call &call, const View &items, u64 at, unsigned i) const
    {
        if constexpr (held)
            return ordering(call.needle_less)(needles[i], load(items, at));
        else
            return compare_at(ordering(call.needle_less), call.needles, needles[i], items, at);
    }

    // Moves each bound past the items that lie before it, which are fewer than `choices`.
    template <class View> JP_DEVICE void advance(const Call &call, const View &items, u64 choices)
    {
        JP_ROLLED
        for (u64 half; (half = choices / 2); choices -= half) {
            JP_UNROLL
            for (unsigned i = 0; i < Call::lane_needles; i++) {
                if constexpr (Call::upper)
                    bounds[i] += half & -u64(!needle_is_less(call, items, bounds[i] + half - 1, i));
                else
                    bounds[i] += half & -u64(item_is_less(call, items, bounds[i] + half - 1, i));
            }
        }
    }
};

template <class Call> JP_DEVICE void place_needles(const Call &call, grid grid, jp_place_needles_args args)
{
    cut_to_counts(call, args);
    sorted_item<Call> *index = args.index.items;
    u64 end =
        grid.block * args.per_block + items_in_span(args.m, grid.block * args.per_block, args.per_block);
    JP_ROLLED
    for (u64 first = grid.block * args.per_block + thread_in_block(); first < end;
         first += Call::lane_needles * Call::threads) {
        needle_group<Call> group;
        JP_UNROLL
        for (unsigned i = 0; i < Call::lane_needles; i++)
            group.take(call, i, first + i * Call::threads < end ? first + i * Call::threads : first);
        u64 choices = args.n + 1;
        if (Call::least_entries > 0 && args.index.entries) {
            if constexpr (Call::least_entries > 0)
                group.advance(call, buffer(index), args.index.entries + 1);
            choices = 1ul << args.index.shift;
            JP_UNROLL
            for (u64 &bound : group.bounds) // the last range is short, so it starts early
                bound = bound < args.index.entries ? bound << args.index.shift : args.n + 1 - choices;
        }
        group.advance(call, call.sorted, choices);
        JP_UNROLL
        for (unsigned i = 0; i < Call::lane_needles; i++) {
            u64 at = first + i * Call::threads, bound = group.bounds[i];
            if (at >= end)
                break;
            if constexpr (Call::flags)
                call.out.write(at, bound < args.n && !group.needle_is_less(call, call.sorted, bound, i));
            else
                call.out.write(at, bound);
        }
    }
}
}
