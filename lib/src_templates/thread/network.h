// Sorting integers in registers by Batcher's merge exchange. It takes half the steps of a stable sort, each a
// minimum and a maximum.
#pragma once

#include "numbers.h"

namespace jp
{
template <unsigned Count> struct sorting_network {
    u8 lower[Count * Count / 2 + 1] = {}, upper[Count * Count / 2 + 1] = {};
    unsigned size = 0;

    JP_ANYWHERE constexpr sorting_network()
    {
        for (unsigned run = 1; run < Count; run *= 2)
            for (unsigned gap = run; gap; gap /= 2)
                for (unsigned i = gap % run; i + gap < Count; i++)
                    if ((i - gap % run) / gap % 2 == 0 && i / (2 * run) == (i + gap) / (2 * run)) {
                        lower[size] = i;
                        upper[size++] = i + gap;
                    }
    }
};

// Sorts the keys of the first `count` records. `less` is < or >.
template <class Record, unsigned Count, class Less>
JP_DEVICE void sort_integers(Record (&records)[Count], unsigned count, const Less &less)
{
    using T = decltype(Record::key);
    constexpr sorting_network<Count> network;
    T last = less(T(0), T(1)) ? extreme<T, true>() : extreme<T, false>(), keys[Count];
    JP_UNROLL
    for (unsigned i = 0; i < Count; i++)
        keys[i] = i < count ? records[i].key : last;
    JP_UNROLL
    for (unsigned i = 0; i < network.size; i++) {
        T first = keys[network.lower[i]], second = keys[network.upper[i]];
        keys[network.lower[i]] = less(second, first) ? second : first;
        keys[network.upper[i]] = less(first, second) ? second : first;
    }
    JP_UNROLL
    for (unsigned i = 0; i < Count; i++)
        records[i].key = keys[i];
}
}
