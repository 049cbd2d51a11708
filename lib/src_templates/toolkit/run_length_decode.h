// Expanding runs into items, across a block.
#pragma once

#include "block_scan.h"

namespace jitprim
{
// Holds the block's runs, Runs from each thread, and expands any window of them, Items into each thread. Runs
// may be empty. All threads make one, with three barriers.
template <class T, unsigned Threads, unsigned Runs, unsigned Items, class Offset = unsigned>
class block_run_length_decode
{
    static constexpr unsigned runs = Threads * Runs;
    struct contents {
        typename block_scan<Offset, Threads>::storage_type scan;
        Offset starts[runs];
        T values[runs];
    } & held;

public:
    using storage_type = jp::raw_storage<contents>;

    template <class Length>
    JP_DEVICE block_run_length_decode(storage_type &storage, const T (&values)[Runs],
                                      const Length (&lengths)[Runs], Offset &total)
        : held(*storage)
    {
        Offset starts[Runs];
        unrolled_copy<Runs>(lengths, starts);
        block_scan<Offset, Threads>().exclusive_scan(starts, starts, 0, total, held.scan);
        unrolled_copy<Runs>(starts, held.starts + flat_block_thread_id() * Runs);
        unrolled_copy<Runs>(values, held.values + flat_block_thread_id() * Runs);
        syncthreads();
    }

    // The window that begins at `from`, in the blocked arrangement, with each item's offset in its run. Past
    // the total, the last run goes on.
    JP_DEVICE void run_length_decode(T (&items)[Items], Offset (&offsets)[Items], Offset from = 0) const
    {
        unsigned run = 0;
        jp::unrolled<Items>([&](unsigned i) {
            Offset place = from + flat_block_thread_id() * Items + i;
            if (run + 1 < runs && held.starts[run + 1] <= place)
                run += upper_bound(held.starts + run + 1, runs - run - 1, place);
            items[i] = held.values[run];
            offsets[i] = place - held.starts[run];
        });
    }

    JP_DEVICE void run_length_decode(T (&items)[Items], Offset from = 0) const
    {
        Offset offsets[Items];
        run_length_decode(items, offsets, from);
    }
};
}
