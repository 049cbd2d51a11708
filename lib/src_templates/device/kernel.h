// What every module has. A kernel is a function of (call, grid, words...): `call` holds the views, operators
// and settings under the names that the host gave them, and each word is a count or an address in scratch.
#pragma once

#include "../platform/launch_interface.h"
#include "../thread/adaptors.h"
#include "../thread/operators.h"

namespace jp
{
struct grid {
    u64 block, blocks;
};

struct word {
    u64 bits;
    JP_DEVICE operator u64() const { return bits; }
    template <class T> JP_DEVICE operator T *() const { return global<T>(bits); }
};

template <unsigned Bytes, bool Staged> struct alignas(16) kernel_argument {
    jp_launch_header header;
    char inline_values[Bytes];

    JP_DEVICE const char *values() const
    {
        return Staged ? global<char>(header.staged_values) : inline_values;
    }
    JP_DEVICE grid place() const { return {u64(header.first_block) + block_in_launch(), header.blocks}; }
    JP_DEVICE word operator[](unsigned i) const { return {header.words[i]}; }
};

// Values too large for a kernel's argument reach scratch through the arguments of several launches of this.
// Unlike a copy from the host, that can be captured in a graph.
using staging_argument = kernel_argument<JP_INLINE_VALUE_BYTES, false>;
template <unsigned Threads> JP_DEVICE void stage_values(const staging_argument &argument)
{
    u32 *to = argument[0];
    for (u64 i = thread_in_block(); i * 4 < argument[1].bits; i += Threads)
        to[i] = ((const u32 *)argument.inline_values)[i];
}
}
