// Samples that are the same on every run, and what they say of a rank.
#pragma once

#include "../platform/platform.h"

namespace jp
{
JP_DEVICE u32 scrambled(u64 number, u32 seed)
{
    u32 bits = u32(number) + (u32(number >> 32) + seed) * 0x9e3779b9;
    bits = (bits ^ bits >> 16) * 0x85ebca6b;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35;
    return bits ^ bits >> 16;
}

// One position from each of 2^shift even ranges of `count` items, of which there are at least as many.
JP_DEVICE u64 sample_position(unsigned sample, unsigned shift, u64 count)
{
    unsigned spare = count & ((1 << shift) - 1), extra = sample * spare >> shift;
    u64 length = (count >> shift) + (((sample + 1) * spare >> shift) - extra);
    return sample * (count >> shift) + extra + ((scrambled(sample, shift) >> 10) * length >> 22);
}

// The ranks in a sample between which an item of the whole most likely falls. They may lie outside the
// sample.
struct sample_window {
    int low, high;

    JP_DEVICE sample_window(u64 rank, u64 count, unsigned samples, unsigned deviations)
    {
        unsigned middle = unsigned(float(rank) / float(count) * float(samples - 1)), margin = 0;
        unsigned variance = (middle + 1) * (samples - middle) / samples;
        for (unsigned bit = 1 << 9; bit; bit /= 2)
            if ((margin + bit) * (margin + bit) <= deviations * deviations * variance)
                margin += bit;
        low = int(middle - margin - deviations);
        high = int(middle + margin + deviations);
    }
};
}
