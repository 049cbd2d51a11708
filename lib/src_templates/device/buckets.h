// What the kernels of the sample sort share: keys as numbers, and a segment's buckets and table.
#pragma once

#include "../block/range.h"
#include "../block/striped.h"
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

template <class Call> struct segment_buckets : jp_sampled_segment {
    using number = typename key_numbers<Call>::number;
    static constexpr unsigned tile_items = Call::threads * Call::scatter_items;

    static constexpr unsigned cell_bits = 2, most_cells = JP_MOST_BUCKETS << cell_bits;
    static constexpr unsigned fraction_bits = cell_bits + 16;

    u32 *words;

    JP_DEVICE segment_buckets(const jp_sampled_segment &segment, const jp_level &level)
        : jp_sampled_segment(segment), words(global<u32>(level.words))
    {
    }

    JP_DEVICE unsigned tiles() const { return (size - 1) / tile_items + 1; }
    JP_DEVICE unsigned samples() const { return buckets * Call::samples_per_bucket; }
    JP_DEVICE u32 *row(unsigned index) const { return words + table + index * buckets; }
    // The samples before each cell.
    JP_DEVICE u16 *curve() const { return (u16 *)row(0); }
    // Splitter b is the least number of bucket b.
    JP_DEVICE number *splitters() const { return (number *)row(0); }

    // True if each sample then has a bucket for its number alone.
    JP_DEVICE bool divide_evenly(number_range<number> range)
    {
        // The outer buckets also take whatever the sample missed.
        bool is_narrow = range.span() < buckets - 2u;
        if (is_narrow)
            range = {range.lowest - (range.lowest > 0), range.highest + (range.highest < ~number(0))};
        lowest = range.lowest;
        highest = range.highest;
        shift = 8 * sizeof(number) - range.excess_bits(0);
        // What one step of the numbers adds to `stretched`. A little less than exact makes up for the rounding.
        float step = float(u32(number(1) << shift >> (8 * sizeof(number) - 32))), unit = 0x1p32f * (1 << fraction_bits);
        scale = u32(gives_each_number_a_bucket()
                        ? unit / step
                        : buckets * unit * (1 - 0x1p-20f) / (float(stretched(range.highest)) + (step > 1 ? step : 1)));
        return is_narrow;
    }

    // In even buckets, with `fraction_bits`.
    JP_DEVICE u32 position(number of) const
    {
        of = of < number(lowest) ? number(lowest) : of;
        of = of > number(highest) ? number(highest) : of;
        return rematerialized(u32(u64(stretched(of)) * scale >> 32));
    }

    JP_DEVICE static unsigned even_bucket(u32 position) { return position >> fraction_bits; }
    JP_DEVICE static unsigned cell(u32 position) { return position >> 16; }

    // For each cell, `shares` has the samples before it above its own.
    JP_DEVICE static unsigned curved_bucket(u32 position, const u32 *shares)
    {
        u32 share = shares[cell(position)];
        return ((share & ~0xffff) + u32(u16(position)) * u16(share)) / (Call::samples_per_bucket << 16);
    }

    // A cell past the last sample must still be in the last bucket.
    JP_DEVICE u32 share(unsigned before, unsigned through) const
    {
        unsigned last = samples() - 1;
        return (before < last ? before : last) << 16 | (through - before);
    }

    JP_DEVICE bool gives_each_number_a_bucket() const { return highest - lowest < buckets; }

    JP_DEVICE bool holds_one_number(unsigned bucket) const
    {
        constexpr number most = ~number(0);
        if (map == JP_BY_SPLITTERS)
            return (bucket ? splitters()[bucket] : 0) ==
                   (bucket + 1 < buckets ? splitters()[bucket + 1] - 1 : most);
        number own = lowest + bucket;
        return map == JP_EVENLY && gives_each_number_a_bucket() && (bucket > 0 || own == 0) && (own < highest || own == most);
    }

private:
    // The distance from the lowest, in a word that the highest fills over half of.
    JP_DEVICE u32 stretched(number of) const { return u32((of - number(lowest)) << shift >> (8 * sizeof(number) - 32)); }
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
        const jp_bucket_tile *tile = global<jp_bucket_tile>(level.tiles) + (level.depth ? i : 0);
        return {{tile->segment, level}, level.depth ? tile->index : i};
    }
};

// This thread's items of the `count` from `begin`, as each_row has them. Unused places repeat the first.
template <unsigned Step, class View, class T, unsigned Items>
JP_DEVICE void load_rows(const View &view, u64 begin, unsigned first, unsigned count, T (&held)[Items])
{
    T filler = load_widely(view, begin);
    JP_UNROLL
    for (T &item : held)
        assign(item, filler);
    each_row<Items, Step>(first, count, [&](unsigned i, u64 offset, bool is_real) {
        if (is_real)
            held[i] = load_widely(view, begin + offset);
    });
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
