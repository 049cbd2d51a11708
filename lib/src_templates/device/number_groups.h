// The sample sort of keys in a radix order: they compare as numbers, and a block sorts a group by their bits.
#pragma once

#include "../block/bin_sort.h"
#include "../block/digit_sort.h"
#include "../thread/partition_point.h"
#include "../thread/radix_order.h"
#include "bucket_group.h"
#include "sample_sort.h"

namespace jp
{
template <class Call> struct sample_order {
    static constexpr bool by_numbers = true, calls_operators = Call::fields > 0;
    static constexpr bool of_floats = is_float<carried_key<Call>> && !calls_operators;
    using sample = typename radix_order<Call>::window;

    const Call &call;
    sample mask;

    JP_DEVICE sample_order(const Call &call, u64 mask)
        : call(call), mask(Call::ties_are_alike ? ~sample(0) : mask)
    {
    }
    JP_DEVICE sample sample_of(const carried_key<Call> &key) const
    {
        // Floats sort on all their bits.
        if constexpr (of_floats)
            return radix_key<carried_key<Call>, Call::descending, Call::by_bits>::template ordered<true>(
                bits_as<sample>(key));
        else
            return radix_order<Call>{call}.from(key, 0) & mask;
    }
    JP_DEVICE static bool less(sample a, sample b) { return a < b; }
};

template <class Call> class number_group : bucket_group<Call>
{
    using group = bucket_group<Call>;
    using group::count, group::in_spare, group::side_at, group::write_key, group::write_value;
    using key = typename group::key;
    using value = typename group::value;
    using side = typename group::side;
    using number = typename sample_order<Call>::sample;
    static constexpr unsigned threads = Call::threads, capacity = Call::group_items,
                              items = capacity / threads;
    using bin_sort = block_bin_sort<threads, items, Call::thread_bins>;
    // Such keys can mostly be made from their numbers, and then need no order.
    static constexpr bool is_alone = !carries_values<Call> && Call::fields == 0;
    using codec = radix_key<either<is_alone, key, number>, Call::descending, Call::by_bits>;

    struct storage {
        union {
            bin_sort by_bins;
            block_digit_sort<threads, items, Call::hopes> by_digits;
            key keys[capacity];
            value values[carries_values<Call> ? capacity : 1];
        };
        alignas(8) u16 order[bin_sort::slots];
        block_range<number, threads> ranges;
        u32 failed_tries;
    };

    sample_order<Call> order;

public:
    JP_DEVICE number_group(const Call &call, const jp_sort_number_groups_args &args,
                           const jp_bucket_group &listed)
        : group(call, args, listed), order(call, args.mask)
    {
    }

    JP_DEVICE bool needs_tile() const { return !group::is_sorted && count <= capacity; }

    // All threads call it, or else sort_tile.
    JP_DEVICE void sort_in_memory()
    {
        JP_ROLLED
        for (u64 run = 1; !group::is_sorted && run < count; run *= 2)
            merge_runs(run);
        group::copy_out();
    }

    JP_DEVICE void sort_tile() const
    {
        auto &memory = shared<storage>();
        side from = side_at(in_spare);
        key keys[items];
        load_column<filler::last_item>(from.keys, keys);
        if constexpr (carries_values<Call>)
            prefetch_items<threads>(from.values, count);
        memory.by_bins.clear();
        if (thread_in_block() == 0)
            memory.failed_tries = 0;
        number numbers[items];
        number_range<number> range;
        each_held([&](unsigned i, u64, bool) {
            numbers[i] = number_of(keys[i]);
            range.include(numbers[i], numbers[i]);
        });
        range = memory.ranges.combine(range);

        auto staged_number = [&](unsigned offset) { return number_of(memory.keys[offset]); };
        u32 ties = 0;
        typename bin_sort::template layout<number> tile(
            range, count, is_alone && codec::are_distinct(range.lowest, range.highest));
        // Otherwise a range of one digit takes one counting sort either way, and this one could be crowded.
        constexpr bool is_mostly_bare = is_alone && sizeof(number) == sizeof(u32);
        bool binned = (tile.is_bare || (!is_mostly_bare && range.span() >> radix_bits)) &&
                      memory.by_bins.sort(numbers, tile, memory.order, ties);
        if constexpr (is_alone) {
            if (binned && (is_mostly_bare || tile.is_bare)) {
                block_barrier();
                return store_rows<items, threads>(
                    thread_in_block(), count,
                    [&](unsigned, u64 rank, bool) { return memory.by_bins.number_at(tile, rank); },
                    [&](unsigned, u64 rank, number own) {
                        write_key(rank, bits_as<key>(codec::with_rank(own)));
                    });
            }
        }
        JP_ROLLED
        for (unsigned tries = 0;; tries++) {
            auto effort = digit_effort(rematerialized(tries));
            if (!binned)
                memory.by_digits.sort([&](unsigned offset) { return number_of(from.key_at(offset)); }, count,
                                      range, memory.order, effort);
            load_column(from.keys, keys);
            stage(keys, memory.keys);
            bool is_sure = effort == digit_effort::sure ||
                           (!Call::hopes && (tries > 0 || sizeof(number) == sizeof(u32)));
            if (binned || is_sure || is_in_order(staged_number, tries))
                break;
        }
        bin_sort::mend(memory.order, count, ties, staged_number);

        auto write_keys = [&] {
            block_barrier();
            write_in_order(memory.keys, [&](u64 i, const key &item) { write_key(i, item); });
        };
        if constexpr (carries_values<Call>) {
            value values[items];
            load_column(from.values, values);
            write_keys();
            stage(values, memory.values);
            write_in_order(memory.values, [&](u64 i, const value &item) { write_value(i, item); });
        } else {
            write_keys();
        }
    }

private:
    JP_DEVICE number number_of(const key &item) const { return order.sample_of(item); }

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
            if constexpr (carries_values<Call>)
                assign(to.values[place], from.values[i]);
        }
        block_barrier();
    }

    template <class F> JP_DEVICE void each_held(F f) const { each_striped<threads, items>(count, f); }

    template <filler Filler = filler::zeros, class T>
    JP_DEVICE void load_column(T *from, T (&held)[items]) const
    {
        load_rows<threads, Filler>(buffer(from), 0, thread_in_block(), count, held);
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
        const u16 *listed = shared<storage>().order;
        store_rows<items, threads>(
            thread_in_block(), count,
            [&](unsigned, u64 rank, bool is_real) -> T {
                unsigned offset = bin_sort::offset_in(listed[rank]);
                return JP_LOADED(staged[is_real ? offset : 0]);
            },
            [&](unsigned, u64 rank, const T &item) { write(rank, item); });
    }

    // An offset that comes twice is out of order too: an unused slot has overtaken an item. One barrier.
    template <class NumberAt> JP_DEVICE bool is_in_order(NumberAt number_at, unsigned tries) const
    {
        auto &memory = shared<storage>();
        unsigned each = (count - 1) / threads + 1 | 1, first = thread_in_block() * each, least_tie = 0;
        unsigned end = first + items_in_span(count, first, each + 1);
        number before = 0;
        bool descends = false;
        JP_ROLLED
        for (unsigned slot = first; slot < end; slot++) {
            unsigned next = memory.order[slot];
            number own = number_at(next);
            descends |= (own < before) | ((own == before) & (next < least_tie));
            before = own;
            least_tie = next + 1;
        }
        if (descends)
            shared_max(&memory.failed_tries, tries + 1);
        block_barrier();
        return uniform(memory.failed_tries) == tries;
    }
};

template <class Call>
JP_DEVICE void sort_number_groups(const Call &call, grid grid, jp_sort_number_groups_args args)
{
    if constexpr (Call::scatter_items > 0) {
        const jp_bucket_group *groups = read_only<jp_bucket_group>(args.groups);
        for (unsigned i :
             jobs{u32(grid.block), u32(grid.blocks), global<jp_list_lengths>(args.lengths)->groups}) {
            number_group<Call> group(call, args, groups[i]);
            if (group.needs_tile())
                group.sort_tile();
            else
                group.sort_in_memory();
        }
    }
}
}
