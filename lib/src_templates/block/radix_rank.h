// Stable ranks of a tile's keys by one digit. The tile's order is by wave, then by call, then by lane.
//
// All threads call, in turn: clear; a barrier; count for each key; totals; starts; rank for each key.
#pragma once

#include "../thread/radix_key.h"
#include "scan.h"

namespace jp
{
// The digits that a thread looks after, with a value for each.
template <class T, unsigned Threads> struct per_digit {
    static constexpr unsigned count = (radix + Threads - 1) / Threads;
    T values[count];

    // Calls f(i, digit), where values[i] belongs to the digit.
    template <class F> JP_DEVICE static void each(F f)
    {
        JP_UNROLL
        for (unsigned i = 0; i < count; i++)
            if (unsigned digit = thread_in_block() * count + i; Threads <= radix || digit < radix)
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

template <unsigned Threads> struct block_radix_rank {
    static constexpr unsigned waves = Threads / wave_size;
    using counts = per_digit<u32, Threads>;

    // Lanes with the same digit find each other by setting their bit here, which takes fewer instructions
    // than a ballot for each bit of the digit.
    struct alignas(2 * sizeof(lane_mask)) counter {
        lane_mask peers;
        u32 next;
    };
    counter counters[waves][radix]; // this struct lives in shared memory
    block_scan<u32, Threads> scan;

    JP_DEVICE void clear()
    {
        JP_UNROLL
        for (unsigned digit = 0; digit < radix; digit += wave_size)
            counters[wave_id()][digit + lane_id()] = {};
    }

    JP_DEVICE void count(unsigned digit) { shared_add(&counters[wave_id()][digit].next, 1); }

    // How many keys have each digit. One barrier.
    JP_DEVICE counts totals()
    {
        block_barrier();
        counts totals;
        counts::each([&](unsigned i, unsigned digit) {
            totals.values[i] = 0;
            JP_UNROLL
            for (auto &wave : counters)
                totals.values[i] += wave[digit].next;
        });
        return totals;
    }

    // The rank of each digit's first key. Three barriers.
    JP_DEVICE counts starts(const counts &totals)
    {
        counts starts = totals.exclusive_sum(scan);
        counts::each([&](unsigned i, unsigned digit) {
            u32 next = starts.values[i];
            JP_UNROLL
            for (auto &wave : counters) {
                u32 count = wave[digit].next;
                wave[digit].next = next;
                next += count;
            }
        });
        block_barrier();
        return starts;
    }

    JP_DEVICE unsigned rank(unsigned digit)
    {
        counter &shared = counters[wave_id()][digit];
        if constexpr (wave_size == 1)
            return shared.next++;
        lane_mask own = lane_mask(1) << lane_id();
        shared_or(&shared.peers, own);
        wave_barrier();
        counter seen = shared;
        wave_barrier();
        unsigned rank = seen.next + count_bits(seen.peers & (own - 1));
        if (seen.peers >> lane_id() == 1)
            shared = {0, rank + 1};
        wave_barrier();
        return rank;
    }
};
}
