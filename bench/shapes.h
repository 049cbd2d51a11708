/* Ways to cut a trial's n items into runs or segments. Each gives offsets from 0 to n, as in CSR. */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include <algorithm>
#include <numeric>

#include "bench/trial.h"

using Offsets = std::vector<int>;
using Shape = Offsets(Trial &);

template <class F> Offsets cut_by(Trial &t, F next_length)
{
    Offsets offsets = {0};
    for (int at = 0; at < t.n; offsets.push_back(at))
        at += static_cast<int>(std::min<uint64_t>(next_length(), t.n - at));
    return offsets;
}

template <int length> Offsets each(Trial &t)
{
    return cut_by(t, [] { return length; });
}

template <int parts> Offsets huge(Trial &t)
{
    return cut_by(t, [&] { return t.n / parts + 1; });
}

/* 16 items on average, so 2^28 items make about 2^24. */
inline Offsets tiny(Trial &t)
{
    return cut_by(t, [&] { return 1 + t.random_bits() % 31; });
}

/* As many as `tiny` makes, of which one in 100 has items. */
inline Offsets mostly_empty(Trial &t)
{
    return cut_by(t, [&] { return t.random_bits() % 100 ? 0 : 1 + t.random_bits() % 3199; });
}

/* One in k has k items or more. */
inline Offsets power_law(Trial &t)
{
    uint64_t longest = t.n / 8 + 1;
    return cut_by(t, [&] { return longest / (1 + t.random_bits() % longest); });
}

inline Offsets sorted_power_law(Trial &t)
{
    Offsets offsets = power_law(t);
    std::adjacent_difference(offsets.begin(), offsets.end(), offsets.begin());
    std::sort(offsets.begin() + 1, offsets.end(), std::greater<>());
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
}

/* An input of item(s, j), for the j-th item of each segment s. */
template <class F> auto input_by_segment(Trial &t, const Offsets &offsets, F item)
{
    uint32_t segment = 0;
    return t.input(t.n, [&](size_t i) {
        while (static_cast<size_t>(offsets[segment + 1]) <= i)
            segment++;
        return item(segment, i - offsets[segment]);
    });
}

template <class K = uint32_t> K *keys_in_runs(Trial &t, const Offsets &offsets)
{
    return input_by_segment(t, offsets, [](uint32_t segment, size_t) -> K { return segment; });
}

#endif
