// The least and the greatest of a block's numbers.
#pragma once

#include "../thread/in_registers.h"
#include "../wave/scan.h"

namespace jp
{
template <class Number> struct number_range {
    Number lowest = ~Number(0), highest = 0;

    JP_DEVICE void include(Number low, Number high)
    {
        lowest = low < lowest ? low : lowest;
        highest = high > highest ? high : highest;
    }
    JP_DEVICE Number span() const { return highest - lowest; }
    // The bits to drop from the span so that `kept` are left.
    JP_DEVICE unsigned excess_bits(unsigned kept) const
    {
        unsigned width = 64 - leading_zeros(u64(span()) | 1);
        return width > kept ? width - kept : 0;
    }
};

template <class Number, unsigned Threads> struct block_range {
    struct alignas(2 * sizeof(Number)) bounds {
        Number lowest, highest;
    } of_waves[waves_in<Threads>]; // this struct lives in shared memory

    // All threads call it. One barrier.
    JP_DEVICE number_range<Number> combine(number_range<Number> own)
    {
        bounds through{own.lowest, own.highest};
        wave_inclusive_scan(through, [](bounds a, bounds b) {
            return bounds{a.lowest < b.lowest ? a.lowest : b.lowest,
                          a.highest > b.highest ? a.highest : b.highest};
        });
        if (lane_id() == wave_size - 1)
            assign(of_waves[wave_id()], through);
        block_barrier();
        number_range<Number> all;
        JP_UNROLL
        for (const bounds &wave : of_waves)
            all.include(wave.lowest, wave.highest);
        return {same_in_wave(all.lowest), same_in_wave(all.highest)};
    }

private:
    JP_DEVICE static Number same_in_wave(Number number)
    {
        return shuffle(number, [](u32 word) { return uniform(word); });
    }
};
}
