// What the kernels of the sample sort share: a segment's buckets, its table and its tiles.
#pragma once

#include "../block/range.h"
#include "../block/striped.h"
#include "by_index.h"
#include "sample_sort_interface.h"

namespace jp
{
// How keys are ordered. It is made from the call and the level's mask. It turns a key into a `sample`, and
// has `less` for two of those. Where they are unsigned numbers, `by_numbers` is true. With
// `calls_operators`, it must see only real keys. With `of_floats`, the keys are floats in their own order.
template <class Call> struct sample_order;

template <class Call> using carried_key = item_of<decltype(carried_columns<Call>::keys)>;
template <class Call> using carried_value = item_of<decltype(carried_columns<Call>::values)>;
template <class Call> constexpr bool carries_values = present<decltype(carried_columns<Call>::values)>;

// Whether ties are alike unless the count finds twins. That pays for short keys, where it adds little code.
template <class Call>
constexpr bool looks_for_twins = Call::hopes &&sample_order<Call>::of_floats &&
                                 sizeof(carried_key<Call>) == sizeof(f32) && !carries_values<Call>;

template <class Call> struct segment_buckets : jp_sampled_segment {
    using sample = typename sample_order<Call>::sample;
    static constexpr unsigned tile_items = Call::threads * Call::scatter_items;

    u32 *words;

    JP_DEVICE segment_buckets(const jp_sampled_segment &segment, const jp_level &level)
        : jp_sampled_segment(segment), words(global<u32>(level.words))
    {
    }

    JP_DEVICE unsigned tiles() const { return (size - 1) / tile_items + 1; }
    JP_DEVICE unsigned samples() const { return buckets * Call::samples_per_bucket; }
    // The samples before each cell.
    JP_DEVICE u16 *curve() const { return (u16 *)(words + table); }
    // Bucket b starts at splitter b.
    JP_DEVICE sample *splitters() const { return (sample *)(words + table); }
    JP_DEVICE u32 *sizes() const { return words + table + Call::map_rows * buckets; }
    JP_DEVICE u32 *tile_row(unsigned tile) const { return sizes() + (1 + tile) * buckets; }
};

JP_DEVICE auto &lengths_at(const jp_level &level, unsigned deeper = 0)
{
    return global<jp_list_lengths>(level.lengths)->levels[level.depth + deeper];
}

// The host made the first level's batches for the capacity.
template <class Call> JP_DEVICE void cut_batches(jp_level &level)
{
    if constexpr (is_counted<Call>)
        if (level.depth == 0)
            level.batch_tiles = (lengths_at(level).tiles + Call::counting_blocks - 1) / Call::counting_blocks;
}

template <class Call> struct segment_tile {
    segment_buckets<Call> segment;
    unsigned index;

    // The level's i-th.
    JP_DEVICE static segment_tile at(const jp_level &level, unsigned i)
    {
        const jp_bucket_tile *tile = read_only<jp_bucket_tile>(level.tiles) + (level.depth ? i : 0);
        return {{tile->segment, level}, level.depth ? tile->index : i};
    }
};

// What a tile's unused places hold. For the first item, all other loads wait.
enum class filler { zeros, first_item, last_item };

// This thread's items of the `count` from `begin`, as each_row has them.
template <unsigned Step, filler Filler, class View, class T, unsigned Items>
JP_DEVICE void load_rows(const View &view, u64 begin, unsigned first, unsigned count, T (&held)[Items])
{
    if constexpr (Filler != filler::last_item) {
        T unused{};
        if constexpr (Filler == filler::first_item)
            assign(unused, load_widely(view, begin));
        JP_UNROLL
        for (T &item : held)
            assign(item, unused);
    }
    each_row<Items, Step>(first, count, [&](unsigned i, u64 offset, bool is_real) {
        if constexpr (Filler == filler::last_item)
            held[i] = load_widely(view, begin + (u32(offset) < count - 1 ? u32(offset) : count - 1));
        else if (is_real)
            held[i] = load_widely(view, begin + offset);
    });
}

// For keys that go to the order.
template <class Call>
constexpr filler harmless_filler = sample_order<Call>::calls_operators ? filler::last_item : filler::zeros;

// A block's share of `count` jobs, for a range-based loop, with a barrier between two. A function that took a
// lambda would have AMD's compiler optimize the whole job twice more.
struct jobs {
    unsigned next, step, count;

    JP_DEVICE jobs begin() const { return *this; }
    JP_DEVICE unsigned end() const { return count; }
    JP_DEVICE bool operator!=(unsigned last) const { return next < last; }
    JP_DEVICE unsigned operator*() const { return next; }
    JP_DEVICE void operator++()
    {
        if ((next += step) < count)
            block_barrier();
    }
};
}
