// The least of the offsets that a block's threads have found.
#pragma once

#include "../wave/scan.h"

namespace jp
{
constexpr u32 no_offset = ~0u;

template <unsigned Threads> struct block_least {
    u32 of_wave[Threads / wave_size]; // this struct lives in shared memory

    // All threads call it, and all get the answer. It is quickest if all bring no_offset. Two barriers.
    JP_DEVICE u32 of(u32 offset)
    {
        auto lesser = [](u32 a, u32 b) { return b < a ? b : a; };
        if (ballot(offset != no_offset))
            wave_inclusive_scan(offset, lesser);
        if (lane_id() == wave_size - 1)
            of_wave[wave_id()] = offset;
        block_barrier();
        JP_UNROLL
        for (u32 other : of_wave)
            offset = lesser(offset, other);
        block_barrier();
        return uniform(offset);
    }
};
}
