// Binary searches by one thread.
#pragma once

#include "../platform/platform.h"

namespace jp
{
// The first of [low, high) for which `passes` fails, where it holds of a prefix.
template <class Index, class Passes> JP_DEVICE Index partition_point(Index low, Index high, Passes passes)
{
    JP_ROLLED
    while (low < high) {
        Index probe = low + (high - low) / 2;
        if (passes(probe))
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

// The last of a prefix of [0, Count) that passes, which 0 is known to do. Its steps are fixed, and unroll.
template <unsigned Count, class Passes> JP_DEVICE unsigned last_passing(Passes passes)
{
    unsigned last = 0;
    for (unsigned step = 1 << (63 - leading_zeros(Count)); step; step /= 2)
        if (last + step < Count && passes(last + step))
            last += step;
    return last;
}
}
