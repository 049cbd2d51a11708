// From the totals of a block's waves to what lies before each wave.
#pragma once

#include "../thread/in_registers.h"
#include "../wave/scan.h"

namespace jp
{
template <class T, unsigned Threads> struct block_scan {
    static constexpr unsigned waves = waves_in<Threads>;
    static_assert(waves <= wave_size);

    T before[waves + 1]; // this struct lives in shared memory

    // All threads call it, with their wave's total in its last lane; those of the first `real_waves` are
    // real. In the first wave, lane i gets the total through wave i. One barrier.
    template <class Op> JP_DEVICE T through_waves(const T &wave_total, unsigned real_waves, const Op &op)
    {
        unsigned lane = lane_id();
        if (lane == lanes_in_wave<Threads>() - 1)
            before[wave_id() + 1] = wave_total;
        block_barrier();
        T through{};
        if (wave_id() == 0) {
            through = before[lane < waves ? lane + 1 : 1];
            wave_inclusive_scan<waves>(through, op, lane < real_waves);
        }
        return through;
    }

    // All threads call it next. The first wave brings those totals, which it may have put a prefix before,
    // and that prefix. Gives what lies before this wave. One barrier.
    JP_DEVICE T before_wave(const T &through, const T &prefix)
    {
        if (wave_id() == 0) {
            wave_barrier();
            if (lane_id() < waves)
                before[lane_id() + 1] = through;
            if (lane_id() == 0)
                before[0] = JP_LOADED(prefix);
        }
        block_barrier();
        return before[wave_id()];
    }

    // The sum of the counts of all earlier threads.
    JP_DEVICE T exclusive_sum(T count)
    {
        auto add = [](T a, T b) { return a + b; };
        T through = wave_inclusive_sum(count);
        return before_wave(through_waves(through, waves, add), 0) + through - count;
    }
};
}
