// Loops over a tile's rows. In a striped tile the items go to the threads in turn. In a wave-striped one,
// each wave has neighbouring rows of its own.
#pragma once

#include "../thread/in_registers.h"

namespace jp
{
// Calls f(i, offset, whether that is below `count`) for this thread's items, which are `Step` apart. It
// unrolls.
template <unsigned Items, unsigned Step, class F> JP_DEVICE void each_row(unsigned first, unsigned count, F f)
{
    first = rematerialized(first);
    JP_UNROLL
    for (unsigned i = 0; i < Items; i++)
        f(i, u64(first) + i * Step, int(i * Step) < int(count - first));
}

template <unsigned Items> JP_DEVICE unsigned first_wave_striped()
{
    return wave_id() * wave_size * Items + lane_id();
}

template <unsigned Threads, unsigned Items, class F> JP_DEVICE void each_striped(unsigned count, F f)
{
    each_row<Items, Threads>(thread_in_block(), count, f);
}

template <unsigned Threads, unsigned Items, class F> JP_DEVICE void each_wave_striped(unsigned count, F f)
{
    each_row<Items, wave_size>(first_wave_striped<Items>(), count, f);
}

// Calls store(i, offset, fetch(i, offset, whether that is below `count`)) for the items that are. Fetches go
// a few at a time and unguarded, so that their reads overlap. A tile that is known to be `Whole` needs no
// guards.
template <unsigned Items, unsigned Step, bool Whole = false, class Fetch, class Store>
JP_DEVICE void store_rows(unsigned first, unsigned count, Fetch fetch, Store store)
{
    constexpr unsigned batch = (Items - 1) / ((Items + 7) / 8) + 1;
    first = rematerialized(first);
    auto is_real = [&](unsigned i) { return Whole || int(i * Step) < int(count - first); };
    JP_UNROLL
    for (unsigned start = 0; start < Items; start += batch) {
        if (start > 0 && !is_real(start))
            break;
        decltype(fetch(0, 0, false)) fetched[batch];
        JP_UNROLL
        for (unsigned i = start; i < start + batch && i < Items; i++)
            fetched[i - start] = fetch(i, u64(first) + i * Step, is_real(i));
        JP_UNROLL
        for (unsigned i = start; i < start + batch && i < Items; i++)
            if (is_real(i))
                store(i, u64(first) + i * Step, fetched[i - start]);
    }
}

// Calls store(offset, fetch(offset)) below any `count`, with several fetches in flight.
template <unsigned Threads, class T, unsigned InFlight = (sizeof(T) > 8 ? 4 : 8), class Fetch, class Store>
JP_DEVICE void each_in_batches(unsigned count, Fetch fetch, Store store)
{
    constexpr unsigned batch = unrolls_freely ? InFlight : InFlight > 4 ? 2 : 1;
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
