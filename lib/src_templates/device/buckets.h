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
        return radix_order<Call>{call}.from(key, 0) & (Call::ties_are_alike ? ~number(0) : mask);
    }
};

template <class Call> struct segment_buckets : jp_segment {
    using number = typename key_numbers<Call>::number;
    static constexpr unsigned tile_items = Call::threads * Call::scatter_items;
    static constexpr u32 unit_scale = 1u << 31; // gives each number a bucket of its own

    static constexpr unsigned cell_bits = 2, most_cells = JP_MOST_BUCKETS << cell_bits;

    u32 *words;

    JP_DEVICE segment_buckets(const jp_segment &segment, const jp_level &level)
        : jp_segment(segment), words(global<u32>(level.words))
    {
    }

    JP_DEVICE unsigned tiles() const { return (size - 1) / tile_items + 1; }
    JP_DEVICE u32 *row(unsigned index) const { return words + table + index * buckets; }
    // The samples before each cell.
    JP_DEVICE u16 *curve() const { return (u16 *)row(0); }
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

    JP_DEVICE unsigned even_bucket(number of) const { return unsigned(position(of) >> 31); }
    JP_DEVICE unsigned cell(number of) const { return unsigned(position(of) >> (31 - cell_bits)); }

    // For each cell, `shares` has the samples before it above its own.
    JP_DEVICE unsigned curved_bucket(number of, const u32 *shares) const
    {
        u32 share = shares[cell(of)], within = u16(position(of) >> (15 - cell_bits));
        return ((share & ~0xffff) + within * u16(share)) / (Call::samples_per_bucket << 16);
    }

    // A cell past the last sample must still be in the last bucket.
    JP_DEVICE u32 share(unsigned before, unsigned through) const
    {
        unsigned last = buckets * Call::samples_per_bucket - 1;
        return (before < last ? before : last) << 16 | (through - before);
    }

    JP_DEVICE bool gives_each_number_a_bucket() const { return scale == unit_scale; }

    JP_DEVICE bool holds_one_number(unsigned bucket) const
    {
        constexpr number most = ~number(0);
        if (map == JP_BY_SPLITTERS)
            return (bucket ? splitters()[bucket] : 0) ==
                   (bucket + 1 < buckets ? splitters()[bucket + 1] - 1 : most);
        number own = lowest + bucket;
        return gives_each_number_a_bucket() && (bucket > 0 || own == 0) && (own < highest || own == most);
    }

private:
    // In even buckets, with 31 bits of fraction.
    JP_DEVICE u64 position(number of) const
    {
        of = of < number(lowest) ? number(lowest) : of > number(highest) ? number(highest) : of;
        return u64(u32((of - number(lowest)) >> shift)) * scale;
    }
};

JP_DEVICE auto &lengths_at(const jp_level &level)
{
    return global<jp_list_lengths>(level.lengths)->levels[level.depth];
}

template <class Call> struct segment_tile {
    segment_buckets<Call> segment;
    unsigned index;

    // The level's i-th.
    JP_DEVICE static segment_tile at(const jp_level &level, unsigned i)
    {
        const jp_segment_tile *tile = global<jp_segment_tile>(level.tiles) + (level.depth ? i : 0);
        return {{tile->segment, level}, level.depth ? tile->index : i};
    }
};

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
