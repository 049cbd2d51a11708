// Scans across a wave. They keep order, need no identity, and give `op` real items only.
#pragma once

#include "rows.h"
#include "shuffle.h"

namespace jp
{
// All lanes call it. `real` holds in the first so many lanes, Lanes at most; the others keep their item.
template <unsigned Lanes = wave_size, class T, class Op>
JP_DEVICE void wave_inclusive_scan(T &item, const Op &op, bool real = true)
{
    JP_UNROLL
    for (unsigned step = 0; 1u << step < Lanes; step++) {
        T left = from_scan_step(item, 1 << step);
        if (real && scan_step_takes(lane_id(), 1 << step))
            item = op(left, item);
    }
}

// Scans the first `valid` items in place, and gives all lanes the total, which is real if the rows are full.
// An exclusive scan leaves junk in the very first item, for prepend to replace.
template <bool Exclusive, class T, unsigned Rows, unsigned Run, class Op>
JP_DEVICE T scan_rows(wave_rows<T, Rows, Run> &rows, unsigned valid, const Op &op)
{
    T total{};
    if constexpr (wave_size == 1 && Rows == 1) {
        total = rows.items[0][0];
        for (unsigned i = 1; i < valid; i++) {
            T through = op(total, rows.items[0][i]);
            rows.items[0][i] = Exclusive ? total : through;
            total = through;
        }
        return total;
    }
    int left = rows.items_from_lane(valid);
    JP_UNROLL
    for (unsigned row = 0; row < Rows; row++, left -= rows.row_items) {
        T(&run)[Run] = rows.items[row];
        JP_UNROLL
        for (int i = 1; i < int(Run); i++)
            if (i < left)
                run[i] = op(run[i - 1], run[i]);

        T through = run[Run - 1];
        wave_inclusive_scan(through, op, left >= int(Run));
        if (row > 0 && left >= int(Run))
            through = op(total, through);
        T before = from_previous_lane(through);
        if (lane_id() == 0)
            before = total;
        total = from_lane(through, wave_size - 1);

        bool follows = row > 0 || lane_id() > 0;
        JP_UNROLL
        for (int i = int(Run) - 2; i >= 0; i--) {
            if (follows && i < left)
                run[i] = op(before, run[i]);
            if (Exclusive)
                run[i + 1] = run[i];
        }
        run[Exclusive ? 0 : Run - 1] = Exclusive ? before : through;
    }
    return total;
}

// Puts `prefix` on the left of what scan_rows left.
template <bool Exclusive, class T, unsigned Rows, unsigned Run, class Op>
JP_DEVICE void prepend(const T &prefix, wave_rows<T, Rows, Run> &rows, unsigned valid, const Op &op)
{
    rows.each(valid, [&](unsigned offset, T &item) {
        if (Exclusive && offset == 0 && lane_id() == 0)
            item = prefix;
        else
            item = op(prefix, item);
    });
}
}
