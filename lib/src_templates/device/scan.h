// Inclusive and exclusive scans, in one pass.
#pragma once

#include "../thread/accumulation.h"
#include "scan_interface.h"
#include "tile_prefix.h"

namespace jp
{
template <class Call> JP_DEVICE void scan_tiles(const Call &given, grid grid, jp_scan_tiles_args args)
{
    const accumulation<Call> &call = given;
    using T = total_of<accumulation<Call>>;
    using rows_type = wave_rows<T, Call::rows, Call::run>;
    constexpr unsigned tile_items = Call::threads * Call::rows * Call::run;
    auto start = scan_start(call);
    for (jp::grid tile : tiles_of_count(call.counts, args.n, grid, tile_items)) {

        tile_prefix<T, Call> pass(args.tile_states, tile.blocks);
        u64 first = pass.share() * rows_type::size;
        unsigned valid = items_in_span(args.n, first, rows_type::size);
        rows_type rows;
        rows.load(call.in, first, valid);
        pass.template fetch_ahead<rows_type::size>(args.n, call.in);

        auto real = [=] { return items_to_combine<decltype(call.combine)>(valid, rows_type::size); };
        T total = scan_rows<Call::exclusive>(rows, real(), call.combine);
        unsigned full_waves = items_in_span(args.n, pass.tile * tile_items, tile_items) / rows_type::size;
        T prefix = pass.before_wave(total, call.combine, full_waves, start);
        if (present<decltype(start)> || first > 0)
            prepend<Call::exclusive>(prefix, rows, real(), call.combine);

        rows.store(call.out, first, rematerialized(valid));
    }
}
}
