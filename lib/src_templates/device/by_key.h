// Scans and reductions that start afresh at each head. What passes between tiles is the total of the run that
// is still open.
#pragma once

#include "../thread/accumulation.h"
#include "heads.h"
#include "tile_prefix.h"

namespace jp
{
// A reduction counts the heads in 64 bits. A scan only notes, in 32, whether there is one.
template <class Heads, class T> struct open_run {
    Heads heads;
    T total;
};

// All threads call it. Scans the wave's rows in place, and gives the heads before them.
template <bool Exclusive, class Call, class Heads, class T, class Rows>
JP_DEVICE Heads scan_runs(const Call &call, const tile_prefix<open_run<Heads, T>, Call> &pass, Rows &rows,
                          u64 n, const marks_of<Call> &heads, Heads head_count)
{
    using run = open_run<Heads, T>;
    constexpr unsigned tile_items = Call::threads * Call::rows * Call::run;
    unsigned valid = items_in_span(n, pass.share() * Rows::size, Rows::size);
    unsigned full_waves = items_in_span(n, pass.tile * tile_items, tile_items) / Rows::size;
    run own{head_count,
            scan_rows<Exclusive>(rows, items_to_combine<decltype(call.combine)>(valid, Rows::size),
                                 call.combine, heads)};
    // An exclusive scan leaves the open run's total at the head that ends it.
    unsigned continuing = heads.before_first() + Exclusive;
    auto join = [&](const run &a, const run &b) {
        run both{Heads(sizeof(Heads) == 8 ? a.heads + b.heads : a.heads | b.heads), b.total};
        if (!b.heads)
            both.total = call.combine(a.total, b.total);
        return both;
    };
    run before = pass.before_wave(own, join, full_waves);
    unsigned reach = items_in_span(n + Exclusive, pass.share() * Rows::size, Rows::size);
    if (pass.share() > 0)
        prepend<Exclusive>(before.total, rows, continuing < reach ? continuing : reach, call.combine);
    return before.heads;
}

template <class Given>
JP_DEVICE void scan_by_key(const Given &given, grid grid, u64 n, u64 states, u64 saved_heads)
{
    using Call = accumulation<Given>;
    using T = total_of<Call>;
    const Call &call = given;
    tile_prefix<open_run<u32, T>, Call> pass(states, grid.blocks);
    u64 first = pass.share() * share_items<Call>;
    unsigned valid = items_in_span(n, first, share_items<Call>);
    auto &&rows = new_rows<wave_rows<T, Call::rows, Call::run>>();
    rows.load(call.in, first, valid);
    pass.template fetch_ahead<share_items<Call>>(n, call.in, call.keys, call.flags);

    marks_of<Call> heads;
    if constexpr (has_equal<Call>) {
        heads = mark_heads(call, key_column<Call>(call.keys, first, valid), first, valid,
                           saved_heads ? saved_heads + pass.tile : 0);
    } else {
        heads = mark_flagged(call, first, valid);
        if (first == 0)
            heads.mark(0);
    }

    T start;
    if constexpr (present<decltype(scan_start(call))>) {
        scan_start(call).read(0, start);
        heads.each(
            [&](unsigned row, unsigned i) { rows.items[row][i] = call.combine(start, rows.items[row][i]); });
    }
    scan_runs<Call::exclusive>(call, pass, rows, n, heads, u32(heads.any()));
    if constexpr (Call::exclusive)
        heads.each([&](unsigned row, unsigned i) { rows.items[row][i] = start; });
    rows.store(call.out, first, afresh(valid));
}

template <class Given> JP_DEVICE void reduce_by_key(const Given &given, grid grid, u64 n, u64 states)
{
    using Call = accumulation<Given>;
    using T = total_of<Call>;
    const Call &call = given;
    tile_prefix<open_run<u64, T>, Call> pass(states, grid.blocks);
    u64 first = pass.share() * share_items<Call>;
    unsigned valid = items_in_span(n, first, share_items<Call>);
    auto &&rows = new_rows<wave_rows<T, Call::rows, Call::run>>();
    rows.load(call.in, first, valid);
    key_column<Call> keys(call.keys, first, valid);
    pass.template fetch_ahead<share_items<Call>>(n, call.in, call.keys);
    marks_of<Call> heads = mark_heads(call, keys, first, valid);
    bool holds_end = mark_end<Call>(heads, first, n);
    unsigned count =
        heads.pack(0, [&](unsigned row, unsigned i, unsigned slot) { keys.stage(row, i, slot); });

    u64 before = scan_runs<true>(call, pass, rows, n, heads, u64(count));
    if (first > n)
        return;
    keys.write(call.out_keys, before, 0, count - holds_end);
    heads.pack(0, [&](unsigned row, unsigned i, unsigned slot) {
        if (row > 0 || i > 0 || before + slot > 0)
            call.out.write(before + slot - 1, rows.items[row][i]);
    });
    if (holds_end && lane_id() == 0)
        call.out_count.write(0, before + count - 1);
}
}
