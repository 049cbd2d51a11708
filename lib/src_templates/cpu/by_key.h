// Reductions and scans that restart at each head. A task finds a piece's heads, and first folds just the run
// that stays open, which is all that the next piece waits for.
#pragma once

#include "heads.h"
#include "runs_interface.h"
#include "stretches.h"

namespace jp::cpu
{
template <class T> struct runs_so_far {
    u64 closed = 0;
    bool is_open = false;
    T total{}; // of the open run
};

template <class Call>
constexpr u64 keyed_items = piece_items_of(sizeof(item_of<decltype(Call::keys)>) + sizeof(total_of<Call>));

// Gives what the earlier pieces came to, and passes on what this one does. `start` begins each run.
template <class Call, class T, class Runs, class Start>
JP_DEVICE runs_so_far<T> pass_open_run(const Call &call, relay<runs_so_far<T>> &so_far, u64 piece,
                                       const Runs &runs, const Start &start)
{
    T last{};
    if (!runs.is_closed)
        last = fold_long(call, runs.start(runs.count - 1), runs.start(runs.count));
    so_far.wait_for(piece);
    runs_so_far<T> before = so_far.value;
    so_far.value.closed += runs.closed();
    so_far.value.is_open = !runs.is_closed;
    if (!runs.is_closed)
        so_far.value.total = before.is_open && runs.count == 1 ? call.combine(before.total, last)
                                                               : started(start, last, call.combine);
    so_far.pass_on(piece);
    return before;
}

template <class Call, class T>
JP_DEVICE void reduce_runs(const Call &call, relay<runs_so_far<T>> &so_far, u64 piece, u64 begin, u64 end,
                           u64 n)
{
    piece_runs<keyed_items<Call>> runs(call, call.in, begin, end, n);
    runs_so_far<T> before = pass_open_run(call, so_far, piece, runs, none(nullptr));
    u64 place = before.closed, closed = runs.closed();
    runs.copy_heads(call.keys, call.out_keys, place, before.is_open, runs.count);
    if (before.is_open && closed > 0)
        call.out.write(place, call.combine(before.total, fold_long(call, begin, runs.start(1))));
    if (runs.are_single())
        return runs.copy_heads(call.in, call.out, place, before.is_open, closed);
    stretch_folder<Call> fold_stretch(n, runs.count, end - begin);
    for (u64 k = before.is_open; k < closed; k++)
        call.out.write(place + k, fold_stretch(call, runs.start(k), runs.start(k + 1)));
}

template <class Call, class T>
JP_DEVICE void scan_runs(const Call &call, relay<runs_so_far<T>> &so_far, u64 piece, u64 begin, u64 end,
                         u64 n)
{
    piece_runs<keyed_items<Call>> runs(call, none(nullptr), begin, end, n);
    bool passes_later = scans_before_passing<T>();
    runs_so_far<T> before =
        passes_later ? so_far.value : pass_open_run(call, so_far, piece, runs, scan_start(call));
    T total = before.total;
    bool goes_on = before.is_open;
    for (u64 k = 0; k < runs.count; k++, goes_on = false)
        scan_stretch(call, total, goes_on, runs.start(k), runs.start(k + 1));
    if (passes_later) {
        so_far.value = {0, !runs.is_closed, total};
        so_far.pass_on(piece);
    }
}

// Gives the number of runs, if it reduces.
template <bool Scans, class Given> JP_DEVICE u64 combine_runs(const Given &given, u64 capacity)
{
    const accumulation<Given> &call = given;
    u64 n = counted(call.counts, capacity);
    relay<runs_so_far<total_of<accumulation<Given>>>> so_far;
    each_piece(n, keyed_items<Given>, [=, &so_far](u64 piece, u64 begin, u64 end) {
        if constexpr (Scans)
            scan_runs(call, so_far, piece, begin, end, n);
        else
            reduce_runs(call, so_far, piece, begin, end, n);
    });
    return so_far.value.closed;
}
}

namespace jp
{
template <class Call>
JP_DEVICE void reduce_keyed_pieces(const Call &call, grid, jp_reduce_keyed_pieces_args args)
{
    call.out_count.write(0, cpu::combine_runs<false>(call, args.n));
}

template <class Call> JP_DEVICE void scan_keyed_pieces(const Call &call, grid, jp_scan_keyed_pieces_args args)
{
    cpu::combine_runs<true>(call, args.n);
}
}
