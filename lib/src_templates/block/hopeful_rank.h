// Ranks of a tile's keys by one digit, for one atomic addition each.
//
// They are stable if lanes that add to one word go lowest first. NVIDIA's do, but no vendor promises it. So
// callers check the order that results, and if it is wrong they start again and rank by matching.
#pragma once

#include "radix_rank.h"

namespace jp
{
// In place of `rank`, all threads call `drawn` or `matched` for each key.
template <unsigned Threads> struct block_hopeful_rank : block_radix_rank<Threads, radix_bits, true> {
    using base = block_radix_rank<Threads, radix_bits, true>;
    static constexpr unsigned unused = base::digits - 1; // the digit of a place past the tile's end

    JP_DEVICE u32 *counters() { return base::next[wave_id()]; }

    JP_DEVICE static unsigned drawn(u32 *counters, unsigned digit) { return shared_add(counters + digit, 1); }

    // Always stable, and the quicker where most lanes share a digit.
    JP_DEVICE static unsigned matched(u32 *counters, unsigned digit)
    {
        lane_mask alike = all_lanes;
        if constexpr (can_match) {
            alike = matching_lanes(digit);
        } else {
            JP_ROLLED
            for (unsigned bit = 1; bit < base::digits; bit *= 2)
                alike &= agreeing_on_bit(digit, bit);
        }
        unsigned before = count_bits(alike & ((lane_mask(1) << lane_id()) - 1)), first = 0;
        if (before == 0)
            first = shared_add(counters + digit, count_bits(alike));
        return word_from_any_lane(first, trailing_zeros(alike)) + before;
    }
};
}
