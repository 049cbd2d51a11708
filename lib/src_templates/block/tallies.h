// A block's counts of fewer than 2^32 samples, in shared memory. All threads make a tally, and call clear,
// add and flush with a barrier between each two.
#pragma once

#include "../platform/platform.h"

namespace jp
{
// Counts every bin. Where there is room, lanes have copies of their own, which no skew can make collide.
template <unsigned Threads, unsigned Words> class whole_tally
{
    static constexpr unsigned banks = 32;
    static_assert(Words % banks == 0);

    u32 *counts;
    unsigned bins, copies = 1;

    JP_DEVICE unsigned padded_bins() const { return (bins + banks - 1) / banks * banks; }
    JP_DEVICE u32 *count(unsigned bin, unsigned copy) const
    {
        return counts + (copy & (copies - 1)) + bin * copies;
    }

public:
    static constexpr bool is_whole = true;
    struct storage {
        u32 counts[Words + banks];
    };

    JP_DEVICE whole_tally(storage &memory, unsigned bins) : counts(pinned(memory.counts)), bins(bins)
    {
        while (copies < banks && 2 * copies * padded_bins() <= Words)
            copies *= 2;
    }

    // Coarse data fills bins that are a power of two apart, and those would share a bank. This undoes itself.
    JP_DEVICE static unsigned scattered(unsigned bin) { return bin ^ bin / banks % banks; }

    JP_DEVICE void clear() const
    {
        for (unsigned i = thread_in_block(); i < (padded_bins() + 1) * copies; i += Threads)
            counts[i] = 0;
    }

    // What is not wanted goes to spare counts, which is quicker than a branch.
    JP_DEVICE void add(unsigned bin, bool wanted = true) const
    {
        shared_add(count(wanted ? bin : padded_bins(), lane_id()), 1);
    }

    // Calls f(bin, count) for the bins that are not empty.
    template <class F> JP_DEVICE void flush(F f) const
    {
        for (unsigned bin = thread_in_block(); bin < padded_bins(); bin += Threads) {
            u32 total = 0;
            for (unsigned copy = 0; copy < copies; copy++)
                total += *count(bin, lane_id() + copy);
            if (total)
                f(bin, total);
        }
    }
};

// Counts only the bins that won a slot. They are nominated from a random sample, so a bin that is common
// enough for its additions to queue up in device memory is nearly sure of one.
template <unsigned Threads, unsigned Words> class common_tally
{
    static constexpr unsigned slots = Words / 2;

public:
    static constexpr bool is_whole = false;
    static constexpr unsigned nominees = slots;
    struct storage {
        u32 bins[slots], counts[slots];
    };

    // Each block hashes in its own way, so that two bins seldom compete for a slot.
    JP_DEVICE common_tally(storage &memory, u64 block)
        : memory(*pinned(&memory)), factor(0x9e3779b1 * u32(2 * block + 1))
    {
    }

    JP_DEVICE void clear() const
    {
        for (unsigned i = thread_in_block(); i < slots; i += Threads) {
            memory.bins[i] = ~0u;
            memory.counts[i] = 0;
        }
    }

    // These two come between clear and add.
    JP_DEVICE void nominate(u32 bin) const
    {
        if (shared_add(&memory.counts[slot(bin)], 1) == 0)
            memory.bins[slot(bin)] = bin;
    }

    JP_DEVICE void close_nominations() const
    {
        for (unsigned i = thread_in_block(); i < slots; i += Threads)
            memory.counts[i] = 0;
    }

    // False if the bin has no slot.
    JP_DEVICE bool add(u32 bin) const
    {
        if (memory.bins[slot(bin)] != bin)
            return false;
        shared_add(&memory.counts[slot(bin)], 1);
        return true;
    }

    template <class F> JP_DEVICE void flush(F f) const
    {
        for (unsigned i = thread_in_block(); i < slots; i += Threads)
            if (memory.counts[i])
                f(memory.bins[i], memory.counts[i]);
    }

private:
    storage &memory;
    u32 factor;

    JP_DEVICE unsigned slot(u32 bin) const { return u64(bin * factor) * slots >> 32; }
};
}
