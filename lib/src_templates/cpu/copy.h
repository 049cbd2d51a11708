// Copying one view to another. A transform is a copy from a map.
#pragma once

#include "parallel.h"
#include "pass_interface.h"

namespace jp
{
template <class Call> JP_DEVICE void copy_pieces(const Call &call, grid, jp_copy_pieces_args args)
{
    using T = item_of<decltype(call.out)>;
    cpu::each_range(counted(call.counts, args.n), sizeof(T), [=](u64 begin, u64 end) {
        if constexpr (is_array<decltype(call.in)> && is_array<decltype(call.out)>) {
            __builtin_memmove(call.out.address(begin), call.in.address(begin), (end - begin) * sizeof(T));
        } else {
            JP_INDEPENDENT
            for (u64 i = begin; i < end; i++)
                call.out.write(i, operand(call.in, i));
        }
    });
}
}
