// A wave's rows over a span that may begin and end anywhere. Items combine in a shape that follows from their
// positions, so alignment in memory does not change the bits.
#pragma once

#include "../thread/accumulation.h"
#include "../thread/piece.h"
#include "reduce.h"

namespace jp
{
// All lanes call its functions.
template <class T, unsigned Rows, unsigned Run> class span_rows
{
public:
    using rows_type = wave_rows<T, Rows, Run>;
    static constexpr unsigned size = rows_type::size;

    // Where the rows start for a span that begins here.
    JP_DEVICE static u64 start_for(u64 begin) { return begin / Run * Run; }

    // Takes as much of the span as fits. Its functions need at least one item.
    JP_DEVICE span_rows(rows_type &rows, span items)
        : rows(rows), first(start_for(items.begin)), skipped(items.begin - first),
          valid(items_in_span(items.end, first, size))
    {
    }

    template <class View> JP_DEVICE void load(const View &view)
    {
        if (is_whole() && runs_aligned<Run>(view)) {
            rows.load_whole(view, first);
        } else {
            // Shuffles carry the items outside the span too, and compilers may assume that those are defined.
            rows.each(size, [](unsigned, T &item) { item = T{}; });
            own_runs().load(view, rows.items);
        }
    }

    template <class View> JP_DEVICE void store(const View &view)
    {
        if (is_whole() && runs_aligned<Run>(view))
            return rows.store_whole(view, first);
        if constexpr (can_realign<View, Run>)
            if (is_whole())
                return store_realigned(view.data + first, rows.items);
        own_runs().store(view, rows.items);
    }

    // Calls f(the span's first item) in the lane that holds it.
    template <class F> JP_DEVICE void with_first(F f)
    {
        JP_UNROLL
        for (unsigned i = 0; i < Run; i++)
            if (lane_id() == 0 && i == skipped)
                f(rows.items[0][i]);
    }

    // As scan_rows.
    template <bool Exclusive, class Op> JP_DEVICE T scan(const Op &op)
    {
        struct heads : no_heads {
            u32 through_skipped; // as heads, these items combine with nothing before them
            JP_DEVICE u32 in_row(unsigned row) const { return row == 0 ? through_skipped : 0; }
        };
        return scan_rows<Exclusive>(rows, items_to_combine<Op>(valid, size), op,
                                    heads{{}, lane_id() == 0 ? (2u << skipped) - 2 : 0});
    }

    // Only where the span begins with the rows.
    template <bool Exclusive, class Op> JP_DEVICE void prepend(const T &prefix, const Op &op)
    {
        jp::prepend<Exclusive>(prefix, rows, items_to_combine<Op>(valid, size), op);
    }

    // Loads the items, and gives all lanes their total.
    template <class View, class Op> JP_DEVICE T reduce(const View &view, const Op &op)
    {
        load(view);
        if constexpr (commutes<Op>)
            if (is_whole())
                return reduce_rows<true>(op); // guards would be most of the work
        return reduce_rows<false>(op);
    }

private:
    rows_type &rows;
    const u64 first;
    const unsigned skipped, valid; // the real items lie between these offsets

    JP_DEVICE bool is_whole() const { return skipped == 0 && valid == size; }

    JP_DEVICE cut_runs<rows_type::row_items> own_runs() const
    {
        // The remainder shows the compiler that only the first row can have skipped items.
        return {first + rows_type::lane_start(), int((lane_id() == 0 ? skipped : 0) % Run),
                rows_type::items_from_lane(rematerialized(valid))};
    }

    template <bool Whole, class Op> JP_DEVICE T reduce_rows(const Op &op) const
    {
        cut_runs<rows_type::row_items> own = own_runs();
        running_total<T> total;
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++) {
            unsigned offset = row * rows_type::row_items;
            running_total<T> run;
            JP_UNROLL
            for (unsigned i = 0; i < Run; i++)
                if (Whole || own.holds(offset + i))
                    run.add(rows.items[row][i], op);
            if constexpr (commutes<Op>) {
                if (run.started)
                    total.add(run.value, op);
            } else if (offset < valid) {
                total.add(across_lanes(run, op), op);
            }
        }
        if constexpr (commutes<Op>)
            return across_lanes(total, op);
        else
            return total.value;
    }

    // Those of the first so many lanes have started.
    template <class Op> JP_DEVICE static T across_lanes(running_total<T> own, const Op &op)
    {
        wave_inclusive_scan(own.value, op, own.started);
        return from_lane(own.value, count_bits(ballot(own.started)) - 1);
    }
};
}
