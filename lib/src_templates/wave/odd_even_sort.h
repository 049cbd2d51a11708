// Sorting a wave's items where none is far from its place, by odd-even transposition.
#pragma once

#include "shuffle.h"

namespace jp
{
// A number of up to three words, the lowest first. Given a u64, compilers compare twice for each exchange.
template <unsigned Words> struct long_number {
    u32 words[Words];

    JP_DEVICE u64 top() const
    {
        return Words == 1 ? words[0] : u64(words[Words - 1]) << 32 | words[Words > 2];
    }
    JP_DEVICE bool operator<(const long_number &other) const
    {
        bool below = top() < other.top();
        return Words > 2 ? below | (top() == other.top() & words[0] < other.words[0]) : below;
    }
    JP_DEVICE void take(bool takes, const long_number &other)
    {
        JP_UNROLL
        for (unsigned i = 0; i < Words; i++) {
            u32 own = words[i], others = other.words[i];
            words[i] = takes ? others : own;
        }
    }
};

// All lanes call it, each with the next Count items. A range whose items all belong inside it is sorted
// after as many `phases` as it is long.
template <class T, unsigned Count> JP_DEVICE void odd_even_sort(T (&items)[Count], unsigned phases)
{
    static_assert(Count % 2 == 0);
    JP_ROLLED
    for (unsigned phase = 0; phase < phases; phase += 2) {
        JP_UNROLL
        for (unsigned step = 0; step + 1 < Count; step++) {
            unsigned i = step < Count / 2 ? 2 * step : 2 * step - Count + 1;
            T first = items[i];
            bool swaps = items[i + 1] < first;
            items[i].take(swaps, items[i + 1]);
            items[i + 1].take(swaps, first);
        }
        T next = from_next_lane(items[0]), previous = from_previous_lane(items[Count - 1]);
        items[Count - 1].take((lane_id() + 1 < wave_size) & (next < items[Count - 1]), next);
        items[0].take((lane_id() > 0) & (items[0] < previous), previous);
    }
}
}
