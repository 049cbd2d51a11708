// Copying one view to another. A transform is a copy from a map.
#pragma once

#include "../block/move.h"
#include "../wave/rows.h"
#include "copy_interface.h"
#include "kernel.h"

namespace jp
{
template <class Call> JP_DEVICE void copy_tiles(const Call &call, grid grid, jp_copy_tiles_args args)
{
    using T = item_of<decltype(call.out)>;
    // A constant spares a counted call a division.
    u64 tile_items = Call::item_by_item ? args.tile_items : Call::threads * Call::rows * Call::run;
    for (jp::grid tile : tiles_of_count<false>(call.counts, args.n, grid, tile_items)) {
        if constexpr (Call::item_by_item) {
            u64 first = tile.block * tile_items;
            auto position = [=](unsigned k) { return first + k; };
            move_items<Call::threads>(call.in, call.out, items_in_span(args.n, first, tile_items), position,
                                      position);
        } else {
            using rows_type = wave_rows<T, Call::rows, Call::run>;
            u64 first = tile.block * tile_items + wave_id() * rows_type::size;
            unsigned valid = items_in_span(args.n, first, rows_type::size);
            if (valid == rows_type::size && runs_aligned<Call::run>(call.in) &&
                runs_aligned<Call::run>(call.out)) {
                rows_type rows;
                rows.load_whole(call.in, first);
                rows.store_whole(call.out, first);
                continue;
            }
            // One item a lane keeps the accesses coalesced at any alignment.
            wave_rows<T, (Call::run > 1 ? 4 : Call::rows), 1> rows;
            JP_ROLLED
            for (unsigned done = 0; done < valid; done += rows.size) {
                rows.template load<false>(call.in, first + done, valid - done);
                rows.template store<false>(call.out, first + done, valid - done);
            }
        }
    }
}
}
