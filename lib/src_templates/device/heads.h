// Marking the items that a call's `flags` name, or that begin a run of its `keys`.
#pragma once

#include "../block/column.h"
#include "../thread/heads.h"
#include "kernel.h"
#include "tiles_interface.h"

namespace jp
{
template <class Call> using key_column = column<Call, decltype(Call::keys)>;

template <class Call> constexpr unsigned column_tile_items = Call::threads / wave_size *Call::wave_items;

// As tiles_of_count, for tiles that also cover position n.
template <class Call> JP_DEVICE auto tiles_through_end(const Call &call, u64 &n, grid grid)
{
    n = counted(call.counts, n);
    return own_tiles<is_counted<Call>>(grid, n / column_tile_items<Call> + 1);
}

template <class Call> JP_DEVICE bool begins_run(const Call &call, u64 i)
{
    return i == 0 || differs_from_previous(call, i);
}

// In place, a tile may find the key before it overwritten, so this runs first.
template <class Call> JP_DEVICE void save_heads(const Call &call, grid grid, jp_save_heads_args args)
{
    bool *saved = args.saved;
    if constexpr (is_counted<Call>)
        args.tiles = (counted(call.counts, args.n) + column_tile_items<Call> - 1) / column_tile_items<Call>;
    if constexpr (has_equal<Call>)
        if (u64 tile = grid.block * Call::threads + thread_in_block(); tile < args.tiles)
            saved[tile] = begins_run(call, tile * args.tile_items);
}

// All lanes call these, for the `valid` items of the share at `first`.

// `saved` is the address of the tile's entry from save_heads, or 0.
template <class Call>
JP_DEVICE marks_of<Call> mark_heads(const Call &call, const key_column<Call> &keys, u64 first, unsigned valid,
                                    u64 saved = 0)
{
    bool first_begins = false;
    if (lane_id() == 0 && valid > 0)
        first_begins = saved && wave_id() == 0 ? *global<bool>(saved) : begins_run(call, first);
    auto differs = [&](const auto &a, const auto &b) { return !call.equal(a, b); };
    if constexpr (Call::by_index)
        return {valid, [&](unsigned, unsigned) {
                    return lane_id() == 0 ? first_begins : differs(keys.before_own(), keys.at(0, 0));
                }};
    else
        return mark_changes<Call::rows, Call::run>(
            valid, first_begins, [&](unsigned row, unsigned i) -> auto & { return keys.at(row, i); },
            differs);
}

template <class Call> JP_DEVICE marks_of<Call> mark_flagged(const Call &call, u64 first, unsigned valid)
{
    // Each way makes its own marks. Were the flags to meet first, each would take a register.
    using rows_type = wave_rows<bool, Call::rows, Call::run>;
    if constexpr (has_runs<decltype(call.flags)>) {
        if (valid == rows_type::size && runs_aligned<Call::run>(call.flags)) {
            rows_type flags;
            flags.load_whole(call.flags, first);
            return {rows_type::size, [&](unsigned row, unsigned i) { return flags.items[row][i]; }};
        }
        if (valid == rows_type::size) // unguarded reads overlap
            return {rows_type::size, [&, own = first + rows_type::lane_start()](unsigned row, unsigned i) {
                        return load(call.flags, own + (row * rows_type::row_items + i));
                    }};
    }
    return {valid, [&](unsigned row, unsigned i) {
                unsigned offset = marks_of<Call>::offset(row, i);
                return offset < valid && load(call.flags, first + offset);
            }};
}

// Position n counts as a head, since it ends the last run. Gives whether this share holds it.
template <class Call> JP_DEVICE bool mark_end(marks_of<Call> &heads, u64 first, u64 n)
{
    bool holds_end = n - first < share_items<Call>;
    if (holds_end)
        heads.mark(n - first);
    return holds_end;
}
}
