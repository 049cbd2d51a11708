// Sorting a wave's numbers where none is far from its place, by odd-even transposition.
#pragma once

#include "shuffle.h"

namespace jp
{
// All lanes call it, each with the next Count numbers. A range whose numbers all belong inside it is sorted
// after as many `phases` as it is long.
template <unsigned Count> JP_DEVICE void odd_even_sort(u32 (&numbers)[Count], unsigned phases)
{
    static_assert(Count % 2 == 0);
    JP_ROLLED
    for (unsigned phase = 0; phase < phases; phase += 2) {
        JP_UNROLL
        for (unsigned step = 0; step + 1 < Count; step++) {
            unsigned i = step < Count / 2 ? 2 * step : 2 * step - Count + 1;
            u32 a = numbers[i], b = numbers[i + 1];
            numbers[i] = a < b ? a : b;
            numbers[i + 1] = a < b ? b : a;
        }
        u32 next = from_next_lane(numbers[0]), previous = from_previous_lane(numbers[Count - 1]);
        if ((lane_id() + 1 < wave_size) & (next < numbers[Count - 1]))
            numbers[Count - 1] = next;
        if ((lane_id() > 0) & (numbers[0] < previous))
            numbers[0] = previous;
    }
}
}
