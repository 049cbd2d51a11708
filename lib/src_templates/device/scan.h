#pragma once

#include "../block/scan.h"
#include "../thread/bulky.h"
#include "look_back.h"

namespace jp
{
// Without `init`, an exclusive scan starts from its operator's identity.
template <class T, class Op> struct identity_view {
    using item = T;
    JP_DEVICE void read(u64, T &to) const { to = Op::identity(); }
};

template <class Call> JP_DEVICE auto scan_start(const Call &call)
{
    if constexpr (Call::exclusive && !present<decltype(call.init)>)
        return identity_view<item_of<decltype(call.out)>, decltype(call.combine)>{};
    else
        return call.init;
}

template <class Call> JP_DEVICE void scan_tiles(const Call &given, grid grid, u64 n, u64 *states)
{
    const accumulation<Call> &call = given;
    using T = item_of<decltype(call.out)>;
    using rows_type = wave_rows<T, Call::rows, Call::run>;
    constexpr unsigned tile_items = Call::threads * Call::rows * Call::run;
    struct storage {
        block_scan<T, Call::threads> scan;
        u64 ticket;
    };
    storage &memory = shared<storage>();
    look_back<T, Call::slot_words> earlier(states, grid.blocks);
    auto start = scan_start(call);

    u64 tile = earlier.take_tile(memory.ticket), first = tile * tile_items + wave_id() * rows_type::size;
    unsigned valid = items_in_span(n, first, rows_type::size);
    auto &&rows = new_rows<rows_type>();
    rows.load(call.in, first, valid);

    // A built-in operator may as well run on the zeros past the end, which spares a guard on every item.
    auto real = [=] {
        return is_builtin<decltype(call.combine)> && wave_size > 1 ? rows_type::size : afresh(valid);
    };
    T total = scan_rows<Call::exclusive>(rows, real(), call.combine);
    unsigned full_waves = items_in_span(n, tile * tile_items, tile_items) / rows_type::size;
    T through = memory.scan.through_waves(total, full_waves, call.combine), prefix{};
    if (wave_id() == 0) {
        T tile_total = from_lane(through, memory.scan.waves - 1);
        if (earlier.before_tile(tile, tile_total, start, call.combine, prefix) && lane_id() < full_waves)
            through = call.combine(prefix, through);
    }
    prefix = memory.scan.before_wave(through, prefix);
    if (present<decltype(start)> || first > 0)
        prepend<Call::exclusive>(prefix, rows, real(), call.combine);

    rows.store(call.out, first, afresh(valid));
}
}
