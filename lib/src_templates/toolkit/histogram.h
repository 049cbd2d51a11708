// Counting a block's items into bins.
#pragma once

#include "group.h"

namespace jitprim
{
// Items are numbers of bins, below Bins. The counters are integers of 32 or 64 bits, in shared or device
// memory.
template <class T, unsigned Threads, unsigned Items, unsigned Bins> struct block_histogram {
    using storage_type = empty_type;

    // No barrier.
    template <class Counter> JP_DEVICE void init_histogram(Counter *counts) const
    {
        for (unsigned bin = flat_block_thread_id(); bin < Bins; bin += jp::whole_block<Threads>::size)
            counts[bin] = 0;
    }

    // Adds to the counts. Ends with a barrier.
    template <class Counter>
    JP_DEVICE void composite(const T (&items)[Items], Counter *counts, storage_type = {}) const
    {
        jp::unrolled<Items>([&](unsigned i) { atomic_add(counts + unsigned(items[i]), 1); });
        syncthreads();
    }

    template <class Counter>
    JP_DEVICE void histogram(const T (&items)[Items], Counter *counts, storage_type = {}) const
    {
        init_histogram(counts);
        syncthreads();
        composite(items, counts);
    }
};
}
