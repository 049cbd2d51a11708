// Stable sorts by one thread. Whatever `less` answers, they leave a permutation.
#pragma once

#include "../platform/platform.h"

namespace jp
{
// Sorts the first `count` items by odd-even transposition, which swaps only neighbours and needs no index
// that is unknown at compile time.
template <class T, unsigned Count, class Less>
JP_DEVICE void sort_in_registers(T (&items)[Count], unsigned count, const Less &less)
{
    JP_ROLLED
    for (unsigned phase = 0; phase < count; phase += 2) {
        unsigned real = afresh(count);
        JP_UNROLL
        for (unsigned parity = 0; parity < 2; parity++) {
            JP_UNROLL
            for (unsigned i = parity; i + 1 < Count; i += 2) {
                T first = items[i], second = items[i + 1];
                bool swaps = i + 1 < real && less(second, first);
                items[i] = swaps ? second : first;
                items[i + 1] = swaps ? first : second;
            }
        }
    }
}

// Merges from[begin, middle) and from[middle, end) into to[begin, end). The choice of run is no branch, which
// a CPU would mispredict half the time.
template <class T, class Less>
JP_DEVICE void merge_in_memory(const T *from, T *to, unsigned begin, unsigned middle, unsigned end,
                               const Less &less)
{
    const T *a = from + begin, *b = from + middle;
    for (to += begin; a < from + middle && b < from + end; to++) {
        u64 second = less(*b, *a);
        *to = *(const T *)(u64(a) + ((u64(b) - u64(a)) & -second));
        a += 1 - second;
        b += second;
    }
    while (a < from + middle)
        *to++ = *a++;
    while (b < from + end)
        *to++ = *b++;
}

// `spare` has room for as many items.
template <class T, class Less>
JP_DEVICE void sort_in_memory(T *items, T *spare, unsigned count, const Less &less)
{
    T *from = items, *to = spare;
    auto clipped = [=](unsigned place) { return place < count ? place : count; };
    for (unsigned run = 1; run < count || from != items; run *= 2) {
        for (unsigned begin = 0; begin < count; begin += 2 * run)
            merge_in_memory(from, to, begin, clipped(begin + run), clipped(begin + 2 * run), less);
        T *filled = to;
        to = from;
        from = filled;
    }
}
}
