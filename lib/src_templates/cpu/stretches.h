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

// How the lanes of a row combine items of a built-in operator, in any order.
template <class T, class Op> struct in_lanes {
    using lane = T;
    JP_DEVICE static lane nothing() { return is_float<T> ? T(-0.0) : Op::identity(); }
    JP_DEVICE static lane from(T item) { return item; }
    JP_DEVICE static T item(lane total) { return total; }
    JP_DEVICE lane operator()(lane a, lane b) const { return Op(nullptr)(a, b); }
};

// Floats would compare by branches, so they go as integers, of which the greatest wins. As from
// rough_extreme, the result may be any NaN, and either zero.
template <class T, class Op>
requires(is_float<T> &&is_op<Op, op_min, op_max>) struct in_lanes<T, Op> {
    using lane = either<sizeof(T) == 4, i32, i64>;
    static constexpr lane sign = lane(1) << (8 * sizeof(T) - 1), turn = is_op<Op, op_max> ? 0 : -1;
    JP_DEVICE static lane ordered(lane bits) { return bits ^ (bits >> (8 * sizeof(T) - 1) & ~sign); }

    JP_DEVICE static lane nothing() { return sign; }
    JP_DEVICE static lane from(T item)
    {
        return is_nan(item) ? ~sign : ordered(__builtin_bit_cast(lane, item)) ^ turn;
    }
    JP_DEVICE static T item(lane total) { return __builtin_bit_cast(T, ordered(total ^ turn)); }
    JP_DEVICE lane operator()(lane a, lane b) const { return a < b ? b : a; }
};

// A comparison in place of these would make AVX-512 mask its loads, and those wait for memory one by one.
template <class Bits, unsigned Each> struct ones_then_zeros {
    Bits items[2 * Each] = {};

    constexpr ones_then_zeros()
    {
        for (unsigned i = 0; i < Each; i++)
            items[i] = ~Bits(0);
    }
};

// Folds stretches of at least one item, among `n`. A loop over each would mispredict its end. So a built-in
// operator takes whole rows from an array, and what lies past the stretch counts as nothing.
template <class Call> class stretch_folder
{
    using T = total_of<Call>;
    using Op = decltype(Call::combine);
    static constexpr bool by_rows =
        is_array<decltype(Call::in)> && is_builtin<Op> &&
        (is_exact<T> ? sizeof(T) <= 8 && !same<T, bool>
                     : (same<T, float> || same<T, double>)&&is_op<Op, op_sum, op_min, op_max>);
    static constexpr unsigned wide = sizeof(T) < 8 ? 16 : 8, narrow = 4;
    u64 n, single_below, narrow_below;

    // The same bits for any `Lanes` that hold all the items. Rows must be readable unless Guarded.
    template <unsigned Lanes, bool Guarded = false>
    JP_DEVICE static T fold_padded(const T *items, unsigned count)
    {
        using bits = unsigned_of<sizeof(T)>;
        static constexpr ones_then_zeros<bits, wide> masks;
        in_lanes<T, Op> op;
        auto padded = [&](u64 i) {
            auto item = Guarded && i >= count ? op.nothing() : op.from(items[i]);
            bits kept = (masks.items + wide - least(count, Lanes))[i];
            return bits_as<decltype(item)>(
                bits((bits_as<bits>(item) & kept) | (bits_as<bits>(op.nothing()) & ~kept)));
        };
        decltype(op.nothing()) lanes[Lanes];
        for (unsigned lane = 0; lane < Lanes; lane++)
            lanes[lane] = padded(lane);
        while (Lanes == wide && count > Lanes) {
            items += Lanes;
            count -= Lanes;
            for (unsigned lane = 0; lane < Lanes; lane++)
                lanes[lane] = op(lanes[lane], padded(lane));
        }
        fold_lanes<Lanes>(lanes, op);
        return op.item(lanes[0]);
    }

    JP_OUT_OF_LINE static T fold_near_end(const T *items, unsigned count)
    {
        return fold_padded<wide, true>(items, count);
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
            fetch_ahead<1>(call.in, begin);
            if (count < single_below)
                return *items;
            if (__builtin_expect(count >= long_stretch, 0))
                return fold_long(call, begin, end);
            T total = __builtin_expect(end + wide > n, 0) ? fold_near_end(items, count)
                      : count < narrow_below              ? fold_padded<narrow>(items, count)
                                                          : fold_padded<wide>(items, count);
            if (!is_op<Op, op_min, op_max> || !has_twins(total))
                return total;
            while (!ties(*items, total))
                items++;
            return *items;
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
    auto &piece = shared<scanned_piece<T>>();
    while (end - begin >= long_stretch) {
        // An odd number of 16, or the strands could meet in the same sets of the cache.
        u64 each = ((least(end - begin, piece.capacity) / piece.strands / 16 - 1) | 1) * 16;
        piece.scan(call.in, call.out, begin, each, call.combine);
        piece.template write<Call::exclusive>(total, call.out, begin, each, call.combine);
        begin += each * piece.strands;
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
