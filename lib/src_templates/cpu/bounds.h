// Binary searches. A group of needles steps together, without branches, so that their reads overlap. Where a
// group's bounds lie close together, as those of sorted needles do, the next is first sought around them.
// Other groups start in an index of every so many items, which fits the cache.
#pragma once

#include "../thread/compare_at.h"
#include "../thread/ordering.h"
#include "bounds_interface.h"
#include "parallel.h"
#include "picked.h"

namespace jp::cpu
{
template <class Call> class needle_group
{
    using T = item_of<decltype(Call::sorted)>;
    using Needle = item_of<decltype(Call::needles)>;

public:
    static constexpr unsigned size = is_wide<Needle> ? 1 : 64;

    JP_DEVICE needle_group(const Call &call, u64 n, jp_search_index index) : call(call), n(n), index(index) {}

    JP_DEVICE void place(u64 first, u64 needle_count)
    {
        count = needle_count;
        for (u64 i = 0; i < count; i++)
            call.needles.read(first + i, needles[i]);
        u64 reach = 2 * (highest - lowest) + size;
        bool is_near = reach < n / 64;
        u64 low = is_near ? lowest - least(lowest, reach) : 0, high = is_near ? least(highest + reach, n) : n;
        for (;; low = 0, high = n) {
            search(low, high);
            // A bound at the edge of a guess may lie beyond it.
            if ((low == 0 || lowest > low) && (high == n || highest < high))
                break;
        }
        for (u64 i = 0; i < count; i++) {
            if constexpr (Call::flags)
                call.out.write(first + i,
                               n > 0 && (bounds[i] < n) &
                                            !needle_is_less(call.sorted, least(bounds[i], n - 1), i));
            else
                call.out.write(first + i, bounds[i]);
        }
    }

private:
    const Call &call;
    u64 n;
    jp_search_index index;
    u64 count = 0, lowest = 0, highest = n; // of the bounds
    Needle needles[size];
    u64 bounds[size];

    template <class View> JP_DEVICE bool needle_is_less(const View &items, u64 at, u64 i) const
    {
        return ordering(call.needle_less)(needles[i], operand(items, at));
    }

    template <class View> JP_DEVICE bool lies_before(const View &items, u64 at, u64 i) const
    {
        if constexpr (Call::upper)
            return !needle_is_less(items, at, i);
        else
            return ordering(call.item_less)(operand(items, at), needles[i]);
    }

    // Moves each bound past the items that lie before it, which are fewer than `choices`.
    template <class View> JP_DEVICE void advance(const View &items, u64 choices)
    {
        for (u64 half; (half = choices / 2); choices -= half)
            for (u64 i = 0; i < count; i++)
                bounds[i] = picked(lies_before(items, bounds[i] + half - 1, i), bounds[i] + half, bounds[i]);
    }

    // For bounds from `low` to `high`.
    JP_DEVICE void search(u64 low, u64 high)
    {
        u64 choices = high - low + 1;
        for (u64 &bound : bounds)
            bound = low;
        if constexpr (Call::least_entries > 0) {
            if (index.entries && choices > n) {
                advance(buffer<T>(index.items), index.entries + 1);
                choices = 1ul << index.shift;
                for (u64 i = 0; i < count; i++) // the last range is short, so it starts early
                    bounds[i] = least(bounds[i] << index.shift, n + 1 - choices);
            }
        }
        advance(call.sorted, choices);
        lowest = n;
        highest = 0;
        for (u64 i = 0; i < count; i++) {
            lowest = least(lowest, bounds[i]);
            highest = most(highest, bounds[i]);
        }
    }
};
}

namespace jp
{
template <class Call> JP_DEVICE void place_in_groups(const Call &call, grid, jp_place_in_groups_args args)
{
    using T = item_of<decltype(call.sorted)>;
    u64 n = counted(call.counts, args.n), m = counted(call.other_counts, args.m);
    auto index = jp_fit_index(args.index_items, n, jp_index_room(n, m, sizeof(T), Call::least_entries));
    // Both passes take several times as long for an item as a copy does.
    constexpr u64 cost = 16;
    if constexpr (Call::least_entries > 0)
        cpu::each_range(index.entries, cost, [=](u64 begin, u64 end) {
            T *entries = index.items;
            for (u64 entry = begin; entry < end; entry++)
                call.sorted.read(((entry + 1) << index.shift) - 1, entries[entry]);
        });
    cpu::each_range(m, cost, [=](u64 begin, u64 end) {
        cpu::needle_group<Call> group(call, n, index);
        for (u64 first = begin; first < end; first += group.size)
            group.place(first, cpu::least(end - first, group.size));
    });
}
}
