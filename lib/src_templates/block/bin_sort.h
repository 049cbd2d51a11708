// A counting sort of a tile into thousands of bins, for keys that spread evenly over a known range. Within a
// bin the order is left to chance.
#pragma once

#include "scan.h"

namespace jp
{
// Maps the numbers from 0 to `last` onto bins from 1, in order.
template <class Bits, unsigned Bins> class even_binning
{
    static_assert(Bins <= 1 << 16);
    unsigned shift, scale;

public:
    JP_DEVICE even_binning(Bits last)
    {
        unsigned width = 64 - leading_zeros(u64(last) | 1);
        shift = width > 16 ? width - 16 : 0;
        scale = ((Bins - 1) << 16) / (unsigned(last >> shift) + 1);
    }

    JP_DEVICE unsigned operator()(Bits number) const { return (unsigned(number >> shift) * scale >> 16) + 1; }
};

// All threads call, in turn: clear; a barrier; add for each key; start; add for each key; a barrier; and then
// begin and end.
template <unsigned Threads, unsigned Words> struct bin_counts {
    static constexpr unsigned bins = 2 * Threads * Words, crowd = 256;

    struct alignas(16) {
        union {
            u32 words[bins / 2]; // atomics have no smaller unit
            u16 counts[bins];
        };
    } table; // this struct lives in shared memory
    block_scan<u32, Threads> scan;

    JP_DEVICE void clear()
    {
        JP_UNROLL
        for (unsigned i = 0; i < Words; i++)
            table.words[thread_in_block() * Words + i] = 0;
    }

    // The second time, it gives the key a slot in its bin.
    JP_DEVICE unsigned add(unsigned bin)
    {
        unsigned shift = bin % 2 * 16;
        return u16(shared_add(&table.words[bin / 2], 1 << shift) >> shift);
    }

    struct total {
        unsigned keys;
        bool is_crowded; // some bin would take too long to sort
    };

    // Four barriers.
    JP_DEVICE total start()
    {
        block_barrier();
        u32 words[Words], sums = 0, any = 0;
        JP_UNROLL
        for (unsigned i = 0; i < Words; i++) {
            sums += words[i] = table.words[thread_in_block() * Words + i];
            any |= words[i];
        }
        bool is_crowded = u16(any | any >> 16) >= crowd;
        u32 before = u16(scan.exclusive_sum(u16(sums + (sums >> 16)) + (is_crowded << 16)));
        JP_UNROLL
        for (unsigned i = 0; i < Words; i++) {
            table.words[thread_in_block() * Words + i] = before * 0x10001 + (words[i] << 16);
            before += u16(words[i]) + (words[i] >> 16);
        }
        u32 all = scan.before[scan.waves];
        block_barrier();
        return {u16(all), all >> 16 > 0};
    }

    JP_DEVICE unsigned begin(unsigned bin) const { return table.counts[bin - 1]; }
    JP_DEVICE unsigned end(unsigned bin) const { return table.counts[bin]; }
};
}
