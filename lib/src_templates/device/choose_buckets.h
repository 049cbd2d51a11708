// Chooses a segment's buckets from a random sample of its keys.
#pragma once

#include "../thread/sampling.h"
#include "buckets.h"

namespace jp
{
template <class Call> class bucket_chooser
{
    using number = typename key_numbers<Call>::number;
    static constexpr unsigned threads = Call::threads, per_bucket = Call::samples_per_bucket;

    number samples[JP_MOST_BUCKETS * per_bucket]; // this class lives in shared memory
    u32 hits[JP_MOST_BUCKETS], is_uneven, first_tile, table;
    block_range<number, threads> ranges;

public:
    // All threads call it, with a segment's begin and size.
    JP_DEVICE void choose(const Call &call, const jp_choose_buckets_args &args, jp_segment &listed,
                          segment_buckets<Call> segment)
    {
        segment.buckets = JP_FEWEST_BUCKETS;
        while (segment.buckets < JP_MOST_BUCKETS && u64(segment.buckets) * args.bucket_size < segment.size)
            segment.buckets *= 2;
        unsigned count = segment.buckets * per_bucket;
        if (thread_in_block() == 0)
            reserve(args.level, segment);
        for (unsigned i = thread_in_block(); i < segment.buckets; i += threads)
            hits[i] = 0;
        segment.divide_evenly(take_samples(call, args, segment, count));
        segment.table = table;

        JP_ROLLED
        for (unsigned i = thread_in_block(); i < count; i += threads)
            if (shared_add(&hits[segment.even_bucket(samples[i])], 1) == 2 * per_bucket)
                shared_max(&is_uneven, 1);
        block_barrier();
        if (uniform(is_uneven) && !segment.gives_each_number_a_bucket()) {
            segment.scale = 0;
            sort_samples(count);
            write_splitters(segment);
        }

        if (thread_in_block() == 0)
            listed = segment;
        jp_segment_tile *tiles = args.level.tiles;
        JP_ROLLED
        for (unsigned i = thread_in_block(); i < segment.tiles(); i += threads)
            tiles[first_tile + i] = {segment, i};
    }

private:
    JP_DEVICE void reserve(const jp_level &level, const segment_buckets<Call> &segment)
    {
        unsigned words = (JP_FIRST_TILE_ROW + segment.tiles()) * segment.buckets;
        is_uneven = first_tile = table = 0;
        if (level.depth == 0) {
            *global<jp_list_lengths>(level.lengths) = {{{1, segment.tiles(), words}}};
        } else {
            first_tile = device_add(&lengths_at(level).tiles, segment.tiles());
            table = device_add(&lengths_at(level).words, words);
        }
    }

    // One from each of `count` even ranges, which is a power of two. One barrier.
    JP_DEVICE number_range<number> take_samples(const Call &call, const jp_choose_buckets_args &args,
                                                const jp_segment &segment, unsigned count)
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

    // A bitonic network. Ends with a barrier.
    JP_DEVICE void sort_samples(unsigned count)
    {
        JP_ROLLED
        for (unsigned run = 1; run < count; run *= 2) {
            JP_ROLLED
            for (unsigned step = run; step; step /= 2) {
                JP_ROLLED
                for (unsigned pair = thread_in_block(); pair < count / 2; pair += threads) {
                    unsigned low = 2 * pair - (pair & (step - 1)), high = low ^ (step == run ? 2 * run - 1 : step);
                    number a = samples[low], b = samples[high];
                    samples[low] = a < b ? a : b;
                    samples[high] = a < b ? b : a;
                }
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
        jp_segment *segments = args.level.segments;
        bool is_first = args.level.depth == 0;
        each_job(grid.block, grid.blocks, is_first ? 1 : lengths_at(args.level).segments, [&](unsigned i) {
            jp_segment segment{};
            segment.begin = is_first ? 0 : uniform(segments[i].begin);
            segment.size = is_first ? args.n : uniform(segments[i].size);
            shared<bucket_chooser<Call>>().choose(call, args, segments[i], {segment, args.level});
        });
    }
}
}
