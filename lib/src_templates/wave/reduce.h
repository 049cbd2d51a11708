// Reducing a range of a view with one wave, in order.
#pragma once

#include "../thread/operators.h"
#include "scan.h"

namespace jp
{
// A total that may have no item in it yet, which is what spares operators an identity.
template <class T> struct running_total {
    T value{};
    bool started = false;

    template <class Op> JP_DEVICE void add(const T &item, const Op &op)
    {
        if (started)
            value = op(value, item);
        else
            value = item;
        started = true;
    }
};

// All lanes call these. They add items to the last lane's total.

// For items so large that their shuffles are the limit. Even lanes reduce the first row and odd lanes the
// second, in the same shape as two scans and with little over half their shuffles.
template <class T, class Op>
JP_DEVICE void reduce_two_rows(const T &first, const T &second, const Op &op, running_total<T> &total)
{
    unsigned lane = lane_id();
    auto by_parity = [&](const T &even, const T &odd) { // ?: would put both on the stack
        words_of<T> chosen(even), other(odd);
        chosen.each([&](unsigned i, u32 &word) { word = lane % 2 ? other.words[i] : word; });
        return chosen.item();
    };
    T other = from_any_lane(by_parity(second, first), lane ^ 1);
    T through = op(by_parity(first, other), by_parity(other, second));
    JP_UNROLL
    for (unsigned distance = 2; distance < wave_size; distance *= 2)
        if (T left = from_any_lane(through, (lane - distance) % wave_size); lane >= distance)
            through = op(left, through);
    if (T earlier = from_previous_lane(through); lane == wave_size - 1) {
        total.add(earlier, op);
        total.add(through, op);
    }
}

template <unsigned Rows, unsigned Run, bool Aligned, class View, class T, class Op>
JP_DEVICE u64 reduce_rows(const View &view, u64 first, u64 end, const Op &op, running_total<T> &total)
{
    using rows_type = wave_rows<T, Rows, Run>;

    JP_ROLLED
    for (; first + rows_type::size <= end; first += rows_type::size) {
        rows_type rows;
        if constexpr (Aligned) {
            rows.load_whole(view, first);
        } else if constexpr (realigns_stores && is_array<View> && alignof(T) == 8 && sizeof(T) >= 32 &&
                             sizeof(T) * Run % 16 == 0) {
            // Each read of so large an item costs the same, whatever its width.
            JP_UNROLL
            for (unsigned row = 0; row < Rows; row++)
                view.read_run_from_halfway(first + rows.lane_start() + row * rows.row_items, rows.items[row]);
        } else {
            prefetch<rows_type::size>(view, first); // the compiler keeps few narrow reads in flight
            rows.template load<false>(view, first, rows_type::size);
        }
        running_total<T> step; // adding in two levels loses less of a float sum
        constexpr bool in_pairs = !commutes<Op> && sizeof(T) > 32 && !is_wide<T> && Run == 1;
        constexpr unsigned paired = in_pairs ? Rows / 2 * 2 : 0;
        if constexpr (paired > 0) {
            JP_UNROLL
            for (unsigned row = 0; row < paired; row += 2)
                reduce_two_rows(rows.items[row][0], rows.items[row + 1][0], op, step);
        }
        JP_UNROLL
        for (unsigned row = paired; row < Rows; row++) {
            auto &run = rows.items[row];
            T through = run[0];
            JP_UNROLL
            for (unsigned i = 1; i < Run; i++)
                through = op(through, run[i]);
            if constexpr (!commutes<Op>)
                wave_inclusive_scan(through, op);
            if (commutes<Op> || lane_id() == wave_size - 1)
                step.add(through, op);
        }
        if constexpr (commutes<Op>)
            wave_inclusive_scan(step.value, op);
        if (lane_id() == wave_size - 1)
            total.add(step.value, op);
    }
    return first;
}

// Gives the position that it reached. Aligned or not, items combine in the same shape, and give the same
// bits.
template <unsigned Rows, unsigned Run, class View, class T, class Op>
JP_DEVICE u64 reduce_whole_rows(const View &view, u64 first, u64 end, const Op &op, running_total<T> &total)
{
    if constexpr (has_runs<View>)
        if (!runs_aligned<Run>(view))
            return reduce_rows<Rows, Run, false>(view, first, end, op, total);
    return reduce_rows<Rows, Run, true>(view, first, end, op, total);
}

// For what is left: each lane goes through a run of its own, so that one scan does for many items.
template <unsigned Run, class View, class T, class Op>
JP_DEVICE void reduce_guarded_runs(const View &view, u64 first, u64 end, const Op &op,
                                   running_total<T> &total)
{
    using rows_type = wave_rows<T, 1, Run>;
    JP_ROLLED
    for (; first < end; first += rows_type::size) {
        unsigned valid = items_in_span(end, first, rows_type::size), lanes = (valid + Run - 1) / Run;
        rows_type rows;
        rows.template load<false>(view, first, valid);
        T through = rows.items[0][0];
        rows.each(rematerialized(valid), [&](unsigned offset, const T &item) {
            if (offset > 0)
                through = op(through, item);
        });
        wave_inclusive_scan(through, op, lane_id() < lanes);
        through = from_lane(through, lanes - 1);
        if (lane_id() == wave_size - 1)
            total.add(through, op);
    }
}
}
