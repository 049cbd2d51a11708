// Blocks count their share of the samples in shared memory, and then add to totals in device memory. Those
// are the output itself, if atomics can reach it. Else they are scratch, which holds a window of the bins.
#pragma once

#include "../block/bin_finders.h"
#include "../block/pixels.h"
#include "../block/tallies.h"
#include "../thread/counted_image.h"
#include "../thread/shares.h"
#include "histogram_interface.h"
#include "kernel.h"

namespace jp
{
struct bin_window {
    u64 first, size;
    u64 *scratch;

    JP_DEVICE bin_window(jp_bin_window given) : first(given.first), size(given.size), scratch(given.scratch)
    {
    }
};

// Each of the call's `channels` is a list of the output, the number of bins, and the levels.
template <class Call, unsigned C> struct channel_totals {
    using views = bare<decltype(listed<C>(Call::from(nullptr).channels))>;
    using output = bare<decltype(listed<0>(*(views *)nullptr))>;
    using total = unsigned_of<sizeof(item_of<output>)>;

    const views &given;
    u64 bins, first;
    unsigned size;
    total *totals;

    JP_DEVICE channel_totals(const Call &call, const bin_window &window)
        : given(listed<C>(call.channels)), bins(load(listed<1>(given), 0)), first(window.first),
          size(items_in_span(bins, first, window.size))
    {
        if constexpr (is_array<output>)
            totals = (total *)listed<0>(given).data + first;
        else
            totals = window.scratch + C * window.size;
    }

    // Calls f(i) for this thread's bins of the window.
    template <class F> JP_DEVICE void each(u64 block, unsigned per_block, F f) const
    {
        unsigned valid = items_in_span(u64(size), block * per_block, per_block);
        for (unsigned i = thread_in_block(); i < valid; i += Call::threads)
            f(block * per_block + i);
    }

    JP_DEVICE void clear(u64 block, unsigned per_block) const
    {
        each(block, per_block, [&](u64 i) { totals[i] = 0; });
    }

    JP_DEVICE void write(u64 block, unsigned per_block) const
    {
        if constexpr (!is_array<output>)
            each(block, per_block, [&](u64 i) { listed<0>(given).write(first + i, totals[i]); });
    }
};

// Samples of one byte are counted by value, and binned only when they are flushed.
template <class Call> constexpr bool counts_values = sizeof(item_of<decltype(Call::in)>) == 1;

template <class Call, unsigned C, class Tally> struct channel_counter : channel_totals<Call, C> {
    using base = channel_totals<Call, C>;
    using sample = item_of<decltype(Call::in)>;
    using levels = bare<decltype(listed<2>(*(typename base::views *)nullptr))>;
    using finder_type = either<levels::count == 2, even_finder<levels, C * wave_size % Call::threads>,
                               edge_finder<levels, Call::threads, Call::heap_bytes>>;
    struct storage {
        typename finder_type::storage finder;
        typename Tally::storage tally;
    };

    finder_type finder;
    Tally tally;

    JP_DEVICE static Tally tally_for(const base &channel, u64 block)
    {
        if constexpr (Tally::is_whole)
            return {shared<storage>().tally, counts_values<Call> ? 256 : channel.size};
        else
            return {shared<storage>().tally, block};
    }

    // All threads call it, and pass a barrier before they make their counter.
    JP_DEVICE static void prepare(const base &channel, u64 block)
    {
        finder_type::prepare(shared<storage>().finder, listed<2>(channel.given), channel.bins);
        tally_for(channel, block).clear();
    }

    JP_DEVICE channel_counter(const base &channel, u64 block)
        : base(channel), finder(shared<storage>().finder, listed<2>(channel.given), channel.bins),
          tally(tally_for(channel, block))
    {
    }

    // Calls f with the sample's place in the window, if it has one.
    template <class F> JP_DEVICE void in_window(sample value, F f) const
    {
        u64 bin;
        if (finder.find(convert<level_of<levels>>(value), bin) && bin - this->first < this->size)
            f(u32(bin - this->first));
    }

    JP_DEVICE void add_total(u32 place, u32 count) const
    {
        device_add(this->totals + place, typename base::total(count));
    }

    JP_DEVICE void nominate(const sample *pixel) const
    {
        in_window(pixel[C], [&](u32 place) { tally.nominate(place); });
    }

    JP_DEVICE void add(const sample *pixel) const
    {
        if constexpr (counts_values<Call>) {
            tally.add(u8(pixel[C]));
        } else if constexpr (Tally::is_whole) {
            u32 bin;
            bool inside = finder.find(convert<level_of<levels>>(pixel[C]), bin);
            bin -= u32(this->first);
            tally.add(Tally::scattered(bin), inside & (bin < this->size));
        } else {
            in_window(pixel[C], [&](u32 place) {
                if (!tally.add(place))
                    add_total(place, 1);
            });
        }
    }

    JP_DEVICE void flush() const
    {
        tally.flush([&](u32 key, u32 count) {
            if constexpr (counts_values<Call>)
                in_window(sample(key), [&](u32 place) { add_total(place, count); });
            else if constexpr (Tally::is_whole)
                add_total(Tally::scattered(key), count);
            else
                add_total(key, count);
        });
    }
};

template <class Tally, bool IsCounted, class Reader, class... Counters>
JP_DEVICE void count_pixels(const Reader &reader, u64 short_row, u64 blocks, const Counters &...counters)
{
    auto add = [&](const auto *pixel) { (counters.add(pixel), ...); };
    if constexpr (Tally::is_whole) {
        if constexpr (IsCounted) // first, so that its sizes need no registers in the long loops
            reader.in_short_row(short_row, blocks, add);
        reader.in_runs(add);
    } else {
        reader.some_at_random(Tally::nominees, [&](const auto *pixel) { (counters.nominate(pixel), ...); });
        block_barrier();
        (counters.tally.close_nominations(), ...);
        block_barrier();
        if constexpr (IsCounted)
            reader.in_short_row(short_row, blocks, add);
        reader.one_by_one(add);
    }
    block_barrier();
    (counters.flush(), ...);
}

template <class Tally, class Call, class... Slots>
JP_DEVICE void count_share(const Call &call, const list<Slots...> &, grid grid, jp_count_few_args args)
{
    // A cut image's sizes take registers, unless they are known.
    if constexpr (is_counted<Call> && Call::is_sequence)
        args.image = {args.image.width, 1, 1, 0};
    u64 block = grid.block, short_row = cut_image(call.counts, args.image);
    if constexpr (is_counted<Call>) {
        u64 count = args.image.width * args.image.height + short_row;
        args.per_block = clamped(thinner_share(count, grid.blocks, 1, args.unit), args.per_block);
        if (block * args.per_block >= count)
            return;
        grid.blocks = (count - 1) / args.per_block + 1;
    }
    bin_window window = args.window;
    lattice pixels{0, args.image.width, args.image.height, args.image.channels, args.image.row_stride};
    (channel_counter<Call, Slots::position, Tally>::prepare({call, window}, block), ...);
    block_barrier();
    count_pixels<Tally, is_counted<Call>>(
        pixel_reader<Call::threads, sizeof...(Slots), Call::ahead, decltype(call.in)>(call.in, pixels, block,
                                                                                      args.per_block),
        short_row, grid.blocks, channel_counter<Call, Slots::position, Tally>({call, window}, block)...);
}

// For a window that fits in shared memory, of fewer than 2^32 bins, and for samples of one byte.
template <class Call> JP_DEVICE void count_few(const Call &call, grid grid, jp_count_few_args args)
{
    count_share<whole_tally<Call::threads, Call::tally_words>>(call, call.channels, grid, args);
}

template <class Call> JP_DEVICE void count_many(const Call &call, grid grid, jp_count_many_args args)
{
    if constexpr (!counts_values<Call>)
        count_share<common_tally<Call::threads, Call::tally_words>>(call, call.channels, grid, args);
}

template <class Call, class F, class... Slots>
JP_DEVICE void each_channel(const Call &call, const list<Slots...> &, const bin_window &window, F f)
{
    (f(channel_totals<Call, Slots::position>(call, window)), ...);
}

template <class Call> JP_DEVICE void clear_totals(const Call &call, grid grid, jp_clear_totals_args args)
{
    each_channel(call, call.channels, args.window,
                 [&](const auto &channel) { channel.clear(grid.block, args.per_block); });
}

template <class Call> JP_DEVICE void write_totals(const Call &call, grid grid, jp_write_totals_args args)
{
    each_channel(call, call.channels, args.window,
                 [&](const auto &channel) { channel.write(grid.block, args.per_block); });
}
}
