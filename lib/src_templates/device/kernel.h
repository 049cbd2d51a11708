// What every module has. A kernel is a function of (call, grid, args). `call` holds the views, operators and
// settings under the names that the host gave them, and `args` is declared in an interface header.
#pragma once

#include "../platform/launch_interface.h"
#include "../thread/adaptors.h"
#include "../thread/counts.h"
#include "../thread/operators.h"
#include "kernel_interface.h"

namespace jp
{
struct grid {
    u64 block, blocks;
};

// Makes a launch that was planned for the capacity `n` look like one for the count: it cuts `n`, and cuts the
// grid to the blocks that then have items, or to one. Gives false in the other blocks, which just end.
template <class Counts> JP_DEVICE bool cut_to_count(const Counts &counts, u64 &n, grid &grid, u64 block_items)
{
    if constexpr (present<Counts>) {
        n = counted(counts, n);
        if (grid.block > 0 && grid.block * block_items >= n)
            return false;
        grid.blocks = n > block_items ? (n - 1) / block_items + 1 : 1;
    }
    return true;
}

// The tiles that fall to a block, for a range-based loop, with a barrier between two if it shares memory. A
// plain call has a block for each tile. A counted one has fewer, since even an idle block takes time.
template <bool IsCounted, bool SharesMemory = true> struct own_tiles {
    grid tile;
    u64 left;

    // For a launch of jpi_blocks_for_tiles.
    JP_DEVICE own_tiles(grid launched, u64 tiles) : tile(launched), left(1)
    {
        if constexpr (IsCounted) {
            u64 each = tiles > launched.blocks ? tiles / launched.blocks : 0;
            u64 longer = tiles - each * launched.blocks; // the first blocks, so that the last end soon
            tile = {launched.block * each + clamped(launched.block, longer), tiles};
            left = each + (launched.block < longer);
        }
    }

    JP_DEVICE own_tiles begin() const { return *this; }
    JP_DEVICE u64 end() const { return 0; }
    JP_DEVICE bool operator!=(u64) const { return left > 0; }
    JP_DEVICE grid operator*() const { return tile; }
    JP_DEVICE void operator++()
    {
        tile.block++;
        left = IsCounted ? left - 1 : 0;
        if (left && SharesMemory)
            block_barrier();
    }
};

// Cuts `n` as cut_to_count does.
template <bool SharesMemory = true, class Counts>
JP_DEVICE auto tiles_of_count(const Counts &counts, u64 &n, grid grid, u64 tile_items)
{
    n = counted(counts, n);
    return own_tiles<present<Counts>, SharesMemory>(grid, n > tile_items ? (n - 1) / tile_items + 1 : 1);
}

// Calls f(i) once for each i below `count`, of which each block has `per_block`.
template <unsigned Threads, class F> JP_DEVICE void each_in_share(grid grid, u64 count, u64 per_block, F f)
{
    u64 first = grid.block * per_block;
    for (unsigned i = thread_in_block(); i < items_in_span(count, first, per_block); i += Threads)
        f(first + i);
}

template <unsigned Bytes, bool Staged> struct alignas(16) kernel_argument {
    jp_launch_header header;
    char inline_values[Bytes];

    JP_DEVICE const char *values() const
    {
        return Staged ? global<char>(header.staged_values) : inline_values;
    }
    JP_DEVICE grid place() const { return {u64(header.first_block) + block_in_launch(), header.blocks}; }
    template <class Args> JP_DEVICE Args args() const { return *(const Args *)header.args; }
};

// Values too large for a kernel's argument reach scratch through the arguments of several launches of this.
// Unlike a copy from the host, that can be captured in a graph.
using staging_argument = kernel_argument<JP_INLINE_VALUE_BYTES, false>;
template <unsigned Threads> JP_DEVICE void stage_values(const staging_argument &argument)
{
    auto args = argument.args<jp_stage_values_args>();
    u32 *to = args.to;
    for (u64 i = thread_in_block(); i * 4 < args.bytes; i += Threads)
        to[i] = ((const u32 *)argument.inline_values)[i];
}

// Copies a count that the call will overwrite, so that blocks which start late still find it.
template <unsigned Threads> JP_DEVICE void save_count(const staging_argument &argument)
{
    auto args = argument.args<jp_save_count_args>();
    u8 *from = args.from, *to = args.to;
    JP_ROLLED
    for (unsigned i = thread_in_block(); i < args.bytes; i += Threads)
        to[i] = from[i];
}
}
