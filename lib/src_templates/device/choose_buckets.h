// Chooses a segment's buckets from a random sample of its keys.
#pragma once

#include "../block/striped.h"
#include "../thread/sampling.h"
#include "buckets.h"

namespace jp
{
template <class Call> class bucket_chooser
{
    using number = typename key_numbers<Call>::number;
    static constexpr unsigned threads = Call::threads, per_bucket = Call::samples_per_bucket;

    number samples[JP_MOST_BUCKETS * per_bucket]; // this class lives in shared memory
    u32 shares[segment_buckets<Call>::most_cells], hits[2][JP_MOST_BUCKETS], is_uneven[2], first_tile, table;
    block_scan<u32, threads> scan;
    block_range<number, threads> ranges;

public:
    // All threads call it, with a segment's begin and size.
    JP_DEVICE void choose(const Call &call, const jp_choose_buckets_args &args, jp_sampled_segment &listed,
                          segment_buckets<Call> segment)
    {
        segment.buckets = JP_FEWEST_BUCKETS;
        while (segment.buckets < JP_MOST_BUCKETS && u64(segment.buckets) * args.bucket_size < segment.size)
            segment.buckets *= 2;
        unsigned count = segment.samples();
        if (thread_in_block() == 0)
            reserve(args.level, segment);
        for (unsigned i = thread_in_block(); i < segment.most_cells; i += threads)
            shares[i] = hits[i % 2][i / 2 % JP_MOST_BUCKETS] = 0;
        bool is_narrow = segment.divide_evenly(take_samples(call, args, segment, count));
        segment.table = table;

        segment.map = JP_EVENLY;
        if (!is_narrow &&
            !is_even(count, JP_EVENLY, [&](number sample) { return segment.even_bucket(segment.position(sample)); })) {
            segment.map = JP_BY_CURVE;
            fit_curve(segment, count);
            if (!is_even(count, JP_BY_CURVE, [&](number sample) { return segment.curved_bucket(segment.position(sample), shares); })) {
                segment.map = JP_BY_SPLITTERS;
                sort_samples(count);
                write_splitters(segment);
            }
        }

        if (thread_in_block() == 0)
            listed = segment;
        jp_bucket_tile *tiles = args.level.tiles;
        JP_ROLLED
        for (unsigned i = thread_in_block(); i < (args.level.depth ? segment.tiles() : 1); i += threads)
            tiles[first_tile + i] = {segment, i};
    }

private:
    JP_DEVICE void reserve(const jp_level &level, const segment_buckets<Call> &segment)
    {
        unsigned words = (JP_FIRST_TILE_ROW + segment.tiles()) * segment.buckets;
        is_uneven[0] = is_uneven[1] = first_tile = table = 0;
        if (level.depth == 0) {
            *global<jp_list_lengths>(level.lengths) = {{{1, segment.tiles(), words}}};
        } else {
            first_tile = device_add(&lengths_at(level).tiles, segment.tiles());
            table = device_add(&lengths_at(level).words, words);
        }
    }

    // One from each of `count` even ranges, which is a power of two. One barrier.
    JP_DEVICE number_range<number> take_samples(const Call &call, const jp_choose_buckets_args &args,
                                                const jp_sampled_segment &segment, unsigned count)
    {
        constexpr unsigned batch = threads == 1 ? 1 : 8; // reads in flight
        key_numbers<Call> number_of{call, number(args.mask)};
        unsigned bits = trailing_zeros(count);
        number_range<number> own;
        radix_sort<Call>::with(carried_columns<Call>(call).keys, args.keys, [&](const auto &keys) {
            JP_ROLLED
            for (unsigned first = thread_in_block(); first < count; first += batch * threads) {
                number taken[batch];
                JP_UNROLL
                for (unsigned i = 0; i < batch; i++) {
                    unsigned sample = (first + i * threads) & (count - 1);
                    u32 fraction = sample << (32 - bits) | scrambled(segment.begin + sample, args.seed) >> bits;
                    taken[i] = number_of(load(keys, segment.begin + (u64(fraction) * segment.size >> 32)));
                }
                JP_UNROLL
                for (unsigned i = 0; i < batch; i++) {
                    own.include(taken[i], taken[i]);
                    if (first + i * threads < count)
                        samples[first + i * threads] = taken[i];
                }
            }
        });
        return ranges.combine(own);
    }

    // Whether no bucket gets over twice its share of the samples. Two barriers.
    template <class BucketOf> JP_DEVICE bool is_even(unsigned count, jp_bucket_map map, BucketOf bucket_of)
    {
        each_in_batches<threads, u32>(
            count, [&](u64 i) { return bucket_of(samples[i]); },
            [&](u64, unsigned bucket) { shared_add(&hits[map][bucket], 1); });
        block_barrier();
        for (unsigned bucket = thread_in_block(); bucket < JP_MOST_BUCKETS; bucket += threads)
            if (hits[map][bucket] > 2 * per_bucket)
                shared_max(&is_uneven[map], 1);
        block_barrier();
        return !uniform(is_uneven[map]);
    }

    // Ends with a barrier.
    JP_DEVICE void fit_curve(const segment_buckets<Call> &segment, unsigned count)
    {
        each_in_batches<threads, u32>(
            count, [&](u64 i) { return segment.cell(segment.position(samples[i])); },
            [&](u64, unsigned cell) { shared_add(&shares[cell], 1); });
        block_barrier();
        per_digit<u32, threads, radix_bits + segment_buckets<Call>::cell_bits> cells;
        cells.each([&](unsigned i, unsigned cell) { cells.values[i] = shares[cell]; });
        auto before = cells.exclusive_sum(scan);
        cells.each([&](unsigned i, unsigned cell) {
            shares[cell] = segment.share(before.values[i], before.values[i] + cells.values[i]);
            if (cell < segment.buckets << segment.cell_bits)
                segment.curve()[cell] = before.values[i];
        });
        block_barrier();
    }

    // A bitonic network. Ends with a barrier.
    JP_DEVICE void sort_samples(unsigned count)
    {
        JP_ROLLED
        for (unsigned run = 1; run < count; run *= 2) {
            JP_ROLLED
            for (unsigned step = run; step; step /= 2) {
                struct pair {
                    number low, high;
                };
                auto low_of = [&](unsigned i) { return 2 * i - (i & (step - 1)); };
                unsigned flip = step == run ? 2 * run - 1 : step;
                each_in_batches<threads, pair>(
                    count / 2, [&](unsigned i) { return pair{samples[low_of(i)], samples[low_of(i) ^ flip]}; },
                    [&](unsigned i, pair met) {
                        if (met.high < met.low) {
                            samples[low_of(i)] = met.high;
                            samples[low_of(i) ^ flip] = met.low;
                        }
                    });
                block_barrier();
            }
        }
    }

    // A number that would be two splitters gets a bucket of its own, which needs no more sorting.
    JP_DEVICE void write_splitters(const segment_buckets<Call> &segment) const
    {
        JP_ROLLED
        for (unsigned i = 1 + thread_in_block(); i < segment.buckets; i += threads) {
            number own = samples[i * per_bucket];
            segment.splitters()[i] = own + (i > 1 && own == samples[(i - 1) * per_bucket] && own < ~number(0));
        }
    }
};

template <class Call> JP_DEVICE void choose_buckets(const Call &call, grid grid, jp_choose_buckets_args args)
{
    if constexpr (Call::scatter_items > 0) {
        jp_sampled_segment *segments = args.level.segments;
        bool is_first = args.level.depth == 0;
        each_job(grid.block, grid.blocks, is_first ? 1 : lengths_at(args.level).segments, [&](unsigned i) {
            jp_sampled_segment segment{};
            segment.begin = is_first ? 0 : uniform(segments[i].begin);
            segment.size = is_first ? args.n : uniform(segments[i].size);
            shared<bucket_chooser<Call>>().choose(call, args, segments[i], {segment, args.level});
        });
    }
}
}
