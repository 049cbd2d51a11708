// Runs `f` once on each item. Neighbouring lanes take neighbouring items, so its accesses can coalesce.
#pragma once

#include "../thread/compare_at.h"
#include "for_each_interface.h"
#include "kernel.h"

namespace jp
{
template <class Call> JP_DEVICE void for_each_item(const Call &call, grid grid, jp_for_each_item_args args)
{
    if (!cut_to_count(call.counts, args.n, grid, args.tile_items))
        return;
    u64 first = grid.block * args.tile_items;
    unsigned valid = items_in_span(args.n, first, args.tile_items);
    if constexpr (Call::held_items > 0) {
        // `f` may write anywhere, so the compiler would not move a read ahead of it.
        if (valid == Call::threads * Call::held_items) {
            item_of<decltype(call.in)> items[Call::held_items];
            JP_UNROLL
            for (unsigned i = 0; i < Call::held_items; i++)
                call.in.read(first + i * Call::threads + thread_in_block(), items[i]);
            JP_UNROLL
            for (const auto &item : items)
                call.f(item);
            return;
        }
    }
    JP_ROLLED
    for (unsigned i = thread_in_block(); i < valid; i += Call::threads)
        call.f(operand(call.in, first + i));
}
}
