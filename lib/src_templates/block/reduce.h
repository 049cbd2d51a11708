// From the totals of a block's waves to the block's.
#pragma once

#include "../wave/scan.h"

namespace jp
{
template <class T, unsigned Threads> struct block_reduce {
    static constexpr unsigned waves = waves_in<Threads>;
    static_assert(waves <= wave_size);

    T totals[waves]; // this struct lives in shared memory

    // All threads call it, with their wave's total in the lane `holder`; those of the first `real_waves` are
    // real. Gives true in the one thread whose `total` becomes the block's. One barrier.
    template <class Op>
    JP_DEVICE bool combine(T &total, unsigned real_waves, const Op &op, unsigned holder = wave_size - 1)
    {
        if (lane_id() == holder)
            totals[wave_id()] = total;
        block_barrier();
        if (wave_id() > 0)
            return false;
        total = totals[lane_id() % waves];
        wave_inclusive_scan<waves>(total, op, lane_id() < real_waves);
        return lane_id() + 1 == real_waves;
    }
};
}
