// Loops over a tile whose items go to the threads in turn.
#pragma once

#include "../thread/in_registers.h"

namespace jp
{
// Calls f(i, offset, whether that is below `count`) for this thread's items. It unrolls.
template <unsigned Threads, unsigned Items, class F> JP_DEVICE void each_striped(unsigned count, F f)
{
    unsigned thread = rematerialized(thread_in_block());
    JP_UNROLL
    for (unsigned i = 0; i < Items && (Threads > 1 || i < count); i++)
        f(i, u64(thread) + i * Threads, int(i * Threads) < int(count - thread));
}

// Calls store(i, offset, fetch(i, offset, whether that is below `count`)) for those that are. Fetches go a few at
// a time and unguarded, so that their reads overlap.
template <unsigned Threads, unsigned Items, bool Whole = false, class Fetch, class Store>
JP_DEVICE void store_striped(unsigned count, Fetch fetch, Store store)
{
    constexpr unsigned batch = Threads == 1 ? 1 : (Items - 1) / ((Items + 7) / 8) + 1;
    unsigned thread = rematerialized(thread_in_block());
    auto is_real = [&](unsigned i) { return Whole || int(i * Threads) < int(count - thread); };
    JP_UNROLL
    for (unsigned start = 0; start < Items; start += batch) {
        if (start > 0 && start * Threads >= count)
            break;
        decltype(fetch(0, 0, false)) fetched[batch];
        JP_UNROLL
        for (unsigned i = start; i < start + batch && i < Items; i++)
            fetched[i - start] = fetch(i, u64(thread) + i * Threads, is_real(i));
        JP_UNROLL
        for (unsigned i = start; i < start + batch && i < Items; i++)
            if (is_real(i))
                store(i, u64(thread) + i * Threads, fetched[i - start]);
    }
}

// Calls store(offset, fetch(offset)) below any `count`, with several fetches in flight.
template <unsigned Threads, class T, class Fetch, class Store>
JP_DEVICE void each_in_batches(unsigned count, Fetch fetch, Store store)
{
    constexpr unsigned batch = Threads == 1 ? 1 : sizeof(T) > 8 ? 4 : 8;
    JP_ROLLED
    for (u64 first = thread_in_block(); first < count; first += batch * Threads) {
        T fetched[batch];
        JP_UNROLL
        for (unsigned i = 0; i < batch; i++)
            fetched[i] = fetch(first + i * Threads < count ? first + i * Threads : first);
        JP_UNROLL
        for (unsigned i = 0; i < batch; i++)
            if (first + i * Threads < count)
                store(first + i * Threads, fetched[i]);
    }
}

template <unsigned Threads, class T> JP_DEVICE void prefetch_items(const T *first, unsigned count)
{
    if constexpr (line_bytes > 0) {
        JP_ROLLED
        for (unsigned at = thread_in_block() * line_bytes; at < count * sizeof(T); at += Threads * line_bytes)
            prefetch_line((const char *)first + at);
    }
}
}
