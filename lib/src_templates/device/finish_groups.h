// The end of the sample sort: a block sorts a group of buckets in shared memory, and writes it out.
#pragma once

#include "../block/bin_sort.h"
#include "../block/digit_sort.h"
#include "../thread/partition_point.h"
#include "buckets.h"

namespace jp
{
template <class Call> class group_sorter
{
    using sort = radix_sort<Call>;
    using key = typename sort::key;
    using value = typename sort::value;
    using number = typename key_numbers<Call>::number;
    static constexpr unsigned threads = Call::threads, items = Call::finish_items, capacity = threads * items;
    // Such keys can be made from their numbers, and so need no order.
    static constexpr bool sorts_numbers = Call::ties_are_alike && sizeof(key) == sizeof(u32);
    using bin_sort = block_bin_sort<threads, items, Call::thread_bins, !sorts_numbers>;

    struct storage {
        union {
            bin_sort by_bins;
            block_digit_sort<threads, items> by_digits;
            key keys[capacity];
            value values[sort::has_values ? capacity : 1];
        };
        alignas(8) u16 order[bin_sort::slots];
        block_range<number, threads> ranges;
        u32 is_unstable;
    };

    struct side {
        key *keys;
        value *values;

        JP_DEVICE key key_at(u64 i) const { return load_widely(buffer(keys), i); }
        JP_DEVICE value value_at(u64 i) const { return load_widely(buffer(values), i); }
    };

    carried_columns<Call> columns;
    key_numbers<Call> number_of;
    const jp_finish_groups_args &args;
    unsigned begin, count;
    bool in_spare;

public:
    JP_DEVICE group_sorter(const Call &call, const jp_finish_groups_args &args, const jp_bucket_group &group)
        : columns(call), number_of{call, number(args.mask)}, args(args), begin(uniform(group.begin)),
          count(uniform(group.size)), in_spare(uniform(group.in_spare))
    {
    }

    // All threads call it.
    JP_DEVICE void finish(bool is_sorted)
    {
        if (!is_sorted && count <= capacity)
            return sort_tile();
        JP_ROLLED
        for (u64 run = 1; !is_sorted && run < count; run *= 2)
            merge_runs(run);
        copy();
    }

private:
    JP_DEVICE side side_at(bool spare) const
    {
        // NVRTC forgets that an address is global if it is chosen, but not if it is moved.
        auto choose = [&](u64 first, u64 second) { return global<char>(first) + (spare ? 0 : second - first); };
        return {(key *)choose(args.spare.keys, args.second.keys) + begin,
                (value *)choose(args.spare.values, args.second.values) + begin};
    }

    JP_DEVICE void write_key(u64 i, const key &item) const
    {
        store_widely(sort::place(columns.out_keys, args.to.keys), begin + i, item);
    }

    JP_DEVICE void write_value(u64 i, const value &item) const
    {
        store_widely(sort::place(columns.out_values, args.to.values), begin + i, item);
    }

    JP_DEVICE void copy() const
    {
        side from = side_at(in_spare);
        each_in_batches<threads, key>(
            count, [&](u64 i) { return from.key_at(i); }, [&](u64 i, const key &item) { write_key(i, item); });
        if constexpr (sort::has_values)
            each_in_batches<threads, value>(
                count, [&](u64 i) { return from.value_at(i); },
                [&](u64 i, const value &item) { write_value(i, item); });
    }

    // For a bucket that the samples misjudged at the last level, which is too rare to need speed. Ends with a
    // barrier.
    JP_DEVICE void merge_runs(u64 run)
    {
        side from = side_at(in_spare), to = side_at(in_spare = !in_spare);
        JP_ROLLED
        for (u64 i = thread_in_block(); i < count; i += threads) {
            key own = from.key_at(i);
            number own_number = number_of(own);
            u64 other = (i ^ run) & -run, place = i & ~run;
            place += partition_point(0u, items_in_span(u64(count), other, run), [&](unsigned k) {
                number met = number_of(from.key_at(other + k));
                return met < own_number || (met == own_number && other < i);
            });
            assign(to.keys[place], own);
            if constexpr (sort::has_values)
                assign(to.values[place], from.values[i]);
        }
        block_barrier();
    }

    template <class F> JP_DEVICE void each_held(F f) const { each_striped<threads, items>(count, f); }

    template <class T> JP_DEVICE void load_column(T *from, T (&held)[items]) const
    {
        load_rows<threads>(buffer(from), 0, thread_in_block(), count, held);
    }

    // Has a barrier before and after.
    template <class T> JP_DEVICE void stage(const T (&held)[items], T *staged) const
    {
        block_barrier();
        each_held([&](unsigned i, u64 offset, bool) { assign(staged[offset], held[i]); });
        block_barrier();
    }

    template <class T, class Write> JP_DEVICE void write_in_order(const T *staged, Write write) const
    {
        const u16 *order = shared<storage>().order;
        store_rows<items, threads>(
            thread_in_block(), count,
            [&](unsigned, u64 rank, bool is_real) -> T {
                unsigned offset = bin_sort::offset_in(order[rank]);
                return JP_LOADED(staged[is_real ? offset : 0]);
            },
            [&](unsigned, u64 rank, const T &item) { write(rank, item); });
    }

    JP_DEVICE void sort_tile() const
    {
        auto &memory = shared<storage>();
        side from = side_at(in_spare);
        key keys[items];
        load_column(from.keys, keys);
        if constexpr (sort::has_values)
            prefetch_items<threads>(from.values, count);
        memory.by_bins.clear();
        if (thread_in_block() == 0)
            memory.is_unstable = 0;
        number numbers[items];
        number_range<number> range;
        each_held([&](unsigned i, u64, bool) {
            numbers[i] = number_of(keys[i]);
            range.include(numbers[i], numbers[i]);
        });
        range = memory.ranges.combine(range);

        auto staged_number = [&](unsigned offset) { return number_of(memory.keys[offset]); };
        u32 ties = 0;
        bool binned = range.span() >> radix_bits && memory.by_bins.sort(numbers, count, range, memory.order, ties);
        if constexpr (sorts_numbers) {
            if (binned) {
                block_barrier();
                // For integers, taking the number undoes itself.
                return store_rows<items, threads>(
                    thread_in_block(), count, [&](unsigned, u64 rank, bool) { return range.lowest + memory.by_bins.above_lowest(rank); },
                    [&](unsigned, u64 rank, number own) { write_key(rank, number_of(own)); });
            }
        }
        JP_ROLLED
        for (u32 again = 0;; again = 1) {
            again = rematerialized(again);
            if (!binned) {
                memory.by_digits.sort([&](unsigned offset) { return number_of(from.key_at(offset)); }, count, range,
                                      memory.order, again);
            }
            load_column(from.keys, keys);
            stage(keys, memory.keys);
            if (binned || again || is_in_order(staged_number))
                break;
        }
        bin_sort::mend(memory.order, count, ties, staged_number);

        auto write_keys = [&] {
            block_barrier();
            write_in_order(memory.keys, [&](u64 i, const key &item) { write_key(i, item); });
        };
        if constexpr (sort::has_values) {
            value values[items];
            load_column(from.values, values);
            write_keys();
            stage(values, memory.values);
            write_in_order(memory.values, [&](u64 i, const value &item) { write_value(i, item); });
        } else {
            write_keys();
        }
    }

    // One barrier.
    template <class NumberAt> JP_DEVICE bool is_in_order(NumberAt number_at) const
    {
        auto &memory = shared<storage>();
        unsigned each = (count - 1) / threads + 1 | 1, first = thread_in_block() * each, offset = 0;
        unsigned end = first + items_in_span(count, first, each + 1);
        number before = 0;
        bool descends = false;
        for (unsigned slot = first; slot < end; slot++) {
            unsigned next = memory.order[slot];
            number own = number_at(next);
            descends |= (own < before) | ((own == before) & (next < offset));
            before = own;
            offset = next;
        }
        if (descends)
            shared_max(&memory.is_unstable, 1);
        block_barrier();
        return !uniform(memory.is_unstable);
    }
};

template <class Call> JP_DEVICE void finish_groups(const Call &call, grid grid, jp_finish_groups_args args)
{
    if constexpr (Call::scatter_items > 0) {
        const jp_bucket_group *groups = args.groups;
        each_job(grid.block, grid.blocks, global<jp_list_lengths>(args.lengths)->groups, [&](unsigned i) {
            group_sorter<Call>(call, args, groups[i]).finish(uniform(groups[i].is_sorted));
        });
    }
}
}
