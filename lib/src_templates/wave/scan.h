// Scans across a wave. They keep order, need no identity, and give `op` real items only.
#pragma once

#include "rows.h"
#include "shuffle.h"

namespace jp
{
// All lanes call it. `real` holds in the first so many lanes, Lanes at most; the others keep their item. For
// scans of several runs of lanes, each lane names the first of its own.
template <unsigned Lanes = wave_size, class T, class Op>
JP_DEVICE void wave_inclusive_scan(T &item, const Op &op, bool real = true, unsigned first_lane = 0,
                                   lane_mask among = all_lanes)
{
    JP_UNROLL
    for (unsigned step = 0; 1u << step < Lanes; step++) {
        T left = from_scan_step(item, 1 << step, among);
        if (real && scan_step_takes(lane_id(), 1 << step, first_lane))
            item = op(left, item);
    }
}

// All lanes call it. Gives the sum of the counts through this lane.
template <class Count> JP_DEVICE Count wave_inclusive_sum(Count count)
{
    wave_inclusive_scan(count, [](Count a, Count b) { return a + b; });
    return count;
}

// Those of a mask's lanes that are not above this one.
JP_DEVICE lane_mask through_own_lane(lane_mask lanes)
{
    return lanes & ((lane_mask(2) << lane_id()) - 1);
}

// The highest of a mask's lanes, or else lane 0.
JP_DEVICE unsigned highest_lane(lane_mask lanes)
{
    return lanes ? 63 - leading_zeros(lanes) : 0;
}

struct no_heads {
    JP_DEVICE static u32 in_row(unsigned) { return 0; }
    JP_DEVICE static lane_mask lanes_in_row(unsigned) { return 0; }
};

// Scans the first `valid` items in place, and gives all lanes the total, which is real if the rows are full.
// An exclusive scan leaves junk in the very first item, for prepend to replace.
//
// With wave_marks as `heads`, the scan and its total restart at each. An exclusive scan leaves there the
// total of the run before.
template <bool Exclusive, class T, unsigned Rows, unsigned Run, class Op, class Heads = no_heads>
JP_DEVICE T scan_rows(wave_rows<T, Rows, Run> &rows, unsigned valid, const Op &op, const Heads &heads = {})
{
    T total{};
    int left = rows.items_from_lane(valid);
    JP_UNROLL
    for (unsigned row = 0; row < Rows; row++, left -= rows.row_items) {
        T(&run)[Run] = rows.items[row];
        u32 own_heads = heads.in_row(row);
        JP_UNROLL
        for (int i = 1; i < int(Run); i++)
            if (i < left && !(own_heads >> i & 1))
                run[i] = op(run[i - 1], run[i]);

        T through = run[Run - 1];
        lane_mask with_heads = through_own_lane(heads.lanes_in_row(row));
        wave_inclusive_scan(through, op, left >= int(Run), highest_lane(with_heads));
        if (row > 0 && left >= int(Run) && !with_heads)
            through = op(total, through);
        T before = from_previous_lane(through);
        if (lane_id() == 0)
            before = total;
        total = from_lane(through, wave_size - 1);

        bool follows = row > 0 || lane_id() > 0;
        JP_UNROLL
        for (int i = int(Run) - 2; i >= 0; i--) {
            if (follows && i < left && !(own_heads << (31 - i)))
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
