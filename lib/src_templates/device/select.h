// Select, partition and unique. Each wave sorts its items into up to three classes, packs them, and writes
// each class once the look-back has said where. Nothing is written before all earlier tiles have been read,
// which is what lets it work in place.
#pragma once

#include "heads.h"
#include "select_interface.h"
#include "tile_prefix.h"

namespace jp
{
template <class Call>
JP_DEVICE marks_of<Call> mark_selected(const Call &call, const key_column<Call> &keys, u64 first,
                                       unsigned valid, u64 saved_head)
{
    if constexpr (has_equal<Call>)
        return mark_heads(call, keys, first, valid, saved_head);
    else if constexpr (present<decltype(call.flags)>)
        return mark_flagged(call, first, valid);
    else
        return {valid, [&](unsigned row, unsigned i) { return call.keep(keys.at(row, i)); }};
}

// The items that fail go from `rest_start` on.
template <class Call>
JP_DEVICE void select_tile(const Call &call, const jp_select_tiles_args &args, u64 tiles, u64 rest_start)
{
    constexpr bool three_way = present<decltype(call.out_second)>,
                   has_rest = present<decltype(call.out_rest)>;
    using counts = item_counts<1 + three_way>;
    auto passed = [](const counts &some) { return some.of[0] + (three_way ? some.of[three_way] : 0); };
    tile_prefix<counts, Call> pass(args.tile_states, tiles);
    u64 first = pass.share() * Call::wave_items;
    unsigned valid = items_in_span(args.n, first, Call::wave_items);
    key_column<Call> keys(call.keys, first, valid);
    column<Call, decltype(call.values)> values(call.values, first, valid);
    pass.template fetch_ahead<Call::wave_items>(args.n, call.keys, call.values, call.flags);
    auto stage = [&](unsigned row, unsigned i, unsigned slot) {
        keys.stage(row, i, slot);
        values.stage(row, i, slot);
    };

    marks_of<Call> selected =
        mark_selected(call, keys, first, valid, args.saved_heads ? args.saved_heads + pass.tile : 0);
    marks_of<Call> second;
    counts own{{selected.pack(0, stage)}};
    if constexpr (three_way) {
        second = {valid, [&](unsigned row, unsigned i) {
                      return !selected.has(row, i) && call.second(keys.at(row, i));
                  }};
        own.of[1] = second.pack(own.of[0], stage) - own.of[0];
    }
    if constexpr (has_rest)
        selected.neither(second, valid).pack(passed(own), stage);
    keys.secure(args.key_spill, own.of[0]);
    values.secure(args.value_spill, own.of[0]);

    counts before = pass.before_wave(own, [](counts a, const counts &b) {
        JP_UNROLL
        for (unsigned i = 0; i <= three_way; i++)
            a.of[i] += b.of[i];
        return a;
    });
    keys.write(call.out, before.of[0], 0, own.of[0]);
    values.write(call.out_values, before.of[0], 0, own.of[0]);
    if constexpr (three_way)
        keys.write(call.out_second, before.of[1], own.of[0], own.of[1]);
    if constexpr (has_rest)
        keys.write(call.out_rest, rest_start + first - passed(before), passed(own), valid - passed(own));

    if (pass.tile + 1 == tiles && thread_in_block() + 1 == Call::threads) {
        call.out_count.write(0, before.of[0] + own.of[0]);
        if constexpr (three_way)
            call.out_second_count.write(0, before.of[1] + own.of[1]);
    }
}

template <class Call> JP_DEVICE void select_tiles(const Call &call, grid grid, jp_select_tiles_args args)
{
    u64 capacity = args.n;
    // A launch that spills has a block for each of its tiles.
    if (!is_counted<Call> || args.key_spill)
        grid = {args.first_tile + grid.block, args.tiles};
    for (jp::grid tile : tiles_of_count(call.counts, args.n, grid, column_tile_items<Call>))
        select_tile(call, args, tile.blocks, Call::rest_reversed ? capacity - args.n : 0);
}
}
