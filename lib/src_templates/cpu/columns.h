// Reductions and scans down the columns of matrices, which are read row by row, so that vectors go along the
// rows. A task takes a chunk of rows of some neighbouring columns, and passes on their totals.
#pragma once

#include "stretches.h"

namespace jp::cpu
{
// As op(a, b). g++ vectorizes a chain of minima or maxima only if each is two plain choices.
template <class Op, class T> JP_DEVICE T vector_friendly(const Op &op, const T &a, const T &b)
{
    if constexpr (is_float<T> && is_op<Op, op_min, op_max>) {
        T better = (is_op<Op, op_max> ? b <= a : b >= a) ? a : b;
        return is_nan(a) ? a : better;
    } else {
        return op(a, b);
    }
}

template <class Call> class column_work
{
    using T = total_of<Call>;
    static constexpr u64 widest = 4096 / sizeof(T), task_items = 64 * widest;
    // A scan reads its chunk twice, so that has to fit the cache.
    static constexpr u64 fewest_chunk_rows = Call::scans ? 64 : 256;

    struct row {
        T items[widest];
    };
    struct totals {
        alignas(64) row own, before;
    };
    // So many rows of so many items, which start `pitch` apart.
    struct patch {
        u64 at, rows, width, pitch;
    };

    template <class F> JP_DEVICE static void along(u64 width, F f)
    {
        JP_INDEPENDENT
        for (u64 column = 0; column < width; column++)
            f(column);
    }

    JP_OUT_OF_LINE JP_INLINING_ALL static void fold_down(const Call call, T *sums, patch part)
    {
        auto item = [&](u64 row, u64 i) { return load(call.in_by_rows, part.at + row * part.pitch + i); };
        auto op = [&](const T &a, const T &b) { return vector_friendly(call.combine, a, b); };
        along(part.width, [&](u64 i) { sums[i] = item(0, i); });
        u64 row = 1;
        for (; row + 4 <= part.rows; row += 4)
            along(part.width, [&](u64 i) {
                sums[i] = op(sums[i],
                             op(op(item(row, i), item(row + 1, i)), op(item(row + 2, i), item(row + 3, i))));
            });
        for (; row < part.rows; row++)
            along(part.width, [&](u64 i) { sums[i] = op(sums[i], item(row, i)); });
    }

    // On from `sums`, or else afresh. Leaves them as the totals through the last row.
    JP_OUT_OF_LINE JP_INLINING_ALL static void scan_down(const Call call, T *sums, bool goes_on, patch part)
    {
        if (!goes_on) {
            if constexpr (present<decltype(scan_start(call))>) {
                along(part.width, [&](u64 i) { scan_start(call).read(0, sums[i]); });
            } else {
                along(part.width, [&](u64 i) {
                    call.in_by_rows.read(part.at + i, sums[i]);
                    call.out_by_rows.write(part.at + i, sums[i]);
                });
                part.at += part.pitch;
                part.rows--;
            }
        }
        for (; part.rows > 0; part.rows--, part.at += part.pitch)
            along(part.width, [&](u64 i) {
                T before = sums[i], through = call.combine(before, load(call.in_by_rows, part.at + i));
                call.out_by_rows.write(part.at + i, Call::exclusive ? before : through);
                sums[i] = through;
            });
    }

    JP_DEVICE static void take_whole(const Call &call, patch part, u64 first_column)
    {
        T *sums = shared<totals>().own.items;
        if constexpr (Call::scans) {
            scan_down(call, sums, false, part);
        } else {
            fold_down(call, sums, part);
            along(part.width, [&](u64 i) {
                call.out.write(first_column + i, started(call.init, sums[i], call.combine));
            });
        }
    }

    JP_DEVICE static void take_chunk(const Call &call, relay<row> &so_far, u64 turn, patch part,
                                     u64 first_column, bool goes_on, bool is_last)
    {
        T *own = shared<totals>().own.items, *before = shared<totals>().before.items,
          *passed = so_far.value.items;
        if constexpr (Call::scans) {
            if (scans_before_passing<T>()) {
                scan_down(call, passed, goes_on, part);
                return so_far.pass_on(turn);
            }
        }
        bool folds = !Call::scans || !is_last;
        if (folds)
            fold_down(call, own, part);
        so_far.wait_for(turn);
        if (Call::scans && goes_on)
            copy_bytes(before, passed, part.width * sizeof(T));
        if (folds && goes_on)
            along(part.width, [&](u64 i) { passed[i] = call.combine(passed[i], own[i]); });
        else if (folds)
            along(part.width, [&](u64 i) { passed[i] = started(segment_start(call), own[i], call.combine); });
        if constexpr (!Call::scans)
            if (is_last)
                along(part.width, [&](u64 i) { call.out.write(first_column + i, passed[i]); });
        so_far.pass_on(turn);
        if constexpr (Call::scans)
            scan_down(call, before, goes_on, part);
    }

public:
    JP_DEVICE static void run(const Call &call, u64 matrices, u64 rows, u64 columns)
    {
        u64 tiles = divide_up(columns, widest), width = divide_up(columns, tiles);
        u64 chunk_rows = most(task_items / width, fewest_chunk_rows), chunks = divide_up(rows, chunk_rows);
        u64 units = matrices * tiles * chunks,
            task_units = chunks > 1 ? 1 : most(task_items / (rows * width), 1);
        relay<row> so_far;
        auto take = [=, &so_far](u64 task) {
            u64 unit = task * task_units, end = least(unit + task_units, units);
            u64 first_row = unit % chunks * chunk_rows, tile = unit / chunks % tiles,
                matrix = unit / chunks / tiles;
            for (; unit < end; unit++) {
                u64 column = tile * width;
                patch part{(matrix * rows + first_row) * columns + column,
                           least(rows - first_row, chunk_rows), least(columns - column, width), columns};
                if (chunks == 1)
                    take_whole(call, part, matrix * columns + column);
                else
                    take_chunk(call, so_far, task, part, matrix * columns + column, first_row > 0,
                               first_row + chunk_rows >= rows);
                if (++tile == tiles)
                    tile = 0, matrix++;
            }
        };
        parallel_for(divide_up(units, task_units), take, matrices * rows * columns < surely_long_items);
    }
};
}
