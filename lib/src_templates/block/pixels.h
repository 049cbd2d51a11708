// Reading a block's share of an image. A plain sequence is one row of pixels with one channel.
#pragma once

#include "../thread/views.h"

namespace jp
{
// Positions in a view, row by row.
struct lattice {
    u64 origin, columns, rows, column_step, row_step;

    JP_DEVICE u64 offset(u64 i) const { return i / columns * row_step + i % columns * column_step; }
};

// Visits every so many of a lattice's places, over a span of up to 2^30, with no more division.
class lattice_cursor
{
    u64 position, hop, hop_with_gap;
    u32 columns, column, hop_columns; // a longer row ends at most once in the span, so it is cut short

public:
    JP_DEVICE lattice_cursor(const lattice &places, u64 first, unsigned every)
        : position(places.origin + places.offset(first)),
          columns(items_in_span(places.columns, 0ul, 1u << 31)),
          column(columns - items_in_span(places.columns, first % places.columns, columns)),
          hop_columns(every % columns)
    {
        hop = every / columns * places.row_step + hop_columns * places.column_step;
        hop_with_gap = hop + places.row_step - places.columns * places.column_step;
    }

    JP_DEVICE u64 next()
    {
        u64 here = position;
        column += hop_columns;
        position += column < columns ? hop : hop_with_gap;
        column -= column < columns ? 0 : columns;
        return here;
    }
};

// Each block reads about `share` pixels, of which it wants the first Wanted samples. Where a thread reads
// samples singly, it has up to Ahead in flight. All threads call its functions. No block barrier.
template <unsigned Threads, unsigned Wanted, unsigned Ahead, class View> class pixel_reader
{
    using T = item_of<View>;
    static constexpr unsigned bytes_in_flight = sizeof(T) > 4 ? 64 : 32, most_packed = 4;

    const View &view;
    lattice pixels;
    u64 block;
    unsigned share;

    JP_DEVICE unsigned own(const lattice &places, unsigned most) const
    {
        return items_in_span(places.columns * places.rows, block * most, most);
    }

    // Reads Pixels pixels of Channels samples at each of the next Depth places, and calls f(samples) for
    // each.
    template <unsigned Pixels, unsigned Channels, unsigned Depth, class F>
    JP_DEVICE void step(lattice_cursor &cursor, F f) const
    {
        T samples[Depth][Pixels * Channels];
        JP_UNROLL
        for (unsigned i = 0; i < Depth; i++)
            read<Pixels>(cursor.next(), samples[i]);
        if constexpr (Depth > 1)
            wave_barrier(); // or the compiler puts off each read until its use
        JP_UNROLL
        for (unsigned i = 0; i < Depth * Pixels; i++)
            f(samples[i / Pixels] + i % Pixels * Channels);
    }

    template <unsigned Pixels, unsigned Channels, unsigned Depth, class F>
    JP_DEVICE void walk(const lattice &places, F f) const
    {
        unsigned valid = own(places, share / Pixels), at = thread_in_block();
        if (at >= valid)
            return;
        lattice_cursor cursor(places, block * (share / Pixels) + at, Threads);
        if constexpr (Depth > 1) {
            JP_ROLLED
            for (; (at | (wave_size - 1)) + (Depth - 1) * Threads < valid; at += Depth * Threads)
                step<Pixels, Channels, Depth>(cursor, f);
        }
        JP_ROLLED
        for (; at < valid; at += Threads)
            step<Pixels, Channels, 1>(cursor, f);
    }

    template <unsigned Pixels, unsigned N> JP_DEVICE void read(u64 position, T (&samples)[N]) const
    {
        if constexpr (Pixels > 1) {
            read_run(view, position, samples);
        } else {
            JP_UNROLL
            for (unsigned i = 0; i < N; i++)
                view.read(position + i, samples[i]);
        }
    }

    struct column_range {
        u64 begin, end;
    };

    // Reads as many columns as go in whole vectors, if pixels have so many channels. Gives those.
    template <unsigned Channels, class F> JP_DEVICE column_range walk_runs(F f) const
    {
        constexpr unsigned bytes = Channels * sizeof(T), run = bytes % 8 ? 16 / (bytes & -bytes) : 2;
        constexpr unsigned samples = run * Channels, depth = bytes_in_flight / (run * bytes);
        if (pixels.column_step != Channels || (pixels.rows > 1 && pixels.row_step % (samples & -samples)))
            return {};
        unsigned skipped = 0;
        if constexpr (is_array<View>) {
            JP_ROLLED
            while (skipped < run && !runs_aligned<samples>(buffer(view.data + skipped * Channels)))
                skipped++;
        } else if (!runs_aligned<samples>(view)) {
            skipped = run;
        }
        if (skipped == run || skipped > pixels.columns)
            return {};
        u64 runs = (pixels.columns - skipped) / run;
        walk<run, Channels, depth>({skipped * Channels, runs, pixels.rows, samples, pixels.row_step}, f);
        return {skipped, skipped + runs * run};
    }

    template <class F> JP_DEVICE void walk_singly(column_range columns, F f) const
    {
        walk<1, Wanted, Ahead / Wanted>({columns.begin * pixels.column_step, columns.end - columns.begin,
                                         pixels.rows, pixels.column_step, pixels.row_step},
                                        f);
    }

public:
    // `share` is a multiple of 16.
    JP_DEVICE pixel_reader(const View &view, const lattice &pixels, u64 block, unsigned share)
        : view(view), pixels(pixels), block(block), share(share)
    {
    }

    // Blocks get the same pixels here as in some_at_random.
    template <class F> JP_DEVICE void one_by_one(F f) const { walk_singly({0, pixels.columns}, f); }

    template <class F> JP_DEVICE void in_runs(F f) const
    {
        column_range done{};
        if constexpr (Wanted <= most_packed)
            done = walk_runs<Wanted>(f);
        if constexpr (Wanted == 3) // colours beside an alpha
            if (pixels.column_step == 4)
                done = walk_runs<4>(f);
        JP_ROLLED
        for (unsigned side = done.begin == 0; side < 2; side++)
            walk_singly({side ? done.end : 0, side ? pixels.columns : done.begin}, f);
    }

    // This block's part of the `count` pixels that follow the last row.
    template <class F> JP_DEVICE void in_short_row(u64 count, u64 blocks, F f) const
    {
        JP_ROLLED
        for (u64 i = block * Threads + thread_in_block(); i < count; i += blocks * Threads) {
            T samples[Wanted];
            read<1>(pixels.rows * pixels.row_step + i * pixels.column_step, samples);
            f(samples);
        }
    }

    // Up to `most` pixels, and no more than one in 16.
    template <class F> JP_DEVICE void some_at_random(unsigned most, F f) const
    {
        unsigned valid = own(pixels, share);
        for (unsigned i = thread_in_block(); i < most && i < valid / 16; i += Threads) {
            u32 random = (u32(block) * most + i) * 0x9e3779b1;
            random = (random ^ random >> 15) * 0x85ebca6b;
            T samples[Wanted];
            read<1>(pixels.offset(block * share + (u64(random) * valid >> 32)), samples);
            f(samples);
        }
    }
};
}
