// From the totals of a block's waves to what lies before each wave.
#pragma once

#include "../wave/scan.h"

namespace jp
{
template <class T, unsigned Threads> struct block_scan {
    static constexpr unsigned waves = Threads / wave_size;
    static_assert(Threads % wave_size == 0 && waves <= wave_size);

    T before[waves + 1]; // this struct lives in shared memory

    // All threads call it, with their wave's total in its last lane; those of the first `real_waves` are
    // real. The first wave then calls before_block(block's total, prefix), which says whether it set a
    // prefix. Gives what lies before this wave: junk in the first wave if there is no prefix. Two barriers.
    template <class Op, class BeforeBlock>
    JP_DEVICE T before_wave(const T &wave_total, unsigned real_waves, const Op &op, BeforeBlock before_block)
    {
        unsigned lane = lane_id();
        if (lane == wave_size - 1)
            before[wave_id() + 1] = wave_total;
        block_barrier();
        if (wave_id() == 0) {
            T through = before[lane < waves ? lane + 1 : 1], prefix{};
            wave_inclusive_scan<waves>(through, op, lane < real_waves);
            if (before_block(from_lane(through, waves - 1), prefix) && lane < real_waves)
                through = op(prefix, through);
            wave_barrier();
            if (lane < waves)
                before[lane + 1] = through;
            if (lane == 0)
                before[0] = prefix;
        }
        block_barrier();
        return before[wave_id()];
    }

    // The sum of the counts of all earlier threads.
    JP_DEVICE T exclusive_sum(T count)
    {
        auto add = [](T a, T b) { return a + b; };
        T through = count;
        wave_inclusive_scan(through, add);
        return before_wave(through, waves, add, [](T, T &) { return false; }) + through - count;
    }
};
}
