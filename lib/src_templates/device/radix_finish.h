// The end of a radix sort: a block sorts as many whole groups at once as its tile holds.
#pragma once

#include "../block/bin_sort.h"
#include "../thread/partition_point.h"
#include "../wave/odd_even_sort.h"
#include "radix_groups.h"

namespace jp
{
template <class Call> class group_sorter : public radix_groups<Call>
{
    using groups = radix_groups<Call>;
    using groups::from, groups::to, groups::ordered, groups::has_values;
    using key = typename groups::key;
    using value = typename groups::value;
    using bits = typename groups::bits;
    static constexpr unsigned threads = Call::threads, items = Call::finish_items, capacity = threads * items;
    static constexpr bool ties_differ = has_values || is_float<key>;
    using bins = bin_counts<threads, Call::bin_words>;
    using binning = even_binning<bits, bins::bins>;
    static constexpr unsigned crowd = 256; // a bin of so many would take too long to sort

    // Each lane sorts so many slots. A wave's outer lanes only repeat those of its neighbours.
    static constexpr unsigned inner_lanes = wave_size > 1 ? wave_size - 2 : 1;
    static constexpr unsigned
        lane_slots = wave_size > 1 ? ((capacity - 1) / (threads / wave_size * inner_lanes) + 2) / 2 * 2 : 0;
    static constexpr unsigned slots = capacity + lane_slots;
    static_assert(slots < 1 << 16);

    struct storage {
        union {
            struct {
                bins counts;
                alignas(16) key keys[slots];
                alignas(4) u16 origins[ties_differ ? slots : 1];
            } binned;
            value values[has_values ? capacity : 1];
            typename groups::digit_storage by_digits;
        };
        alignas(4) u16 sources[has_values ? slots : 1];
    };

public:
    using groups::group_at, groups::unsorted_bits;

    // All threads call it, with a range of whole groups.
    JP_DEVICE void sort(u64 at, u64 end) const
    {
        JP_ROLLED
        while (at < end) {
            typename bins::total taken = sort_tile(at, end);
            u64 next = at + taken.keys;
            if (taken.keys == 0)
                next = partition_point(at, end,
                                       [&, group = group_at(at)](u64 i) { return group_at(i) == group; });
            if (taken.keys == 0 || taken.most_in_bin >= crowd)
                this->sort_by_digits(shared<storage>().by_digits, at, next);
            block_barrier();
            at = next;
        }
    }

private:
    // Calls f(i, offset, whether that is below `count`) for this thread's items.
    template <class F> JP_DEVICE static void each_held(unsigned count, F f)
    {
        unsigned thread = rematerialized(thread_in_block());
        JP_UNROLL
        for (unsigned i = 0; i < items && (threads > 1 || i < count); i++)
            f(i, u64(thread) + i * threads, int(i * threads) < int(count - thread));
    }

    template <class F> JP_DEVICE static void each_item(unsigned count, F f)
    {
        each_held(count, [&](unsigned i, u64 offset, bool is_real) {
            if (is_real)
                f(i, offset);
        });
    }

    template <class T> JP_DEVICE static void prefetch_items(const T *first, unsigned count)
    {
        if constexpr (line_bytes > 0) {
            constexpr unsigned in_line = line_bytes / sizeof(T);
            JP_ROLLED
            for (unsigned i = thread_in_block() * in_line; i < count; i += threads * in_line)
                prefetch_line(first + i);
        }
    }

    // Takes the groups that fit, which may be none, and sorts them unless they crowd a bin.
    JP_DEVICE typename bins::total sort_tile(u64 at, u64 end) const
    {
        auto &memory = shared<storage>();
        auto &counts = memory.binned.counts;
        bool fits = end - at <= capacity;
        unsigned loaded = fits ? end - at : capacity;
        key keys[items] = {};
        each_item(loaded, [&](unsigned i, u64 offset) { keys[i] = (from.keys + at)[offset]; });
        bits lowest = group_at(at), beyond = group_at(fits ? end - 1 : at + capacity);
        if (!fits && beyond == lowest)
            return {};
        prefetch_items(from.keys + at + capacity, items_in_span(end, at + capacity, capacity));
        bits last = beyond - lowest + (bits(fits) << unsorted_bits) - 1;
        binning bin_of(last);

        counts.clear();
        block_barrier();
        u32 tickets[items];
        each_held(loaded, [&](unsigned i, u64, bool is_real) {
            bits number = ordered(keys[i]) - lowest;
            tickets[i] = counts.add(bin_of(number), is_real && number <= last);
        });
        typename bins::total taken = counts.start();
        if (taken.most_in_bin >= crowd)
            return taken;
        each_item(taken.keys, [&](unsigned i, unsigned offset) {
            unsigned slot = counts.slot(tickets[i]);
            memory.binned.keys[slot] = keys[i];
            if constexpr (ties_differ)
                memory.binned.origins[slot] = offset;
        });
        if (unsigned slot = thread_in_block(); slot < lane_slots) {
            memory.binned.keys[taken.keys + slot] =
                bits_as<key>(radix_key<key, Call::descending, Call::by_bits>::last());
            if constexpr (ties_differ)
                memory.binned.origins[taken.keys + slot] = 0xffff;
        }
        if constexpr (has_values)
            prefetch_items(from.values + at, taken.keys);
        block_barrier();
        if (wave_size > 1 && taken.most_in_bin <= lane_slots + 1)
            write_odd_even_sorted(at, taken);
        else
            write_ranked(at, taken.keys, lowest, bin_of);
        if constexpr (has_values)
            move_values(at, taken.keys);
        return taken;
    }

    // These two write the binned keys in order, and leave their `sources`.

    // A key's ordered bits. Where ties differ, its origin and its slot follow.
    using entry = long_number<sizeof(bits) / 4 + ties_differ>;

    JP_DEVICE static entry entry_of(bits rank, u32 trace)
    {
        entry made{trace};
        JP_UNROLL
        for (unsigned i = 0; i < sizeof(bits) / 4; i++)
            made.words[ties_differ + i] = rank >> 32 * i;
        return made;
    }

    JP_DEVICE void write_odd_even_sorted(u64 at, typename bins::total taken) const
    {
        if constexpr (wave_size > 1) {
            auto &memory = shared<storage>();
            auto &binned = memory.binned;
            int first = int(wave_id() * inner_lanes + lane_id() - 1) * int(lane_slots);
            bool holds_keys = unsigned(first) < taken.keys;
            entry entries[lane_slots];
            JP_UNROLL
            for (entry &each : entries)
                each = entry_of(first < 0 ? 0 : ~bits(0), first < 0 ? 0 : ~0u);
            if (holds_keys) {
                JP_UNROLL
                for (unsigned i = 0; i < lane_slots; i++)
                    entries[i] = entry_of(ordered(binned.keys[first + i]),
                                          ties_differ ? binned.origins[first + i] << 16 | (first + i) : 0);
            }
            odd_even_sort(entries, taken.most_in_bin);
            block_barrier();
            if (holds_keys && lane_id() - 1 < inner_lanes) {
                JP_UNROLL
                for (unsigned i = 0; i < lane_slots; i++) {
                    if constexpr (ties_differ) {
                        u32 trace = entries[i].words[0];
                        binned.origins[first + i] = trace;
                        if constexpr (has_values)
                            memory.sources[first + i] = trace >> 16;
                    } else {
                        // For integers, ordering undoes itself.
                        binned.keys[first + i] = bits_as<key>(ordered(bits_as<key>(bits(entries[i].top()))));
                    }
                }
            }
            block_barrier();
            each_item(taken.keys, [&](unsigned, u64 rank) {
                (to.keys + at)[rank] = binned.keys[ties_differ ? binned.origins[rank] : rank];
            });
        }
    }

    // Each key counts the lesser ones in its bin, which may be long.
    JP_DEVICE void write_ranked(u64 at, unsigned count, bits lowest, binning bin_of) const
    {
        auto &memory = shared<storage>();
        auto &binned = memory.binned;
        JP_ROLLED
        for (unsigned slot = thread_in_block(); slot < count; slot += threads) {
            key own = binned.keys[slot];
            bits own_bits = ordered(own);
            unsigned bin = bin_of(own_bits - lowest), rank = binned.counts.begin(bin),
                     origin = ties_differ ? binned.origins[slot] : slot;
            JP_ROLLED
            for (unsigned mate = rank, past = binned.counts.end(bin); mate < past; mate++) {
                bits mate_bits = ordered(binned.keys[mate]);
                rank += mate_bits < own_bits;
                if (mate_bits == own_bits)
                    rank += (ties_differ ? binned.origins[mate] : mate) < origin;
            }
            (to.keys + at)[rank] = own;
            if constexpr (has_values)
                memory.sources[rank] = origin;
        }
    }

    JP_DEVICE void move_values(u64 at, unsigned count) const
    {
        auto &memory = shared<storage>();
        value values[items] = {};
        each_item(count,
                  [&](unsigned i, u64 offset) { values[i] = load_widely(buffer(from.values + at), offset); });
        block_barrier();
        each_item(count, [&](unsigned i, unsigned offset) { memory.values[offset] = values[i]; });
        block_barrier();
        each_item(count, [&](unsigned, u64 rank) {
            store_widely(buffer(to.values + at), rank, memory.values[memory.sources[rank]]);
        });
    }
};

template <class Call>
JP_DEVICE group_sorter<Call> sorter_of(const Call &call, const jp_radix_plan &plan, places spare, places to)
{
    bool in_spare = uniform(plan.in_spare);
    auto pick = [](bool first, places a, places b) {
        return places{first ? a.keys : b.keys, first ? a.values : b.values};
    };
    return {{call, uniform(plan.unsorted_bits), pick(in_spare, spare, to), pick(in_spare, to, spare), to}};
}

// Moves each multiple of `per_block` back to where its group begins. A thread for each.
template <class Call> JP_DEVICE void cut_groups(const Call &call, grid grid, jp_cut_groups_args args)
{
    if constexpr (Call::finish_items > 0) {
        const jp_radix_plan *plan = args.plan;
        u32 *cuts = args.cuts;
        auto sorter = sorter_of(call, *plan, {args.spare_keys}, {args.keys_to});
        u64 cut = grid.block * Call::threads + thread_in_block(), at = cut * args.per_block;
        if (sorter.unsorted_bits && at < args.n)
            cuts[cut] = partition_point(
                u64(0), at, [&, group = sorter.group_at(at)](u64 i) { return sorter.group_at(i) < group; });
    }
}

template <class Call> JP_DEVICE void finish_groups(const Call &call, grid grid, jp_finish_groups_args args)
{
    if constexpr (Call::finish_items > 0) {
        const jp_radix_plan *plan = args.plan;
        const u32 *cuts = args.cuts;
        auto sorter = sorter_of(call, *plan, pointers_to(args.spare), pointers_to(args.to));
        if (sorter.unsorted_bits)
            sorter.sort(uniform(cuts[grid.block]),
                        grid.block + 1 < grid.blocks ? uniform(cuts[grid.block + 1]) : args.n);
    }
}
}
