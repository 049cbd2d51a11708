// The histograms. Samples of one byte are counted by value, and binned afterwards. Channels with few bins are
// counted together, in one pass over the image, and others in turn.
#pragma once

#include "../thread/counted_image.h"
#include "bin_finders.h"
#include "bins_interface.h"
#include "scatter.h"

namespace jp::cpu
{
// Some of a channel's bins. It hides the channel's types, so that the passes are compiled once for all.
template <class Sample> struct channel_window {
    void (*find)(const void *finder, const Sample *samples, u64 count, u64 first, u32 *places);
    const void *finder;
    u64 channel, first, size;
    bool is_even;
};

template <class Finder, class Sample>
JP_INLINING_ALL void find_places(const void *finder, const Sample *samples, u64 count, u64 first, u32 *places)
{
    const Finder copy = *(const Finder *)finder;
    copy.find(samples, count, first, places);
}

template <class Word> using count_bins = neutral_bins<Word, builtin<op_sum, Word, Word>>;

template <class View> struct image_samples {
    using sample = item_of<View>;
    using window = channel_window<sample>;
    View view;
    jp_pixels image;
    u64 pixels;

    // Calls f(first pixel, its position, count) for stretches that lie in one row.
    template <class F> JP_DEVICE void each_stretch(u64 begin, u64 end, u64 longest, F f) const
    {
        for (u64 row = begin / image.width, column = begin % image.width, count; begin < end;
             begin += count) {
            count = least(least(end - begin, image.width - column), longest);
            f(begin, row * image.row_stride + column * image.channels, count);
            column += count;
            row += column == image.width;
            column = column == image.width ? 0 : column;
        }
    }

    JP_OUT_OF_LINE JP_INLINING_ALL void place(const window &bins, u64 position, u64 count, u32 *places) const
    {
        const View in = view;
        sample samples[found_at_once];
        const sample *from = samples;
        if constexpr (is_array<View>) {
            if (image.channels == 1) {
                from = in.data + position;
                // These then arrive while the places are counted.
                for (u64 k = 0; k < count; k += 64 / sizeof(sample))
                    __builtin_prefetch(from + 2ul * found_at_once + k);
            }
        }
        if (from == samples && image.channels == 1) {
            for (u64 k = 0; k < count; k++)
                in.read(position + k, samples[k]);
        } else if (from == samples) {
            for (u64 k = 0, step = image.channels; k < count; k++)
                in.read(position + bins.channel + k * step, samples[k]);
        }
        bins.find(bins.finder, from, count, bins.first, places);
    }

    // The windows' totals follow one another. If there are several, they are few.
    template <class Word>
    JP_OUT_OF_LINE void count_places(const window *windows, unsigned window_count, Word *totals,
                                     u64 bins) const
    {
        auto each = [=, this](u64 begin, u64 end, auto f) {
            each_stretch(begin, end, found_at_once, [&](u64 pixel, u64 position, u64 count) {
                u32 places[found_at_once];
                for (u64 w = 0, offset = 0, size; w < window_count; w++, offset += size) {
                    size = windows[w].size;
                    place(windows[w], position, count, places);
#pragma GCC unroll 4
                    for (u64 k = 0; k < count; k++)
                        if (__builtin_expect(places[k] < size, true))
                            f(offset + places[k], pixel);
                }
            });
        };
        scatter(
            pixels, count_bins<Word>{totals, nullptr}, bins, each, [](u64) { return Word(1); },
            is_array<View> && windows->is_even);
    }

    // Each channel has 256 totals.
    template <unsigned Channels, class Word> JP_DEVICE void count_values(Word *totals) const
    {
        auto each = [self = *this](u64 begin, u64 end, auto f) {
            self.each_stretch(begin, end, ~0ul, [&](u64 pixel, u64 position, u64 count) {
#pragma GCC unroll 2
                for (u64 k = 0; k < count; k++) {
                    u8 values[Channels];
                    JP_UNROLL_ALL
                    for (unsigned c = 0; c < Channels; c++)
                        values[c] = load(self.view, position + k * self.image.channels + c);
                    JP_UNROLL_ALL
                    for (unsigned c = 0; c < Channels; c++)
                        f(256ul * c + values[c], pixel);
                }
            });
        };
        scatter_in_copies(pixels, count_bins<Word>{totals, nullptr}, {0, 256ul * Channels}, each,
                          [](u64) { return Word(1); });
    }
};

// Each of the call's `channels` is a list of the output, the number of bins, and the levels.
template <class Slot> struct image_channel {
    using views = decltype(Slot::view);
    using output = bare<decltype(listed<0>(*(views *)nullptr))>;
    using word = unsigned_of<sizeof(item_of<output>)>;
    using finder_type = bin_finder<bare<decltype(listed<2>(*(views *)nullptr))>>;
    output out;
    finder_type finder;

    JP_DEVICE image_channel(const Slot &slot)
        : out(listed<0>(slot.view)), finder{listed<2>(slot.view), load(listed<1>(slot.view), 0)}
    {
    }

    template <class Sample> JP_DEVICE channel_window<Sample> all_bins() const
    {
        return {
            find_places<finder_type, Sample>, &finder, Slot::position, 0, finder.bins, finder_type::is_even};
    }

    // For each window, count(window, totals) fills in the totals.
    template <class Sample, class Count> JP_DEVICE void write(jp_count_into_bins_args args, Count count) const
    {
        for (auto window = all_bins<Sample>(); window.first < finder.bins; window.first += args.window) {
            window.size = least(args.window, finder.bins - window.first);
            if constexpr (is_array<output>) {
                count(window, (word *)out.data + window.first);
            } else {
                u64 *totals = args.scratch, first = window.first;
                count(window, totals);
                each_range(window.size, sizeof(u64), [=, out = out](u64 begin, u64 end) {
                    for (u64 i = begin; i < end; i++)
                        out.write(first + i, totals[i]);
                });
            }
        }
    }
};

// `counts` has 256, by value.
template <class Sample, class Count, class Word>
JP_OUT_OF_LINE void bin_values(const channel_window<Sample> &window, const Count *counts, Word *totals)
{
    Sample values[256];
    u32 places[256];
    for (unsigned value = 0; value < 256; value++)
        values[value] = Sample(value);
    window.find(window.finder, values, 256, window.first, places);
    fill(totals, window.size, Word(0));
    for (unsigned value = 0; value < 256; value++)
        if (places[value] < window.size)
            totals[places[value]] += counts[value];
}

template <class View, class First, class... Rest>
JP_DEVICE void count_channels(const image_samples<View> &in, jp_count_into_bins_args args, const First &first,
                              const Rest &...rest)
{
    using sample = item_of<View>;
    using word = typename First::word; // which can count all the pixels
    constexpr unsigned channels = 1 + sizeof...(Rest);
    constexpr u64 most_joint = sizeof(sample) == 1 ? 256 * channels : channels > 1 ? 1 << 15 : 1;
    struct storage {
        word totals[most_joint];
    };
    word *joint = shared<storage>().totals;
    auto write_all = [&](auto count) {
        first.template write<sample>(args, count);
        (rest.template write<sample>(args, count), ...);
    };

    if constexpr (sizeof(sample) == 1) {
        __builtin_memset(joint, 0, sizeof(storage));
        in.template count_values<channels>(joint);
        write_all([&](const auto &window, auto *totals) {
            bin_values(window, joint + 256 * window.channel, totals);
        });
    } else {
        const channel_window<sample> windows[] = {first.template all_bins<sample>(),
                                                  rest.template all_bins<sample>()...};
        u64 bins = (first.finder.bins + ... + rest.finder.bins);
        bool is_joint = channels > 1 && bins <= most_joint;
        if (is_joint) {
            __builtin_memset(joint, 0, bins * sizeof(word));
            in.count_places(windows, channels, joint, bins);
        }
        write_all([&](const auto &window, auto *totals) {
            if (is_joint) {
                for (u64 i = 0; i < window.size; i++)
                    totals[i] = *joint++;
            } else {
                fill(totals, window.size, bare<decltype(*totals)>(0));
                in.count_places(&window, 1, totals, window.size);
            }
        });
    }
}

template <class View, class... Slots>
JP_DEVICE void count_listed(const image_samples<View> &in, jp_count_into_bins_args args,
                            const list<Slots...> &channels)
{
    count_channels(in, args, image_channel<Slots>(channels)...);
}
}

namespace jp
{
template <class Call> JP_DEVICE void count_into_bins(const Call &call, grid, jp_count_into_bins_args args)
{
    u64 short_row = cut_image(call.counts, args.image);
    cpu::image_samples<decltype(call.in)> in = {call.in, args.image,
                                                args.image.width * args.image.height + short_row};
    cpu::count_listed(in, args, call.channels);
}
}
