// The least of the offsets that a block's threads have found.
#pragma once

#include "../wave/scan.h"

namespace jp
{
constexpr u32 no_offset = ~0u;

// All lanes call it, and all get the answer. It is quickest if all bring no_offset.
JP_DEVICE u32 least_in_wave(u32 offset)
{
    if (!ballot(offset != no_offset))
        return no_offset;
    wave_inclusive_scan(offset, [](u32 a, u32 b) { return b < a ? b : a; });
    return from_lane(offset, wave_size - 1);
}

template <unsigned Threads> struct block_least {
    u32 of_wave[Threads / wave_size]; // this struct lives in shared memory

    // All threads call it, and all get the answer. Two barriers.
    JP_DEVICE u32 of(u32 offset)
    {
        offset = least_in_wave(offset);
        if (lane_id() == 0)
            of_wave[wave_id()] = offset;
        block_barrier();
        JP_UNROLL
        for (u32 other : of_wave)
            offset = other < offset ? other : offset;
        block_barrier();
        return uniform(offset);
    }
};
}
