// For kernels whose blocks wait for earlier tiles.
#pragma once

#include "kernel.h"
#include "zeroed_interface.h"

namespace jp
{
// How far a block fetches ahead of its own tile.
constexpr unsigned tiles_ahead = 96;

// Blocks may start in any order. Taking tiles in the order of starting means that a block waits only for
// blocks that are running. All threads call it. One barrier.
JP_DEVICE u64 take_ticket(u64 *counter, u64 &in_shared_memory)
{
    if (thread_in_block() == 0)
        in_shared_memory = device_add(counter, 1);
    block_barrier();
    return u64(uniform(u32(in_shared_memory >> 32))) << 32 | uniform(u32(in_shared_memory));
}

// `given` is what the host's jpi_zeroed gave.
JP_DEVICE u64 *zeroed(u64 given)
{
    return global<u64>(JP_ZEROED_ADDRESS(given));
}

// All threads of the first launch that is given it call this.
template <unsigned Threads> JP_DEVICE void zero_other_buffer(u64 given, grid grid)
{
    if (!(given & JP_CLEARS_OTHER))
        return;
    u64 *other = zeroed(given ^ JP_ZEROED_BUFFER_BYTES);
    JP_ROLLED
    for (u64 i = grid.block * Threads + thread_in_block(); i <= given % JP_ZEROED_BUFFER_BYTES / sizeof(u64);
         i += grid.blocks * Threads)
        other[i] = 0;
}

// The kernel that zeroes counters and tile states before their use.
template <class Call> JP_DEVICE void clear(const Call &call, grid grid, jp_clear_args args)
{
    if constexpr (is_counted<Call>)
        if (args.one_for_each_item)
            args.count = counted(call.counts, args.count);
    u64 *words = args.words;
    u64 first = grid.block * args.per_block;
    for (unsigned i = thread_in_block(); i < items_in_span(args.count, first, args.per_block);
         i += Call::threads)
        words[first + i] = 0;
}
}
