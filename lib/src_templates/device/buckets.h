// What the kernels of the sample sort share: keys as numbers, and a segment's buckets and table.
#pragma once

#include "../block/range.h"
#include "onesweep.h"
#include "sample_sort_interface.h"

namespace jp
{
template <class Call> struct key_numbers {
    using number = typename radix_order<Call>::window;

    const Call &call;
    number mask;

    JP_DEVICE number operator()(const typename radix_sort<Call>::key &key) const
    {
        return radix_order<Call>{call}.from(key, 0) & mask;
    }
};

template <class Call> struct segment_buckets : jp_segment {
    using number = typename key_numbers<Call>::number;
    static constexpr unsigned tile_items = Call::threads * Call::scatter_items;
    static constexpr u32 unit_scale = 1u << 31; // gives each number a bucket of its own

    u32 *words;

    JP_DEVICE segment_buckets(const jp_segment &segment, const jp_level &level)
        : jp_segment(segment), words(global<u32>(level.words))
    {
    }

    JP_DEVICE unsigned tiles() const { return (size - 1) / tile_items + 1; }
    JP_DEVICE u32 *row(unsigned index) const { return words + table + index * buckets; }
    // Splitter b is the least number of bucket b.
    JP_DEVICE number *splitters() const { return (number *)row(0); }

    JP_DEVICE void divide_evenly(number_range<number> range)
    {
        // The outer buckets also take whatever the sample missed, so they should not start with a number.
        if (range.span() < buckets - 3)
            range = {range.lowest - (range.lowest > 0), range.highest + (range.highest < ~number(0))};
        lowest = range.lowest;
        highest = range.highest;
        shift = range.excess_bits(31);
        u32 top = u32(range.span() >> shift);
        // A little less than exact makes up for the rounding.
        scale = top < buckets ? unit_scale : u32(buckets * (0x1p31f - 0x1p11f) / (float(top) + 1));
    }

    JP_DEVICE unsigned even_bucket(number of) const
    {
        of = of < number(lowest) ? number(lowest) : of > number(highest) ? number(highest) : of;
        return unsigned(u64(u32((of - number(lowest)) >> shift)) * scale >> 31);
    }

    JP_DEVICE bool gives_each_number_a_bucket() const { return scale == unit_scale; }

    JP_DEVICE bool holds_one_number(unsigned bucket) const
    {
        constexpr number most = ~number(0);
        if (scale == 0)
            return (bucket ? splitters()[bucket] : 0) ==
                   (bucket + 1 < buckets ? splitters()[bucket + 1] - 1 : most);
        number own = lowest + bucket;
        return gives_each_number_a_bucket() && (bucket > 0 || own == 0) && (own < highest || own == most);
    }
};

JP_DEVICE auto &lengths_at(const jp_level &level)
{
    return global<jp_list_lengths>(level.lengths)->levels[level.depth];
}

// Calls f(i) for this block's share of `count` jobs, with a barrier between two.
template <class F> JP_DEVICE void each_job(unsigned block, unsigned blocks, unsigned count, F f)
{
    JP_ROLLED
    for (unsigned i = block; i < count; i += blocks) {
        if (i != block)
            block_barrier();
        f(i);
    }
}
}
