// Runs `f` once on each item.
#pragma once

#include "parallel.h"
#include "pass_interface.h"

namespace jp
{
template <class Call> JP_DEVICE void for_each_piece(const Call &call, grid, jp_for_each_piece_args args)
{
    cpu::each_range(counted(call.counts, args.n), sizeof(item_of<decltype(call.in)>),
                    [=](u64 begin, u64 end) {
                        for (u64 i = begin; i < end; i++)
                            call.f(operand(call.in, i));
                    });
}
}
