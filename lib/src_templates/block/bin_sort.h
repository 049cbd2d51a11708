// A counting sort of a tile into thousands of bins, for keys that spread evenly over a known range. Within a
// bin the order is left to chance.
#pragma once

#include "scan.h"

namespace jp
{
// Maps the numbers from 0 to `last` onto bins, in order.
template <class Bits, unsigned Bins> class even_binning
{
    static_assert(Bins <= 1 << 16);
    unsigned shift = 0, scale;

public:
    JP_DEVICE even_binning(Bits last)
    {
        if (unsigned width = 64 - leading_zeros(u64(last) | 1); sizeof(Bits) > 4 && width > 32)
            shift = width - 32;
        // One spare bin makes up for the rounding, and the last stays empty.
        float exact = (Bins - 2) / (float(u32(last >> shift)) + 1);
        scale = exact < 1 ? u32(exact * 0x1p32f) : ~0u;
    }

    JP_DEVICE unsigned operator()(Bits number) const
    {
        return unsigned(u64(u32(number >> shift)) * scale >> 32);
    }
};

// All threads call, in turn: clear; a barrier; add for each key; start; and then slot, begin and end.
template <unsigned Threads, unsigned Words> struct bin_counts {
    static constexpr unsigned bins = 2 * Threads * Words, usual_most = 7;

    struct alignas(16) {
        union {
            u32 words[bins / 2]; // atomics have no smaller unit
            u16 counts[bins];
        };
    } table; // this struct lives in shared memory
    block_scan<u32, Threads> scan;
    lane_mask used_bits; // no count has a bit outside these

    JP_DEVICE void clear()
    {
        JP_UNROLL
        for (unsigned i = 0; i < Words; i++)
            table.words[thread_in_block() * Words + i] = 0;
        if (thread_in_block() == 0)
            used_bits = usual_most;
    }

    // Gives a wanted key its ticket. Adding nothing to a word of its own spares the others a branch.
    JP_DEVICE u32 add(unsigned bin, bool wanted)
    {
        unsigned shift = bin * 16 % 32;
        u32 old = shared_add(&table.words[wanted ? bin / 2 : thread_in_block()], u32(wanted) << shift);
        return rematerialized(bin << 16 | u16(old >> shift));
    }

    struct total {
        unsigned keys, most_in_bin; // the second is a bound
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
        if (u16 bits = any | any >> 16; bits > usual_most)
            shared_or(&used_bits, bits);
        u32 before = scan.exclusive_sum(u16(sums + (sums >> 16)));
        JP_UNROLL
        for (unsigned i = 0; i < Words; i++) {
            table.words[thread_in_block() * Words + i] = before * 0x10001 + (words[i] << 16);
            before += u16(words[i]) + (words[i] >> 16);
        }
        total all{scan.before[scan.waves], u32(used_bits)};
        block_barrier();
        return all;
    }

    JP_DEVICE unsigned begin(unsigned bin) const { return table.counts[bin]; }
    JP_DEVICE unsigned end(unsigned bin) const { return table.counts[bin + 1]; }
    JP_DEVICE unsigned slot(u32 ticket) const { return begin(ticket >> 16) + u16(ticket); }
};
}
