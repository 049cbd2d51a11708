// Finds the stable order of a tile whose numbers spread fairly evenly over their range.
//
// An entry is the top bits of a number above its offset in the tile. One counting sort into thousands of bins
// brings each entry near its place, and odd-even transposition does the rest. Numbers that tie in those top
// bits are left for `mend`.
#pragma once

#include "../wave/odd_even_sort.h"
#include "range.h"
#include "scan.h"
#include "striped.h"

namespace jp
{
// With no `Offsets`, it sorts the numbers themselves, and fails if they do not fit an entry.
template <unsigned Threads, unsigned Items, unsigned ThreadBins, bool Offsets> class block_bin_sort
{
    static constexpr unsigned capacity = Threads * Items, bins = Threads * ThreadBins;
    static constexpr unsigned offset_bits = Offsets ? 13 : 0, usual_most = 6;

    // Each lane sorts so many slots. A wave's outer lanes only repeat those of its neighbours.
    static constexpr unsigned inner_lanes = wave_size > 1 ? wave_size - 2 : 1;
    static constexpr unsigned
        lane_slots = wave_size > 1 ? ((capacity - 1) / (Threads / wave_size * inner_lanes) + 2) / 2 * 2 : 0;
    static constexpr unsigned longest_bin = wave_size > 1 ? lane_slots : 32;
    static_assert(capacity < 1 << 13 && lane_slots <= 32);

    alignas(16) u32 counts[bins]; // this class lives in shared memory
    alignas(16) u32 padded[lane_slots + capacity + lane_slots];
    block_scan<u32, Threads> scan;
    u32 most_in_bin;

public:
    static constexpr unsigned slots = capacity + lane_slots; // of an order

    // The top bits of a tile's numbers. A short tile has fewer, which leaves room for its unused places.
    template <class Number> struct prefixes {
        Number lowest;
        unsigned shift;

        JP_DEVICE prefixes(number_range<Number> range, unsigned count)
            : lowest(range.lowest),
              shift(range.excess_bits(63 - leading_zeros(count * ((1 << 19) / (capacity + 1))) + (Offsets ? 0 : 12)))
        {
        }
        JP_DEVICE u32 operator()(Number number) const { return u32((number - lowest) >> shift); }
    };

    // All threads call it, and then pass a barrier before `sort`.
    JP_DEVICE void clear()
    {
        JP_UNROLL
        for (unsigned i = 0; i < ThreadBins; i++)
            counts[i / 4 * 4 * Threads + thread_in_block() * 4 + i % 4] = 0;
        if (thread_in_block() == 0)
            most_in_bin = usual_most;
    }

    // All threads call it, with the numbers of their striped items. False if those crowd a bin. `ties` learns
    // this thread's work for `mend`.
    template <class Number>
    JP_DEVICE bool sort(const Number (&numbers)[Items], unsigned count, number_range<Number> range, u16 *order,
                        u32 &ties)
    {
        // Unused places get entries beyond the real ones, and as dense, so that no step needs a guard.
        prefixes<Number> prefix_of(range, count);
        if (!Offsets && prefix_of.shift > 0)
            return false;
        constexpr float unit = (1 + 0x1p-21f) * (1 << offset_bits);
        u32 stride = u32(float(prefix_of(range.highest) + 1) * unit / float(count)) + 1;
        // Two spare bins make up for the rounding.
        float exact = (bins - 2) / (float(stride) * float(Threads > 1 ? capacity : count));
        u32 scale = exact < 1 ? u32(exact * 0x1p32f) : ~0u;
        auto count_of = [&](u32 entry) { return &counts[rematerialized(u32(u64(entry) * scale >> 32))]; };

        u32 held[Items], *entries = padded + lane_slots;
        each_striped<Threads, Items>(count, [&](unsigned i, unsigned offset, bool is_real) {
            u32 real = (prefix_of(numbers[i]) << offset_bits) + (Offsets ? offset : 0), unused = offset * stride;
            held[i] = is_real ? real : unused;
            shared_add(count_of(held[i]), 1);
        });
        unsigned longest = counts_to_starts();
        if (longest > longest_bin)
            return false;
        store_rows<Items, Threads, true>(
            thread_in_block(), count,
            [&](unsigned i, u64, bool) { return shared_add(count_of(held[i] = rematerialized(held[i])), 1); },
            [&](unsigned i, u64, unsigned slot) { entries[slot] = held[i]; });
        if (thread_in_block() < lane_slots) {
            padded[thread_in_block()] = 0;
            entries[capacity + thread_in_block()] = ~0u;
        }
        block_barrier();
        if constexpr (!Offsets) {
            sort_entries(count, longest);
        } else if constexpr (wave_size > 1) {
            ties = write_order(count, longest, prefix_of.shift > 0, order);
        } else {
            for (unsigned slot = 0; slot < count; slot++)
                order[slot] = offset_in(entries[slot]);
            ties = 1;
        }
        return true;
    }

    // Sorts the runs that tie in their top bits, by insertion. The order needs a barrier before and after.
    template <class NumberAt>
    JP_DEVICE static void mend(u16 *order, unsigned count, u32 ties, NumberAt number_at)
    {
        JP_ROLLED
        for (; ties; ties &= ties - 1) {
            unsigned begin = wave_size > 1 ? first_slot() + trailing_zeros(ties) : 0;
            auto highest = number_at(offset_in(order[begin]));
            JP_ROLLED
            for (unsigned end = begin + 1; end < count; end++) {
                unsigned listed = order[end], slot = end;
                auto number = number_at(offset_in(listed));
                JP_ROLLED
                for (; number < highest && slot > begin && number < number_at(offset_in(order[slot - 1])); slot--)
                    order[slot] = order[slot - 1];
                order[slot] = listed;
                highest = number > highest ? number : highest;
                if (wave_size > 1 && !(listed & ties_with_next))
                    break;
            }
        }
    }

    JP_DEVICE static unsigned offset_in(unsigned listed) { return listed % (1 << 13); }

    // With no offsets, how far the number of this rank is above the lowest. It needs a barrier after `sort`.
    JP_DEVICE u32 above_lowest(u64 rank) const { return padded[lane_slots + rank]; }

private:
    static constexpr u32 ties_with_next = 1 << 15;

    JP_DEVICE static int first_slot() { return int(wave_id() * inner_lanes + lane_id() - 1) * int(lane_slots); }

    // Gives a bound on a bin's count. Four barriers.
    JP_DEVICE unsigned counts_to_starts()
    {
        block_barrier();
        u32 *own = counts + thread_in_block() * ThreadBins, held[ThreadBins], sum = 0, most = 0;
        JP_UNROLL
        for (unsigned i = 0; i < ThreadBins; i++) {
            sum += held[i] = own[i];
            most = held[i] > most ? held[i] : most;
        }
        if (most > usual_most)
            shared_max(&most_in_bin, most);
        u32 before = scan.exclusive_sum(sum);
        JP_UNROLL
        for (unsigned i = 0; i < ThreadBins; i++) {
            own[i] = before;
            before += held[i];
        }
        most = uniform(most_in_bin);
        block_barrier();
        return most;
    }

    // False in a wave that has no real entries.
    template <unsigned Slots> JP_DEVICE bool sort_lanes(unsigned count, unsigned longest, u32 (&own)[Slots]) const
    {
        int first = first_slot();
        if (uniform(first - int(lane_id() * Slots) + int(Slots) >= int(count)))
            return false;
        const u32 *entries = padded + Slots + (first < int(capacity) ? first : int(capacity));
        JP_UNROLL
        for (unsigned i = 0; i < Slots; i++)
            own[i] = entries[i];
        odd_even_sort(own, longest);
        return true;
    }

    JP_DEVICE static bool owns_slots(unsigned count) { return unsigned(first_slot()) < count && lane_id() - 1 < inner_lanes; }

    // One barrier.
    JP_DEVICE void sort_entries(unsigned count, unsigned longest)
    {
        u32 own[lane_slots] = {};
        sort_lanes(count, longest, own);
        block_barrier();
        if (owns_slots(count)) {
            JP_UNROLL
            for (unsigned i = 0; i < lane_slots; i++)
                (padded + lane_slots + first_slot())[i] = own[i];
        }
    }

    // Gives a bit for each of the lane's slots at which a run of ties begins.
    JP_DEVICE u32 write_order(unsigned count, unsigned longest, bool may_tie, u16 *order) const
    {
        int first = first_slot();
        u32 own[lane_slots];
        if (!sort_lanes(count, longest, own))
            return 0;
        u32 next = from_next_lane(own[0]), previous = from_previous_lane(own[lane_slots - 1]), ties = 0;
        if (!owns_slots(count))
            return 0;
        constexpr u32 offsets = (1 << offset_bits) - 1;
        if (may_tie) {
            JP_UNROLL
            for (unsigned i = 0; i < lane_slots; i++)
                ties |= (own[i] ^ (i + 1 < lane_slots ? own[i + 1] : next)) <= offsets ? 1 << i : 0;
        }
        JP_UNROLL
        for (unsigned i = 0; i < lane_slots; i += 2)
            ((u32 *)(order + first))[i / 2] = (own[i] & offsets) | (own[i + 1] & offsets) << 16;
        ties &= u32((u64(1) << items_in_span(count - 1, unsigned(first), lane_slots)) - 1);
        JP_ROLLED
        for (u32 left = ties; left; left &= left - 1)
            order[first + trailing_zeros(left)] |= ties_with_next;
        return ties & ~(ties << 1 | (first > 0 && (previous ^ own[0]) <= offsets));
    }
};
}
