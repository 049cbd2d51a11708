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
}
