// Runs `f` once on each item. Neighbouring lanes take neighbouring items, so its accesses can coalesce.
#pragma once

#include "../thread/compare_at.h"
#include "for_each_interface.h"
#include "kernel.h"

namespace jp
{
template <class Call> JP_DEVICE void for_each_item(const Call &call, grid grid, jp_for_each_item_args args)
{
    constexpr unsigned tile_items = Call::threads * (Call::held_items ? Call::held_items : 1);
    for (jp::grid tile : tiles_of_count<false>(call.counts, args.n, grid, tile_items)) {
        u64 first = tile.block * tile_items;
        unsigned valid = items_in_span(args.n, first, tile_items);
        if constexpr (Call::held_items > 0) {
            // `f` may write anywhere, so the compiler would not move a read ahead of it.
            if (valid == tile_items) {
                item_of<decltype(call.in)> items[Call::held_items];
                JP_UNROLL
                for (unsigned i = 0; i < Call::held_items; i++)
                    call.in.read(first + i * Call::threads + thread_in_block(), items[i]);
                JP_UNROLL
                for (const auto &item : items)
                    call.f(item);
                continue;
            }
        }
        JP_ROLLED
        for (unsigned i = thread_in_block(); i < valid; i += Call::threads)
            call.f(operand(call.in, first + i));
    }
}
}
