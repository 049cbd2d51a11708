// Ranks of a tile's keys by one digit, for one atomic addition each where that is known to pay.
//
// Those are stable if lanes that add to one word go lowest first. NVIDIA's do, but no vendor promises it. So
// callers check the order that results, and if it is wrong they start again and are careful.
#pragma once

#include "radix_rank.h"

namespace jp
{
// Without `Hopes` it is always careful, and needs no check. All threads call it as they would
// block_radix_rank.
template <unsigned Threads, bool Hopes>
struct block_hopeful_rank : block_radix_rank<Threads, radix_bits, Hopes> {
    using base = block_radix_rank<Threads, radix_bits, Hopes>;
    static constexpr unsigned unused = base::digits - 1; // the digit of a place past the tile's end

    JP_DEVICE u32 *own_counters() { return base::next[wave_id()]; }

    // In place of `rank`. Calls rank_all(f), which calls f(digit) for each key. `typical` is any of those
    // digits.
    template <class RankAll> JP_DEVICE void rank_each(bool careful, unsigned typical, RankAll rank_all)
    {
        if constexpr (Hopes)
            draw_each(own_counters(), careful, typical, rank_all);
        else
            rank_all([&](unsigned digit) { return base::rank(digit); });
    }

    // The same from any counters, which several waves may share if the order of ties cannot show.
    template <class RankAll>
    JP_DEVICE static void draw_each(u32 *counters, bool careful, unsigned typical, RankAll rank_all)
    {
        if constexpr (Hopes)
            if (careful || base::is_crowded(typical))
                return rank_all([&](unsigned digit) { return matched(counters, digit); });
        rank_all([&](unsigned digit) { return shared_add(counters + digit, 1); });
    }

private:
    // Always stable, and the quicker where most lanes share a digit.
    JP_DEVICE static unsigned matched(u32 *counters, unsigned digit)
    {
        lane_mask alike = all_lanes;
        if constexpr (can_match) {
            alike = matching_lanes(digit);
        } else {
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
