// From a stretch of samples to their places in a window of a histogram's bins. A sample that has none gets
// one past the window's end. `Levels` is a list of lower and upper, or of the edges alone.
#pragma once

#include "../thread/even_bins.h"
#include "../thread/list.h"
#include "parallel.h"

namespace jp::cpu
{
constexpr unsigned found_at_once = 256;

template <class Levels> using level_of = item_of<decltype(listed<0>(*(Levels *)nullptr))>;

JP_DEVICE u32 place_in_window(bool is_inside, u64 bin, u64 first)
{
    return least(bin - first, ~0u) | -u32(!is_inside);
}

template <class T> struct even_finder {
    static constexpr bool is_even = true;
    even_bins<T> even;
    u64 bins;

    template <class Levels>
    JP_DEVICE even_finder(const Levels &levels, u64 bins)
        : even(load(listed<0>(levels), 0), load(listed<1>(levels), 0), bins), bins(bins)
    {
    }

    template <class Sample>
    JP_DEVICE void find(const Sample *samples, u64 count, u64 first, u32 *places) const
    {
        if (bins > 1 << 30) {
            for (u64 k = 0, bin; k < count; k++) {
                bool is_inside = even.find(convert<T>(samples[k]), bin);
                places[k] = place_in_window(is_inside, bin, first);
            }
            return;
        }
        auto find_all = [&](auto bin, auto find) {
            JP_INDEPENDENT
            for (u64 k = 0; k < count; k++) {
                bool is_inside = find(convert<T>(samples[k]), bin);
                places[k] = (u32(bin) - u32(first)) | -u32(!is_inside);
            }
        };
        if constexpr (is_float<T>) // all vector units convert to signed integers
            find_all(0, [&](T sample, i32 &bin) { return even.find(sample, bin); });
        else if (even.are_units(bins))
            find_all(0u, [&](T sample, u32 &bin) { return even.find_unit(sample, bin); });
        else
            find_all(0u, [&](T sample, u32 &bin) { return even.find(sample, bin); });
    }
};

// Several binary searches go in step, with no branch. Edges in any order give a bin that exists.
template <class Levels> struct edge_finder {
    using T = level_of<Levels>;
    static constexpr bool is_even = false;
    static constexpr unsigned together = 8;
    Levels levels;
    u64 bins;

    JP_DEVICE T edge(u64 i) const { return load(listed<0>(levels), i); }

    template <class Sample>
    JP_DEVICE void find(const Sample *samples, u64 count, u64 first, u32 *places) const
    {
        T lower = edge(0), upper = edge(bins);
        for (u64 k = 0; k < count; k += together) {
            T values[together];
            u64 found[together] = {};
            JP_UNROLL_ALL
            for (unsigned i = 0; i < together; i++)
                values[i] = convert<T>(samples[least(k + i, count - 1)]);
            for (u64 left = bins, half; left > 1; left -= half) {
                half = left / 2;
                JP_UNROLL_ALL
                for (unsigned i = 0; i < together; i++)
                    found[i] += half & -u64(values[i] >= edge(found[i] + half));
            }
            JP_UNROLL_ALL
            for (unsigned i = 0; i < together; i++)
                places[k + i] = place_in_window((values[i] >= lower) & (values[i] < upper), found[i], first);
        }
    }
};

template <class Levels>
using bin_finder = either<Levels::count == 2, even_finder<level_of<Levels>>, edge_finder<Levels>>;
}
