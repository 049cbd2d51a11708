// The sort of a whole input by a comparator: a merge sort, or for a long one a sample sort whose groups are
// merge-sorted.
#pragma once

#include "bucket_group.h"
#include "sample_sort.h"
#include "sort.h"

namespace jp
{
template <class Call> struct sample_order {
    static constexpr bool by_numbers = false, calls_operators = true, of_floats = false;
    using sample = carried_key<Call>;

    decltype(comparator(some<Call>())) less;

    JP_DEVICE sample_order(const Call &call, u64) : less(comparator(call)) {}
    JP_DEVICE static const sample &sample_of(const sample &key) { return key; }
};

// A group that the samples misjudged is too long for a tile, and too rare to need speed. Its halves of a tile
// are sorted in pairs, by odd-even transposition.
template <class Call> JP_DEVICE void sort_compared_group(const Call &call, bucket_group<Call> group)
{
    using sort = merge_sort<Call>;
    constexpr unsigned half = Call::group_items / 2;
    sort_job<Call> job(call);
    auto &memory = shared<typename sort::memory_type>();
    auto from = group.side_at(group.in_spare);
    auto fetch = sort::left_at(job, {from.keys, from.values});
    bool fits = group.count <= Call::group_items;
    unsigned rounds = group.is_sorted ? 0 : fits ? 1 : (group.count - 1) / half + 1;
    JP_ROLLED
    for (unsigned round = 0, first = 0; round < rounds;) {
        unsigned count = items_in_span(group.count, first, Call::group_items), each = JP_LEAST_THREAD_ITEMS;
        JP_ROLLED
        while (each * Call::threads < count)
            each += JP_THREAD_ITEMS_STEP;
        memory.fill(count, [&](unsigned slot) { return fetch(first + slot); });
        memory.sort(count, sort::order(job), each < Call::sort_items ? each : Call::sort_items);
        if (fits) {
            return memory.drain(count, [&](unsigned slot, const typename sort::record_type &record) {
                group.write_key(slot, record.key);
                if constexpr (carries_values<Call>)
                    group.write_value(slot, record.value);
            });
        }
        JP_ROLLED
        for (unsigned slot = thread_in_block(); slot < count; slot += Call::threads) {
            assign(from.keys[first + slot], memory.items[slot].key);
            if constexpr (carries_values<Call>)
                assign(from.values[first + slot], memory.items[slot].value);
        }
        block_barrier();
        first += Call::group_items;
        if (first >= group.count)
            first = ++round % 2 * half;
    }
    group.copy_out();
}

template <class Call>
JP_DEVICE void sort_compared_groups(const Call &call, grid grid, jp_sort_compared_groups_args args)
{
    if constexpr (Call::scatter_items > 0) {
        const jp_bucket_group *groups = read_only<jp_bucket_group>(args.groups);
        for (unsigned i :
             jobs{u32(grid.block), u32(grid.blocks), global<jp_list_lengths>(args.lengths)->groups}) {
            sort_compared_group(call, {call, args, groups[i]});
        }
    }
}
}
