// Chooses a segment's buckets from a random sample of its keys.
#pragma once

#include "../block/radix_rank.h"
#include "../thread/sampling.h"
#include "number_line.h"

namespace jp
{
// Tries the maps that need no splitters. All threads call its functions.
template <class Call> class number_fitter
{
    using number = typename sample_order<Call>::sample;
    static constexpr unsigned threads = Call::threads, most_hits = Call::samples_per_bucket * 9 / 4;

    u32 shares[most_cells], hits[2][JP_MOST_BUCKETS], is_uneven[2]; // this class lives in shared memory
    block_scan<u32, threads> scan;
    block_range<number, threads> ranges;

public:
    // Sets the segment's map, if the samples spread well enough by one.
    JP_DEVICE void fit(segment_buckets<Call> &segment, const number *samples)
    {
        number_range<number> range;
        JP_ROLLED
        for (unsigned i = thread_in_block(); i < segment.samples(); i += threads)
            range.include(samples[i], samples[i]);
        JP_ROLLED
        for (unsigned i = thread_in_block(); i < most_cells; i += threads)
            shares[i] = 0;
        JP_ROLLED
        for (unsigned i = thread_in_block(); i < JP_MOST_BUCKETS; i += threads)
            hits[JP_EVENLY][i] = hits[JP_BY_CURVE][i] = 0;
        if (thread_in_block() == 0)
            is_uneven[JP_EVENLY] = is_uneven[JP_BY_CURVE] = 0;
        bool is_narrow = number_line<Call>::spread(segment, ranges.combine(range));

        number_line<Call> line(segment);
        auto count = [&](u32 *counts, auto index_of) {
            each_in_batches<threads, u32>(
                segment.samples(), [&](u64 i) { return index_of(line.position(samples[i])); },
                [&](u64, unsigned index) { shared_add(counts + index, 1); });
            block_barrier();
        };
        count(hits[JP_EVENLY], [&](u32 position) { return line.even_bucket(position); });
        if (is_narrow || is_even(JP_EVENLY)) {
            segment.map = JP_EVENLY;
            return;
        }
        count(shares, [&](u32 position) { return line.cell(position); });
        write_curve(segment);
        count(hits[JP_BY_CURVE], [&](u32 position) { return line.curved_bucket(position, shares); });
        if (is_even(JP_BY_CURVE))
            segment.map = JP_BY_CURVE;
    }

private:
    JP_DEVICE bool is_even(jp_bucket_map map)
    {
        JP_ROLLED
        for (unsigned bucket = thread_in_block(); bucket < JP_MOST_BUCKETS; bucket += threads)
            if (hits[map][bucket] > most_hits)
                shared_max(&is_uneven[map], 1);
        block_barrier();
        return !uniform(is_uneven[map]);
    }

    // From the cells' counts in `shares`.
    JP_DEVICE void write_curve(const segment_buckets<Call> &segment)
    {
        per_digit<u32, threads, radix_bits + cell_bits> cells;
        cells.each([&](unsigned i, unsigned cell) { cells.values[i] = shares[cell]; });
        auto before = cells.exclusive_sum(scan);
        cells.each([&](unsigned i, unsigned cell) {
            shares[cell] =
                number_line<Call>(segment).share(cell, before.values[i], before.values[i] + cells.values[i]);
            if (cell < unsigned(segment.buckets) << cell_bits)
                segment.curve()[cell] = before.values[i];
        });
        block_barrier();
    }
};

template <class Call> class bucket_chooser
{
    using order_type = sample_order<Call>;
    using sample = typename order_type::sample;
    static constexpr unsigned threads = Call::threads;

    sample samples[JP_MOST_BUCKETS * Call::samples_per_bucket]; // this class lives in shared memory
    either<order_type::by_numbers, number_fitter<Call>, bool> fitter;
    u32 first_tile, table;

public:
    // All threads call it, with a segment's begin and size.
    JP_DEVICE void choose(const Call &call, const jp_choose_buckets_args &args, jp_sampled_segment &listed,
                          segment_buckets<Call> segment)
    {
        order_type order(call, args.level.mask);
        segment.buckets = JP_FEWEST_BUCKETS;
        JP_ROLLED
        while (segment.buckets < JP_MOST_BUCKETS && u64(segment.buckets) * args.bucket_size < segment.size)
            segment.buckets *= 2;
        if (thread_in_block() == 0)
            reserve(args.level, segment);
        take_samples(call, args, order, segment);
        block_barrier();
        segment.table = table;
        segment.map = JP_BY_SPLITTERS;
        if constexpr (order_type::by_numbers)
            fitter.fit(segment, samples);
        if (args.declined && thread_in_block() == 0) {
            *global<u32>(args.declined) = segment.map == JP_BY_SPLITTERS;
            if (segment.map == JP_BY_SPLITTERS)
                lengths_at(args.level).segments = lengths_at(args.level).tiles = 0;
        }
        if (segment.map == JP_BY_SPLITTERS && !args.declined) {
            unsigned per_bucket = Call::samples_per_bucket >> args.hurries;
            sort_samples(order, segment.buckets * per_bucket);
            write_splitters(segment, per_bucket);
        }

        if (thread_in_block() == 0)
            assign(listed, (const jp_sampled_segment &)segment);
        jp_bucket_tile *tiles = args.level.tiles;
        JP_ROLLED
        for (unsigned i = thread_in_block(); i < (args.level.depth ? segment.tiles() : 1); i += threads)
            assign(tiles[first_tile + i], {segment, i});
    }

private:
    JP_DEVICE void reserve(const jp_level &level, const segment_buckets<Call> &segment)
    {
        unsigned words = JP_TABLE_ROWS(Call::map_rows, segment.tiles()) * segment.buckets;
        first_tile = table = 0;
        if (level.depth == 0) {
            assign(*global<jp_list_lengths>(level.lengths), {{{1, segment.tiles(), words}}});
        } else {
            first_tile = device_add(&lengths_at(level).tiles, segment.tiles());
            table = device_add(&lengths_at(level).words, words);
        }
    }

    // One from each of as many even ranges. The first half of the samples has every other range.
    JP_DEVICE void take_samples(const Call &call, const jp_choose_buckets_args &args, const order_type &order,
                                const segment_buckets<Call> &segment)
    {
        unsigned bits = trailing_zeros(segment.samples());
        with_address(carried_columns<Call>(call).keys, args.keys, [&](const auto &keys) {
            each_in_batches<threads, sample, (sizeof(sample) > 8 ? 4 : 8)>(
                segment.samples(),
                [&](unsigned i) {
                    u32 range = 2 * i + (i >> (bits - 1));
                    u32 fraction = range << (32 - bits) | scrambled(segment.begin + i, args.seed) >> bits;
                    return order.sample_of(
                        load_widely(keys, segment.begin + (u64(fraction) * segment.size >> 32)));
                },
                [&](unsigned i, const sample &taken) { assign(samples[i], taken); });
        });
    }

    // A bitonic network. Ends with a barrier.
    JP_DEVICE void sort_samples(const order_type &order, unsigned count)
    {
        struct pair {
            sample low, high;
        };
        JP_ROLLED
        for (unsigned run = 1; run < count; run *= 2) {
            JP_ROLLED
            for (unsigned step = run; step; step /= 2) {
                auto low_of = [&](unsigned i) { return 2 * i - (i & (step - 1)); };
                unsigned flip = step == run ? 2 * run - 1 : step;
                each_in_batches<threads, pair, 2>(
                    count / 2,
                    [&](unsigned i) {
                        return pair{JP_LOADED(samples[low_of(i)]), JP_LOADED(samples[low_of(i) ^ flip])};
                    },
                    [&](unsigned i, const pair &met) {
                        if (order.less(met.high, met.low)) {
                            assign(samples[low_of(i)], met.high);
                            assign(samples[low_of(i) ^ flip], met.low);
                        }
                    });
                block_barrier();
            }
        }
    }

    // A key that is two splitters gets a bucket of its own, which needs no more sorting. For a number, that
    // bucket ends at the next number. For other keys bucket_map.h sees to it.
    JP_DEVICE void write_splitters(const segment_buckets<Call> &segment, unsigned per_bucket) const
    {
        JP_ROLLED
        for (unsigned i = 1 + thread_in_block(); i < segment.buckets; i += threads) {
            sample own = JP_LOADED(samples[i * per_bucket]);
            if constexpr (order_type::by_numbers)
                own += i > 1 && own == samples[(i - 1) * per_bucket] && own < ~sample(0);
            assign(segment.splitters()[i], own);
        }
    }
};

// For an input with no items, so that all later kernels are idle.
JP_DEVICE void list_nothing(const jp_choose_buckets_args &args)
{
    if (thread_in_block() > 0)
        return;
    assign(*global<jp_list_lengths>(args.level.lengths), {});
    if (args.declined)
        *global<u32>(args.declined) = 0;
}

template <class Call> JP_DEVICE void choose_buckets(const Call &call, grid grid, jp_choose_buckets_args args)
{
    if constexpr (Call::scatter_items > 0) {
        jp_sampled_segment *segments = args.level.segments;
        bool is_first = args.level.depth == 0;
        if constexpr (is_counted<Call>)
            if (is_first && (args.n = counted(call.counts, args.n)) == 0)
                return list_nothing(args);
        for (unsigned i :
             jobs{u32(grid.block), u32(grid.blocks), is_first ? 1 : lengths_at(args.level).segments}) {
            jp_sampled_segment segment{};
            segment.begin = is_first ? 0 : uniform(segments[i].begin);
            segment.size = is_first ? args.n : uniform(segments[i].size);
            shared<bucket_chooser<Call>>().choose(call, args, segments[i], {segment, args.level});
        }
    }
}
}
