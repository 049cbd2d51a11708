// Where a number lies in a segment's range, and from that its bucket, evenly or by a curve.
#pragma once

#include "buckets.h"

namespace jp
{
constexpr unsigned cell_bits = 2; // a curve has two to that many cells for each bucket
constexpr unsigned most_cells = JP_MOST_BUCKETS << cell_bits;

template <class Call> class number_line
{
    using number = typename sample_order<Call>::sample;
    static constexpr unsigned fraction_bits = cell_bits + 16;
    static constexpr number most = ~number(0);

    const segment_buckets<Call> &segment;
    // NVIDIA's units that multiply are idle here, and those that shift are not.
    const u32 stretch = rematerialized(1u << segment.shift % 32);

public:
    JP_DEVICE number_line(const segment_buckets<Call> &segment) : segment(segment) {}

    // Lays the buckets over the range of the samples. True if each of those then has one for its number
    // alone.
    JP_DEVICE static bool spread(segment_buckets<Call> &segment, number_range<number> range)
    {
        // The outer buckets also take whatever the sample missed.
        bool is_narrow = range.span() < segment.buckets - 2u;
        if (is_narrow)
            range = {range.lowest - (range.lowest > 0), range.highest + (range.highest < most)};
        segment.lowest = range.lowest;
        segment.highest = range.highest;
        segment.shift = 8 * sizeof(number) - range.excess_bits(0);

        number_line line(segment);
        constexpr float unit = 0x1p32f * (1 << fraction_bits);
        float step = float(line.stretched(range.lowest + 1)), top = float(line.stretched(range.highest));
        // A little less than exact makes up for the rounding.
        segment.scale =
            u32(line.is_exact() ? unit / step
                                : segment.buckets * unit * (1 - 0x1p-20f) / (top + (step > 1 ? step : 1)));
        return is_narrow;
    }

    // In even buckets, with `fraction_bits`.
    JP_DEVICE u32 position(number of) const
    {
        of = of > number(segment.highest) ? number(segment.highest) : of;
        of = of < number(segment.lowest) ? number(segment.lowest) : of;
        return rematerialized(u32(u64(stretched(of)) * segment.scale >> 32));
    }

    JP_DEVICE static unsigned even_bucket(u32 position) { return position >> fraction_bits; }
    JP_DEVICE static unsigned cell(u32 position) { return position >> 16; }

    // A cell's stretch of the curve, from the samples before it and through it: its slope, below the height
    // at which it would cross position 0. The last sample is left out, so that the curve ends in the last
    // bucket.
    JP_DEVICE u32 share(unsigned cell, unsigned before, unsigned through) const
    {
        unsigned last = segment.samples() - 1, start = before < last ? before : last;
        unsigned slope = (through < last ? through : last) - start;
        return (start - cell * slope) << 16 | slope;
    }

    JP_DEVICE static unsigned curved_bucket(u32 position, const u32 *shares)
    {
        u32 share = shares[cell(position)];
        return (share + position * u16(share)) / (Call::samples_per_bucket << 16);
    }

    JP_DEVICE bool holds_one_number(unsigned bucket) const
    {
        const number *splitters = segment.splitters();
        if (segment.map == JP_BY_SPLITTERS)
            return (bucket ? splitters[bucket] : 0) ==
                   (bucket + 1 < segment.buckets ? splitters[bucket + 1] - 1 : most);
        number own = segment.lowest + bucket;
        return segment.map == JP_EVENLY && is_exact() && (bucket > 0 || own == 0) &&
               (own < segment.highest || own == most);
    }

private:
    JP_DEVICE bool is_exact() const { return segment.highest - segment.lowest < segment.buckets; }

    // The distance from the lowest, in a word of which the highest fills at least half.
    JP_DEVICE u32 stretched(number of) const
    {
        if constexpr (sizeof(number) == sizeof(u32))
            return (of - number(segment.lowest)) * stretch;
        else
            return (of - number(segment.lowest)) << segment.shift >> 32;
    }
};
}
