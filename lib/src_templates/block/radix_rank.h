// Stable ranks of a tile's keys by one digit. The tile's order is by wave, then by call, then by lane.
//
// All threads call, in turn: clear; a barrier; count for each key; totals; starts; rank for each key.
#pragma once

#include "../thread/radix_key.h"
#include "scan.h"

namespace jp
{
// The digits that a thread looks after, with a value for each.
template <class T, unsigned Threads, unsigned Bits = radix_bits> struct per_digit {
    static constexpr unsigned digits = 1 << Bits, count = (digits + Threads - 1) / Threads;
    T values[count];

    // Calls f(i, digit), where values[i] belongs to the digit.
    template <class F> JP_DEVICE static void each(F f)
    {
        JP_UNROLL
        for (unsigned i = 0; i < count; i++)
            if (unsigned digit = thread_in_block() * count + i; count * Threads == digits || digit < digits)
                f(i, digit);
    }

    // For each digit, the sum of the values of all lower ones. Two barriers.
    JP_DEVICE per_digit exclusive_sum(block_scan<T, Threads> &scan) const
    {
        per_digit sums;
        T total = 0;
        each([&](unsigned i, unsigned) {
            sums.values[i] = total;
            total += values[i];
        });
        T before = scan.exclusive_sum(total);
        each([&](unsigned i, unsigned) { sums.values[i] += before; });
        return sums;
    }
};

// Lanes with the same digit find each other by setting their bit in shared memory, which takes the fewest
// instructions. ByVotes takes a ballot for each bit instead, which is faster where shared memory is the
// limit.
template <unsigned Threads, unsigned Bits = radix_bits, bool ByVotes = false> struct block_radix_rank {
    static constexpr unsigned waves = waves_in<Threads>, digits = 1 << Bits;
    using counts = per_digit<u32, Threads, Bits>;

    lane_mask peers[ByVotes ? 1 : waves][ByVotes ? 1 : digits]; // this struct lives in shared memory
    u32 next[waves][digits];
    block_scan<u32, Threads> scan;

    JP_DEVICE void clear()
    {
        for (unsigned first = 0; first < digits; first += lanes_in_wave<Threads>()) {
            if (unsigned digit = first + lane_id(); digit < digits) {
                next[wave_id()][digit] = 0;
                if constexpr (!ByVotes)
                    peers[wave_id()][digit] = 0;
            }
        }
    }

    JP_DEVICE void count(unsigned digit) { shared_add(&next[wave_id()][digit], 1); }

    // How many keys have each digit. One barrier.
    JP_DEVICE counts totals()
    {
        block_barrier();
        counts totals;
        counts::each([&](unsigned i, unsigned digit) {
            totals.values[i] = 0;
            JP_UNROLL
            for (auto &wave : next)
                totals.values[i] += wave[digit];
        });
        return totals;
    }

    // The rank of each digit's first key. Three barriers.
    JP_DEVICE counts starts(const counts &totals)
    {
        counts starts = totals.exclusive_sum(scan);
        start_at(starts);
        return starts;
    }

    // In place of starts, for ranks that begin where the caller says. One barrier.
    JP_DEVICE void start_at(const counts &starts)
    {
        counts::each([&](unsigned i, unsigned digit) {
            u32 start = starts.values[i];
            JP_UNROLL
            for (auto &wave : next) {
                u32 count = wave[digit];
                wave[digit] = start;
                start += count;
            }
        });
        block_barrier();
    }

    // Lanes with one digit take turns at its word, so where many share one it pays to match them otherwise.
    // All lanes of a whole wave call it, with any digit of theirs.
    JP_DEVICE static bool is_crowded(unsigned digit)
    {
        constexpr unsigned crowd = 6;
        return can_match && count_bits(ballot(digit == word_from_lane(digit, 0))) >= crowd;
    }

    // In place of rank, where ties may come in any order.
    JP_DEVICE unsigned any_rank(unsigned digit) { return shared_add(&next[wave_id()][digit], 1); }

    JP_DEVICE unsigned rank(unsigned digit, bool crowded = false)
    {
        u32 &first = next[wave_id()][digit];
        lane_mask own = lane_mask(1) << lane_id(), seen = all_lanes >> (wave_size - lanes_in_wave<Threads>());
        if constexpr (ByVotes) {
            JP_UNROLL
            for (unsigned bit = 0; bit < JP_LATE(Bits); bit++)
                seen &= agreeing_on_bit(digit, 1 << bit);
        } else if (can_match && crowded) {
            seen = matching_lanes(digit);
        } else {
            shared_or(&peers[wave_id()][digit], own);
            wave_barrier();
            seen = peers[wave_id()][digit];
        }
        unsigned rank = first + count_bits(seen & (own - 1));
        wave_barrier();
        if (seen >> lane_id() == 1) {
            if constexpr (!ByVotes)
                peers[wave_id()][digit] = 0;
            first = rank + 1;
        }
        wave_barrier();
        return rank;
    }
};
}
