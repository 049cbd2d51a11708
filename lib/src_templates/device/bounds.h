// Binary searches. For many needles, every so many of the sorted items are first gathered into an index that
// fits the cache, which leaves only the last few steps to go to memory.
#pragma once

#include "../thread/compare_at.h"
#include "../thread/ordering.h"
#include "kernel.h"

namespace jp
{
template <class Call> using sorted_item = item_of<decltype(Call::sorted)>;

// An entry is the last of 2^shift items.
template <class Call>
JP_DEVICE void gather_index(const Call &call, grid grid, sorted_item<Call> *index, u64 entries, u64 shift)
{
    if constexpr (Call::indexed) {
        JP_UNROLL
        for (unsigned i = 0; i < Call::lane_needles; i++)
            if (u64 entry = (grid.block * Call::lane_needles + i) * Call::threads + thread_in_block();
                entry < entries)
                call.sorted.read(((entry + 1) << shift) - 1, index[entry]);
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

// Without an index, `entries` is 0.
template <class Call>
JP_DEVICE void place_needles(const Call &call, grid grid, u64 n, u64 m, u64 per_block,
                             sorted_item<Call> *index, u64 entries, u64 shift)
{
    u64 end = grid.block * per_block + items_in_span(m, grid.block * per_block, per_block);
    JP_ROLLED
    for (u64 first = grid.block * per_block + thread_in_block(); first < end;
         first += Call::lane_needles * Call::threads) {
        needle_group<Call> group;
        JP_UNROLL
        for (unsigned i = 0; i < Call::lane_needles; i++)
            group.take(call, i, first + i * Call::threads < end ? first + i * Call::threads : first);
        u64 choices = n + 1;
        if (Call::indexed && entries) {
            if constexpr (Call::indexed)
                group.advance(call, buffer(index), entries + 1);
            choices = 1ul << shift;
            JP_UNROLL
            for (u64 &bound : group.bounds) // the last stretch is short, so it starts early
                bound = bound < entries ? bound << shift : n + 1 - choices;
        }
        group.advance(call, call.sorted, choices);
        JP_UNROLL
        for (unsigned i = 0; i < Call::lane_needles; i++) {
            u64 at = first + i * Call::threads, bound = group.bounds[i];
            if (at >= end)
                break;
            if constexpr (Call::flags)
                call.out.write(at, bound < n && !group.needle_is_less(call, call.sorted, bound, i));
            else
                call.out.write(at, bound);
        }
    }
}
}
