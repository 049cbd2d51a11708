// Scans and reductions that restart at each head. What passes between tiles is the total of the run that
// is still open.
#pragma once

#include "../thread/accumulation.h"
#include "by_key_interface.h"
#include "heads.h"
#include "tile_prefix.h"

namespace jp
{
// A reduction counts the heads in 64 bits. A scan only notes, in 32, whether there is one.
template <class Heads, class T> struct open_run {
    Heads heads;
    T total;
};

// All threads call it, with what the wave's share ends in. Gives the same for all shares before it.
template <class Call, class Heads, class T>
JP_DEVICE open_run<Heads, T> run_before(const Call &call, const tile_prefix<open_run<Heads, T>, Call> &pass,
                                        u64 n, const open_run<Heads, T> &own)
{
    using run = open_run<Heads, T>;
    constexpr unsigned tile_items = Call::threads * Call::rows * Call::run;
    auto join = [&](const run &a, const run &b) {
        run both{Heads(sizeof(Heads) == 8 ? a.heads + b.heads : a.heads | b.heads), b.total};
        if (!b.heads)
            both.total = call.combine(a.total, b.total);
        return both;
    };
    return pass.before_wave(own, join,
                            items_in_span(n, pass.tile * tile_items, tile_items) / share_items<Call>);
}

template <bool Exclusive, class Call, class Rows>
JP_DEVICE auto scan_runs(const Call &call, Rows &rows, unsigned valid, const marks_of<Call> &heads)
{
    return scan_rows<Exclusive>(rows, items_to_combine<decltype(call.combine)>(valid, Rows::size),
                                call.combine, heads);
}

template <class Given> JP_DEVICE void scan_by_key(const Given &given, grid grid, jp_scan_by_key_args args)
{
    using Call = accumulation<Given>;
    using T = total_of<Call>;
    const Call &call = given;
    for (jp::grid tile : tiles_of_count(call.counts, args.n, grid, column_tile_items<Call>)) {
        tile_prefix<open_run<u32, T>, Call> pass(args.tile_states, tile.blocks);
        if constexpr (is_counted<Call>)
            if (args.n == 0)
                continue;
        u64 first = pass.share() * share_items<Call>;
        unsigned valid = items_in_span(args.n, first, share_items<Call>);
        wave_rows<T, Call::rows, Call::run> rows;
        marks_of<Call> heads;
        if constexpr (has_equal<Call>) {
            key_column<Call> keys(call.keys, first, valid, rows, call.in);
            pass.template fetch_ahead<share_items<Call>>(args.n, call.in, call.keys);
            heads = mark_heads(call, keys, first, valid, args.saved_heads ? args.saved_heads + pass.tile : 0);
        } else {
            rows.load(call.in, first, valid);
            pass.template fetch_ahead<share_items<Call>>(args.n, call.in, call.flags);
            heads = mark_flagged(call, first, valid);
            if (first == 0)
                heads.mark(0);
        }

        T start;
        if constexpr (present<decltype(scan_start(call))>) {
            scan_start(call).read(0, start);
            heads.each([&](unsigned row, unsigned i) {
                rows.items[row][i] = call.combine(start, rows.items[row][i]);
            });
        }
        open_run<u32, T> own{heads.any(), scan_runs<Call::exclusive>(call, rows, valid, heads)};
        unsigned continuing = heads.before_first();
        T before = run_before(call, pass, args.n, own).total;
        if (first > 0)
            prepend<Call::exclusive>(before, rows, continuing < valid ? continuing : valid, call.combine);
        if constexpr (Call::exclusive)
            heads.each([&](unsigned row, unsigned i) { rows.items[row][i] = start; });
        rows.store(call.out, first, rematerialized(valid));
    }
}

// The totals of the runs that end in a wave's share. As a column's items, they are staged and then written.
template <class Call, class Rows, bool ByIndex = Call::by_index> struct run_totals {
    using T = total_of<Call>;
    Rows &rows;
    T *slots = wave_slots<T, Call, open_run<u64, T>>();

    JP_DEVICE void stage(unsigned row, unsigned i, unsigned slot) { assign(slots[slot], rows.items[row][i]); }
    JP_DEVICE bool holds_first(unsigned count) const { return lane_id() == 0 && count > 0; }
    JP_DEVICE T &first() const { return slots[0]; }

    // Slot 0 would go to `place`.
    JP_DEVICE void write(const Call &call, u64 place, unsigned skipped, unsigned count) const
    {
        wave_barrier();
        write_slots(call.out, place + skipped, slots + skipped, count - skipped);
    }
};

// Large totals, one to a lane, stay where they are.
template <class Call, class Rows> struct run_totals<Call, Rows, true> {
    Rows &rows;
    unsigned own_slot = ~0u;

    JP_DEVICE void stage(unsigned, unsigned, unsigned slot) { own_slot = slot; }
    JP_DEVICE bool holds_first(unsigned) const { return own_slot == 0; }
    JP_DEVICE total_of<Call> &first() const { return rows.items[0][0]; }

    JP_DEVICE void write(const Call &call, u64 place, unsigned skipped, unsigned count) const
    {
        if (own_slot >= skipped && own_slot < count)
            call.out.write(place + own_slot, rows.items[0][0]);
    }
};

template <class Given> JP_DEVICE void reduce_by_key(const Given &given, grid grid, jp_reduce_by_key_args args)
{
    using Call = accumulation<Given>;
    using T = total_of<Call>;
    const Call &call = given;
    for (jp::grid tile : tiles_through_end(call, args.n, grid)) {
        tile_prefix<open_run<u64, T>, Call> pass(args.tile_states, tile.blocks);
        u64 first = pass.share() * share_items<Call>;
        unsigned valid = items_in_span(args.n, first, share_items<Call>);
        wave_rows<T, Call::rows, Call::run> rows;
        key_column<Call> keys(call.keys, first, valid, rows, call.in);
        pass.template fetch_ahead<share_items<Call>>(args.n, call.in, call.keys);
        marks_of<Call> heads = mark_heads(call, keys, first, valid);
        bool holds_end = mark_end<Call>(heads, first, args.n);

        // The scan leaves each run's total at the head that ends it.
        T open = scan_runs<true>(call, rows, valid, heads);
        run_totals<Call, wave_rows<T, Call::rows, Call::run>> totals{rows};
        unsigned count = heads.pack(0, [&](unsigned row, unsigned i, unsigned slot) {
            keys.stage(row, i, slot);
            totals.stage(row, i, slot);
        });
        bool begins_share = lane_id() == 0 && heads.has(0, 0);

        open_run<u64, T> before = run_before(call, pass, args.n, open_run<u64, T>{count, open});
        if (first > args.n)
            continue;
        if (first > 0 && totals.holds_first(count)) {
            T &total = totals.first();
            if (begins_share)
                total = before.total;
            else
                total = call.combine(before.total, total);
        }
        keys.write(call.out_keys, before.heads, 0, count - holds_end);
        totals.write(call, before.heads - 1, first == 0, count); // the first head ends no run
        if (holds_end && lane_id() == 0)
            call.out_count.write(0, before.heads + count - 1);
    }
}
}
