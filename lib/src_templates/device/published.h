// Items that one block leaves for another, in slots that start as zeros. Each 32 bits of an item travel with
// a tag in one atomic word, so no fence is needed at any size. A slot of several words is aligned to two.
#pragma once

#include "../thread/words.h"

namespace jp
{
template <class T> JP_DEVICE void publish(u64 *slot, u32 tag, const T &item)
{
    words_of<T>(item).each([&](unsigned i, u32 word) { device_store(slot + i, u64(tag) << 32 | word); });
}

// Gives the bits that all the tags share. If there are none, the item is junk.
template <class T> JP_DEVICE u32 peek(u64 *slot, T &item)
{
    words_of<T> seen;
    u32 agreed = ~0u;
    u64 next = 0;
    seen.each([&](unsigned i, u32 &word) {
        u64 tagged = next;
        if (i % 2 == 0 && i + 1 < seen.count)
            device_load_pair(slot + i, tagged, next);
        else if (i % 2 == 0)
            tagged = device_load(slot + i);
        word = u32(tagged);
        agreed &= u32(tagged >> 32);
    });
    item = seen.item();
    return agreed;
}

// Counts of items are below 2^62, so each has room for a tag below 4.
template <unsigned N> struct item_counts {
    static_assert(N <= 2);
    u64 of[N];
};

template <unsigned N> JP_DEVICE void publish(u64 *slot, u32 tag, const item_counts<N> &counts)
{
    JP_UNROLL
    for (unsigned i = 0; i < N; i++)
        device_store(slot + i, counts.of[i] << 2 | tag);
}

template <unsigned N> JP_DEVICE u32 peek(u64 *slot, item_counts<N> &counts)
{
    u64 first, last;
    if constexpr (N == 2)
        device_load_pair(slot, first, last);
    else
        first = last = device_load(slot);
    counts.of[0] = first >> 2;
    counts.of[N - 1] = last >> 2;
    return first & last & 3;
}
}
