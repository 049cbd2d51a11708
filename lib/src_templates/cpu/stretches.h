// One thread's reduction or scan of a run or a segment, or of a part of one. Most are short, so the code for
// long ones is out of line. It takes copies, since what has its address taken cannot stay in registers.
#pragma once

#include "scan.h"

namespace jp::cpu
{
constexpr u64 long_stretch = 128;

template <class Call>
JP_OUT_OF_LINE JP_INLINING_ALL total_of<Call> fold_long(const Call call, u64 begin, u64 end)
{
    return fold(call.in, begin, end, call.combine);
}

// Folds stretches of at least one item, among `n`. A loop over each would mispredict its end. So a built-in
// operator takes whole rows from an array, and what lies past the stretch counts as nothing.
template <class Call> class stretch_folder
{
    using T = total_of<Call>;
    using Op = decltype(Call::combine);
    static constexpr bool by_rows =
        is_array<decltype(Call::in)> && is_builtin<Op> && sizeof(T) <= 8 &&
        ((is_exact<T> && !same<T, bool>) || (is_op<Op, op_sum> && (same<T, float> || same<T, double>)));
    static constexpr unsigned wide = sizeof(T) < 8 ? 16 : 8, narrow = 4;
    u64 n, single_below, narrow_below;

    // The same bits for any `Lanes` that hold all the items. Rows must be readable unless Guarded.
    template <unsigned Lanes, bool Guarded = false>
    JP_DEVICE static T fold_padded(const T *items, unsigned count, const Op &op)
    {
        using lane_index = unsigned_of<sizeof(T)>;
        const T nothing = is_float<T> ? T(-0.0) : op.identity();
        auto padded = [&](lane_index i) {
            T item = Guarded && i >= count ? nothing : items[i];
            return i < lane_index(count) ? item : nothing;
        };
        T lanes[Lanes];
        for (unsigned lane = 0; lane < Lanes; lane++)
            lanes[lane] = padded(lane);
        while (Lanes == wide && count > Lanes) {
            items += Lanes;
            count -= Lanes;
            for (unsigned lane = 0; lane < Lanes; lane++)
                lanes[lane] = op(lanes[lane], padded(lane));
        }
        fold_lanes<Lanes>(lanes, op);
        return lanes[0];
    }

    JP_OUT_OF_LINE static T fold_near_end(const T *items, unsigned count, Op op)
    {
        return fold_padded<wide, true>(items, count, op);
    }

public:
    // So many stretches have about so many items. The shorter ways are worth their branches only if most take
    // them.
    JP_DEVICE stretch_folder(u64 n, u64 stretches, u64 items)
        : n(n), single_below(items <= stretches + stretches / 8 ? 2 : 0),
          narrow_below(items <= 3 * stretches ? narrow + 1 : 0)
    {
    }

    JP_DEVICE T operator()(const Call &call, u64 begin, u64 end) const
    {
        u64 count = end - begin;
        if constexpr (by_rows) {
            const T *items = call.in.address(begin);
            if (count < single_below)
                return *items;
            if (__builtin_expect(count >= long_stretch, 0))
                return fold_long(call, begin, end);
            if (__builtin_expect(end + wide > n, 0))
                return fold_near_end(items, count, call.combine);
            return count < narrow_below ? fold_padded<narrow>(items, count, call.combine)
                                        : fold_padded<wide>(items, count, call.combine);
        } else {
            if (count >= long_stretch / 2 || is_wide<T>)
                return fold_long(call, begin, end);
            T total = load(call.in, begin);
            fold_into(total, call.in, begin + 1, end, call.combine);
            return total;
        }
    }
};

// Gives the total through the last item.
template <class Call, class T>
JP_OUT_OF_LINE JP_INLINING_ALL T scan_long(const Call call, T total, u64 begin, u64 end)
{
    constexpr u64 longest_strand = 272; // all then stay in the first cache, in different sets
    auto &piece = shared<scanned_piece<T>>();
    for (u64 each; (each = least((end - begin) / piece.strands, longest_strand)) > 0;
         begin += each * piece.strands) {
        piece.scan(call.in, begin, each, call.combine);
        piece.template write<Call::exclusive>(total, call.out, begin, each, call.combine);
    }
    scan_from<Call::exclusive>(total, call.in, call.out, begin, end, call.combine);
    return total;
}

// Scans at least one item: on from `total`, or else afresh. Leaves `total` as the total through the last.
template <class Call, class T>
JP_DEVICE void scan_stretch(const Call &call, T &total, bool goes_on, u64 begin, u64 end)
{
    if (!goes_on) {
        if constexpr (present<decltype(scan_start(call))>) {
            scan_start(call).read(0, total);
        } else {
            call.in.read(begin, total);
            call.out.write(begin++, total);
        }
    }
    // Each step of a float waits several cycles for the last.
    if constexpr (is_builtin<decltype(call.combine)> && is_float<T>)
        if (end - begin >= long_stretch) {
            total = scan_long(call, total, begin, end);
            return;
        }
    scan_from<Call::exclusive>(total, call.in, call.out, begin, end, call.combine);
}

// Puts `start`, if it is present, on the left of a total.
template <class Start, class T, class Op>
JP_DEVICE T started(const Start &start, const T &total, const Op &op)
{
    if constexpr (present<Start>)
        return op(load(start, 0), total);
    else
        return total;
}

// A task that is alone can scan a piece before it passes on the total. That may not change any bits.
template <class T> JP_DEVICE bool scans_before_passing()
{
    return is_exact<T> && is_alone();
}
}
