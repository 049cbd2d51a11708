// What every module has. A kernel is a function of (call, grid, args). `call` holds the views, operators and
// settings under the names that the host gave them, and `args` is declared in an interface header.
#pragma once

#include "../platform/launch_interface.h"
#include "../thread/adaptors.h"
#include "../thread/operators.h"
#include "kernel_interface.h"

namespace jp
{
struct grid {
    u64 block, blocks;
};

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
}
