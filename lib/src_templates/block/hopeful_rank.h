// Ranks of a tile's keys by one digit, for one atomic addition each.
//
// They are stable if lanes that add to one word go lowest first. NVIDIA's do, but no vendor promises it. So
// callers check the order that results, and if it is wrong they start again and rank by matching.
#pragma once

#include "radix_rank.h"

namespace jp
{
// In place of `rank`, all threads call `any_rank` or `matched_rank` for each key.
template <unsigned Threads> struct block_hopeful_rank : block_radix_rank<Threads, radix_bits, true> {
    using base = block_radix_rank<Threads, radix_bits, true>;
    static constexpr unsigned unused = base::digits - 1; // the digit of a place past the tile's end

    // Always stable, and the quicker where most lanes share a digit.
    JP_DEVICE unsigned matched_rank(unsigned digit)
    {
        u32 &first = base::next[wave_id()][digit];
        lane_mask alike = all_lanes;
        if constexpr (can_match) {
            alike = matching_lanes(digit);
        } else {
            JP_ROLLED
            for (unsigned bit = 1; bit < base::digits; bit *= 2)
                alike &= agreeing_on_bit(digit, bit);
        }
        unsigned rank = first + count_bits(alike & ((lane_mask(1) << lane_id()) - 1));
        wave_barrier();
        if (alike >> lane_id() == 1)
            first = rank + 1;
        wave_barrier();
        return rank;
    }
};
}
