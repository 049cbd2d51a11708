// Each task folds one piece of the input, and the pieces' totals are then folded in their order.
#pragma once

#include "fold.h"
#include "reduce_interface.h"

namespace jp
{
template <class Given> JP_DEVICE void reduce_pieces(const Given &given, grid, jp_reduce_pieces_args args)
{
    const accumulation<Given> &call = given;
    using T = total_of<accumulation<Given>>;
    u64 n = counted(call.counts, args.n);
    if (n == 0)
        return write_empty_reduction(given, 0);

    u64 piece_items =
        cpu::divide_up(n, JP_LEAST_REDUCED_ITEMS * JP_MOST_REDUCED_PIECES) * JP_LEAST_REDUCED_ITEMS;
    T total, *totals = n <= piece_items ? &total : args.totals;
    cpu::each_piece(n, piece_items, [=](u64 piece, u64 begin, u64 end) {
        totals[piece] = cpu::fold(call.in, begin, end, call.combine);
    });
    // In pairs, so that the rounding of a float sum grows slowly.
    for (u64 pieces = cpu::divide_up(n, piece_items), step = 1; step < pieces; step *= 2)
        for (u64 piece = 0; piece + step < pieces; piece += 2 * step)
            totals[piece] = call.combine(totals[piece], totals[piece + step]);
    if constexpr (present<decltype(call.init)>)
        totals[0] = call.combine(load(call.init, 0), totals[0]);
    call.out.write(0, totals[0]);
}
}
