// Pair p is items p and p + 1. It gives the output at the right one, or with `right` at the left one. The
// item that is left over goes through `lone`.
#pragma once

#include "parallel.h"
#include "pass_interface.h"

namespace jp
{
template <class Call> JP_DEVICE void difference_pieces(const Call &call, grid, jp_difference_pieces_args args)
{
    using T = item_of<decltype(call.in)>;
    constexpr bool right = Call::right;
    u64 n = counted(call.counts, args.n);
    if (n == 0)
        return;
    // Neighbouring pieces share an item, which in place one of them overwrites.
    T *edges = args.edges;
    for (u64 edge = 0; edges && (edge + 1) * args.piece_items < n - 1; edge++)
        call.in.read((edge + 1) * args.piece_items, edges[edge]);

    cpu::each_piece(n - 1, args.piece_items, [=](u64 piece, u64 begin, u64 end) {
        if (is_array<decltype(call.in)> && !args.in_place) {
            JP_INDEPENDENT
            for (u64 i = begin; i < end; i++)
                call.out.write(i + !right, call.f(load(call.in, i + !right), load(call.in, i + right)));
            return;
        }
        // Otherwise each item is read once, and before it is overwritten.
        constexpr u64 batch = (4096 + sizeof(T) - 1) / sizeof(T);
        T items[batch + 1];
        items[0] = !right && edges && piece > 0 ? edges[piece - 1] : load(call.in, begin);
        for (u64 first = begin; first < end; first += batch) {
            u64 pairs = cpu::least(batch, end - first);
            bool ends_at_edge = right && edges && first + pairs == end && end < n - 1;
            for (u64 i = 1; i <= pairs - ends_at_edge; i++)
                call.in.read(first + i, items[i]);
            if (ends_at_edge)
                items[pairs] = edges[piece];
            JP_INDEPENDENT
            for (u64 i = 0; i < pairs; i++)
                call.out.write(first + i + !right, call.f(items[i + !right], items[i + right]));
            items[0] = items[pairs];
        }
    });
    u64 lone = right ? n - 1 : 0;
    call.out.write(lone, call.lone(load(call.in, lone)));
}
}
