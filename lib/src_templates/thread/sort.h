// Stable sorts by one thread. Whatever `less` answers, they leave a permutation.
#pragma once

#include "in_registers.h"
#include "sort_interface.h"

namespace jp
{
// Sorts the first `count` items by odd-even transposition, which swaps only neighbours and needs no index
// that is unknown at compile time. It skips what lies past `most`, a bound on all lanes' counts.
template <class T, unsigned Count, class Less>
JP_DEVICE void sort_in_registers(T (&items)[Count], unsigned count, const Less &less, unsigned most = Count)
{
    JP_ROLLED
    for (unsigned phase = 0; phase < count; phase += 2) {
        unsigned real = rematerialized(count);
        JP_UNROLL
        for (unsigned parity = 0; parity < 2; parity++) {
            JP_UNROLL
            for (unsigned i = parity; i + 1 < Count; i += 2) {
                if (JP_IS_THREAD_ITEMS(i - parity + 1) && i - parity + 1 >= most)
                    break;
                T first = items[i], second = items[i + 1];
                bool swaps = i + 1 < real && less(second, first);
                items[i] = JP_ONE_OF(swaps, second, first);
                items[i + 1] = JP_ONE_OF(swaps, first, second);
            }
        }
    }
}

// Picks with no branch, which a CPU would mispredict half the time.
template <class T> JP_DEVICE const T &picked(u64 takes_second, const T *first, const T *second)
{
    return *(const T *)(u64(first) ^ ((u64(first) ^ u64(second)) & -takes_second));
}

// Merges from[begin, middle) and from[middle, end) into to[begin, end). It works from both ends at once,
// whose steps do not wait for each other, and for as many steps as cannot exhaust a run.
template <class T, class Less>
JP_DEVICE void merge_in_memory(const T *from, T *to, unsigned begin, unsigned middle, unsigned end,
                               const Less &less)
{
    const T *a = from + begin, *a_end = from + middle, *b = a_end, *b_end = from + end;
    T *front = to + begin, *back = to + end;
    while (a < a_end && b < b_end) {
        for (T *stop = front + (a_end - a < b_end - b ? a_end - a : b_end - b); front < stop;) {
            u64 b_leads = less(*b, *a), a_trails = less(b_end[-1], a_end[-1]);
            *front++ = picked(b_leads, a, b);
            *--back = picked(a_trails, b_end - 1, a_end - 1);
            a += 1 - b_leads;
            b += b_leads;
            a_end -= a_trails;
            b_end -= 1 - a_trails;
        }
    }
    // If both ends took one item, `less` is no ordering, and the runs are copied as they are.
    if (a > a_end || b > b_end) {
        a = from + begin;
        a_end = b = b_end = from + end;
        front = to + begin;
    }
    while (a < a_end)
        *front++ = *a++;
    while (b < b_end)
        *front++ = *b++;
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
