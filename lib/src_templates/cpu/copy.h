// Copying one view to another. A transform is a copy from a map.
#pragma once

#include "parallel.h"
#include "pass_interface.h"

namespace jp
{
template <class Call> JP_DEVICE void copy_pieces(const Call &call, grid, jp_copy_pieces_args args)
{
    using T = item_of<decltype(call.out)>;
    u64 n = counted(call.counts, args.n);
    if constexpr (is_array<decltype(call.in)> && is_array<decltype(call.out)>) {
        // In long pieces, which the C library copies past the cache.
        u64 piece_items = cpu::most(cpu::divide_up(n, cpu::seats()), (1 << 20) / sizeof(T));
        cpu::parallel_for(cpu::divide_up(n, piece_items), [=](u64 piece) {
            u64 begin = piece * piece_items;
            __builtin_memmove(call.out.address(begin), call.in.address(begin),
                              cpu::least(piece_items, n - begin) * sizeof(T));
        });
    } else {
        cpu::each_range(n, sizeof(T), [=](u64 begin, u64 end) {
            JP_INDEPENDENT
            for (u64 i = begin; i < end; i++)
                call.out.write(i, operand(call.in, i));
        });
    }
}
}
