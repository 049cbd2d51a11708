// Sorts a tile whose numbers spread fairly evenly over their range, or finds its stable order.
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
template <unsigned Threads, unsigned Items, unsigned ThreadBins> class block_bin_sort
{
    static constexpr unsigned capacity = Threads * Items, bins = Threads * ThreadBins;
    static constexpr unsigned offset_bits = 13, usual_most = 6;
    static constexpr u32 offsets = (1 << offset_bits) - 1, ties_with_next = 1 << 15;

    // Each lane sorts so many slots. A wave's outer lanes only repeat those of its neighbours.
    static constexpr unsigned inner_lanes = wave_size - 2;
    static constexpr unsigned lane_slots = ((capacity - 1) / (Threads / wave_size * inner_lanes) + 2) / 2 * 2;
    static_assert(capacity <= offsets && lane_slots <= 32);

    alignas(16) u32 counts[bins]; // this class lives in shared memory
    alignas(16) u32 padded[lane_slots + capacity + lane_slots];
    block_scan<u32, Threads> scan;
    u32 most_in_bin, kept_scale;

public:
    static constexpr unsigned slots = capacity + lane_slots; // of an order

    // How a tile's numbers become entries. A short tile keeps fewer bits, which leaves room for its unused
    // places.
    template <class Number> struct layout {
        number_range<Number> range;
        unsigned count, shift, low_bits = offset_bits;
        bool is_bare; // the entries hold the whole numbers, and no offsets

        // With `may_be_bare`, the caller needs no order if it can have the sorted numbers.
        JP_DEVICE layout(number_range<Number> range, unsigned count, bool may_be_bare)
            : range(range), count(count)
        {
            constexpr unsigned prefixes_each = (1 << (32 - offset_bits)) / (capacity + 1);
            shift = range.excess_bits(63 - leading_zeros(count * prefixes_each));
            is_bare = may_be_bare && shift < offset_bits;
            if (is_bare && shift > 0)
                shift = low_bits = 0;
        }

        JP_DEVICE u32 prefix_of(Number number) const { return u32((number - range.lowest) >> shift); }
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

    // All threads call it, with the numbers of their striped items. False if those crowd a bin. Unless the
    // layout is bare, it writes the order, and `ties` learns this thread's work for `mend`. Results need a
    // barrier.
    template <class Number>
    JP_DEVICE bool sort(const Number (&numbers)[Items], const layout<Number> &tile, u16 *order, u32 &ties)
    {
        // Unused places get entries beyond the real ones, and as dense, so that no step needs a guard.
        unsigned count = tile.count, unit = 1 << tile.low_bits;
        float end = float(tile.prefix_of(tile.range.highest) + 1) * float(unit) * (1 + 0x1p-20f);
        u32 stride = u32(rough_quotient(end, float(count))) + 1;
        // Two spare bins make up for the rounding.
        float exact = rough_quotient(bins - 2, float(stride) * float(capacity));
        u32 scale = exact < 1 ? u32(exact * 0x1p32f) : ~0u;
        // If no bin has two numbers, bare entries are sorted once they are binned.
        bool is_done_when_binned = tile.is_bare && tile.low_bits && scale >> (32 - offset_bits);
        if (is_done_when_binned)
            scale = 1u << (63 - leading_zeros(scale));
        auto count_of = [&](u32 entry) { return &counts[rematerialized(u32(u64(entry) * scale >> 32))]; };

        // In a bare entry, the low bits only keep a wave's equal numbers from one bin.
        unsigned first_low = tile.is_bare ? lane_id() * (unit / wave_size) : thread_in_block();
        unsigned low_step = tile.is_bare ? 0 : Threads;
        u32 held[Items], *entries = padded + lane_slots;
        each_striped<Threads, Items>(count, [&](unsigned i, unsigned offset, bool is_real) {
            u32 real = tile.prefix_of(numbers[i]) * unit + first_low + i * low_step, unused = offset * stride;
            held[i] = rematerialized(is_real ? real : unused);
            shared_add(count_of(held[i]), 1);
        });
        // Read anew, the scale keeps ptxas from holding every bin's address, which would spill.
        if (thread_in_block() == 0)
            kept_scale = scale;
        unsigned longest = counts_to_starts();
        scale = uniform(kept_scale);
        if (longest > lane_slots && !is_done_when_binned)
            return false;
        store_rows<Items, Threads, true>(
            thread_in_block(), count, [&](unsigned i, u64, bool) { return shared_add(count_of(held[i]), 1); },
            [&](unsigned i, u64, unsigned slot) { entries[slot] = held[i]; });
        if (is_done_when_binned)
            return true;

        if (thread_in_block() < lane_slots) {
            padded[thread_in_block()] = 0;
            entries[capacity + thread_in_block()] = ~0u;
        }
        block_barrier();
        u32 own[lane_slots] = {};
        bool has_real_entries = sort_lanes(count, longest, own);
        if (tile.is_bare)
            write_entries(count, own);
        else if (has_real_entries)
            ties = write_order(count, own, tile.shift > 0, order);
        return true;
    }

    // Where the layout is bare.
    template <class Number> JP_DEVICE Number number_at(const layout<Number> &tile, u64 rank) const
    {
        return tile.range.lowest + (padded[lane_slots + rank] >> tile.low_bits);
    }

    JP_DEVICE static unsigned offset_in(unsigned listed) { return listed & offsets; }

    // Sorts the runs that tie in their top bits, by insertion. The order needs a barrier before and after.
    template <class NumberAt>
    JP_DEVICE static void mend(u16 *order, unsigned count, u32 ties, NumberAt number_at)
    {
        JP_ROLLED
        for (; ties; ties &= ties - 1) {
            unsigned begin = first_slot() + trailing_zeros(ties);
            auto highest = number_at(offset_in(order[begin]));
            JP_ROLLED
            for (unsigned end = begin + 1; end < count; end++) {
                unsigned listed = order[end], slot = end;
                auto number = number_at(offset_in(listed));
                JP_ROLLED
                for (; number < highest && slot > begin && number < number_at(offset_in(order[slot - 1]));
                     slot--)
                    order[slot] = order[slot - 1];
                order[slot] = listed;
                highest = number > highest ? number : highest;
                if (!(listed & ties_with_next))
                    break;
            }
        }
    }

private:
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

    JP_DEVICE static int first_slot()
    {
        return int(wave_id() * inner_lanes + lane_id() - 1) * int(lane_slots);
    }

    JP_DEVICE static bool owns_slots(unsigned count)
    {
        return unsigned(first_slot()) < count && lane_id() - 1 < inner_lanes;
    }

    // False in a wave that has no real entries.
    template <unsigned Slots>
    JP_DEVICE bool sort_lanes(unsigned count, unsigned longest, u32 (&own)[Slots]) const
    {
        if (wave_id() * inner_lanes * lane_slots >= count)
            return false;
        const u32 *entries =
            padded + lane_slots + (first_slot() < int(capacity) ? first_slot() : int(capacity));
        JP_UNROLL
        for (unsigned i = 0; i < lane_slots; i++)
            own[i] = entries[i];
        odd_even_sort(own, longest);
        return true;
    }

    // One barrier.
    JP_DEVICE void write_entries(unsigned count, const u32 *own)
    {
        block_barrier();
        if (owns_slots(count)) {
            JP_UNROLL
            for (unsigned i = 0; i < lane_slots; i++)
                (padded + lane_slots + first_slot())[i] = own[i];
        }
    }

    // Gives a bit for each of the lane's slots at which a run of ties begins.
    JP_DEVICE static u32 write_order(unsigned count, const u32 *own, bool may_tie, u16 *order)
    {
        u32 next = from_next_lane(own[0]), previous = from_previous_lane(own[lane_slots - 1]), ties = 0;
        if (!owns_slots(count))
            return 0;
        unsigned first = first_slot();
        if (may_tie) {
            JP_UNROLL
            for (unsigned i = 0; i < lane_slots; i++)
                ties |= (own[i] ^ (i + 1 < lane_slots ? own[i + 1] : next)) <= offsets ? 1 << i : 0;
        }
        JP_UNROLL
        for (unsigned i = 0; i < lane_slots; i += 2)
            ((u32 *)(order + first))[i / 2] = offset_in(own[i]) | offset_in(own[i + 1]) << 16;
        ties &= u32((u64(1) << items_in_span(count - 1, first, lane_slots)) - 1);
        JP_ROLLED
        for (u32 left = ties; left; left &= left - 1)
            order[first + trailing_zeros(left)] |= ties_with_next;
        return ties & ~(ties << 1 | (first > 0 && (previous ^ own[0]) <= offsets));
    }
};
}
