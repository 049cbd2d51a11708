// Finds each item's bucket, and where each tile's items of a bucket start in it.
//
// A block counts a batch of tiles. The row of a batch's first tile gets the batch's counts, which the scan
// turns into the counts before it. The row of a later tile gets the counts before it in the batch.
#pragma once

#include "bucket_map.h"

namespace jp
{
template <class Call> class bucket_counter
{
    using segment_type = segment_buckets<Call>;
    static constexpr unsigned threads = Call::threads;

    bucket_map<Call> map;            // this class lives in shared memory
    u32 counts[JP_MOST_BUCKETS + 1]; // the last is for unused places, which spares them a branch

public:
    // All threads call it.
    JP_DEVICE void count(const Call &call, const jp_count_buckets_args &args, const segment_type &segment,
                         unsigned first_tile)
    {
        sample_order<Call> order(call, args.level.mask);
        map.load(order, segment);
        JP_ROLLED
        for (unsigned bucket = thread_in_block(); bucket < segment.buckets; bucket += threads)
            counts[bucket] = 0;
        unsigned end = first_tile + items_in_span(segment.tiles(), first_tile, args.level.batch_tiles);
        bool saw_twin = false;
        JP_ROLLED
        for (unsigned tile = first_tile; tile < end; tile++) {
            block_barrier();
            unsigned offset = tile * segment_type::tile_items;
            saw_twin |= map.each_bucket(call, order, segment, args.keys, segment.begin + offset,
                                        items_in_span(segment.size, offset, segment_type::tile_items),
                                        [&](unsigned, unsigned bucket) { shared_add(&counts[bucket], 1); });
            block_barrier();
            u32 *row = segment.tile_row(tile + 1 < end ? tile + 1 : first_tile);
            JP_ROLLED
            for (unsigned bucket = thread_in_block(); bucket < segment.buckets; bucket += threads)
                row[bucket] = counts[bucket];
        }
        if constexpr (looks_for_twins<Call>)
            if (args.level.depth == 0 && ballot(saw_twin) && lane_id() == 0)
                device_store(&global<jp_list_lengths>(args.level.lengths)->has_twins, 1u);
    }
};

template <class Call> JP_DEVICE void count_buckets(const Call &call, grid grid, jp_count_buckets_args args)
{
    if constexpr (Call::scatter_items > 0) {
        cut_batches<Call>(args.level);
        unsigned batch = args.level.batch_tiles;
        for (unsigned i :
             jobs{u32(grid.block) * batch, u32(grid.blocks) * batch, lengths_at(args.level).tiles}) {
            auto first = segment_tile<Call>::at(args.level, i);
            shared<bucket_counter<Call>>().count(call, args, first.segment, first.index);
        }
    }
}

// Threads take a bucket each. Where there are more, several share its batches.
template <class Call>
JP_DEVICE void scan_slice(const segment_buckets<Call> &segment, unsigned batch_tiles, unsigned first_bucket,
                          unsigned width)
{
    constexpr unsigned threads = Call::threads, in_flight = unrolls_freely ? 8 : 2;
    struct storage {
        u32 sums[threads];
    };
    u32 *sums = shared<storage>().sums;
    unsigned bits = trailing_zeros(width), share_bits = 63 - leading_zeros(threads >> bits | 1);
    unsigned share = thread_in_block() >> bits, step = batch_tiles * segment.buckets;
    unsigned words = segment.tiles() * segment.buckets, share_words = step;
    JP_ROLLED
    while (share_words << share_bits < words)
        share_words += step;
    unsigned begin = share * share_words, end = begin + items_in_span(words, begin, share_words);
    JP_ROLLED
    for (unsigned first = 0; first < width; first += threads) {
        unsigned own = first + (thread_in_block() & (width - 1));
        if (own >= width)
            break; // only where no bucket is shared, so no barrier follows
        u32 *column = segment.tile_row(0) + first_bucket + own, sum = 0;
        JP_ROLLED
        for (unsigned sweep = share_bits ? 0 : 1; sweep < 2; sweep++) {
            JP_ROLLED
            for (unsigned at = begin; at < end; at += in_flight * step) {
                u32 counts[in_flight];
                JP_UNROLL
                for (unsigned i = 0; i < in_flight; i++)
                    counts[i] = at + i * step < end ? column[at + i * step] : 0;
                JP_UNROLL
                for (unsigned i = 0; i < in_flight; i++) {
                    if (sweep && at + i * step < end)
                        column[at + i * step] = sum;
                    sum += counts[i];
                }
            }
            if (sweep == 0) {
                sums[thread_in_block()] = sum;
                block_barrier();
                sum = 0;
                JP_ROLLED
                for (unsigned i = own; i < thread_in_block(); i += width)
                    sum += sums[i];
            }
        }
        if (share + 1 == 1u << share_bits)
            segment.sizes()[first_bucket + own] = sum;
    }
}

template <class Call> JP_DEVICE void scan_buckets(const Call &, grid grid, jp_scan_buckets_args args)
{
    if constexpr (Call::scatter_items > 0) {
        cut_batches<Call>(args.level);
        const jp_sampled_segment *segments = args.level.segments;
        for (unsigned i :
             jobs{u32(grid.block), u32(grid.blocks), lengths_at(args.level).segments << args.slice_bits}) {
            segment_buckets<Call> segment(segments[i >> args.slice_bits], args.level);
            unsigned width = segment.buckets >> args.slice_bits;
            unsigned slice = i & ((1 << args.slice_bits) - 1);
            // The host chose the slices for the capacity's buckets, so there may be too many.
            if constexpr (is_counted<Call>) {
                constexpr unsigned narrowest = 4;
                width = width > narrowest ? width : narrowest;
                if (slice * width >= segment.buckets)
                    continue;
            }
            scan_slice(segment, args.level.batch_tiles, slice * width, width);
        }
    }
}
}
