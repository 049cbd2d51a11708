// jp_reduce_by_index.
#pragma once

#include "../thread/bin_index.h"
#include "bins_interface.h"
#include "fold.h"
#include "scatter.h"

namespace jp
{
// Sums start from +0, which is right for an empty bin, and wrong for one whose values are all -0. So a zero
// total turns negative if it has such a value, and back again if it has another.
template <class Call, class T>
JP_DEVICE void mend_negative_zeros(const Call &call, u64 n, T *totals, u64 bins)
{
    using bits = unsigned_of<sizeof(T)>;
    bool has_turned = true, *turned = &has_turned;
    for (bits to = top_bit<T>, pass = 0; pass < 2 && has_turned; pass++, to = 0) {
        has_turned = false;
        cpu::each_range(n, sizeof(T), [=](u64 begin, u64 end) {
            for (u64 item = begin; item < end; item++) {
                if (is_negative_zero(load(call.in, item)) != (to != 0))
                    continue;
                u64 bin = bin_at(call.indices, item, bins);
                if (bin < bins && device_load((bits *)totals + bin) == (to ^ top_bit<T>)) {
                    device_store((bits *)totals + bin, to);
                    device_store(turned, true);
                }
            }
        });
    }
}

template <class Given>
JP_DEVICE void reduce_into_bins(const Given &given, grid, jp_reduce_into_bins_args args)
{
    const accumulation<Given> &call = given;
    using T = total_of<accumulation<Given>>;
    using Op = decltype(call.combine);
    constexpr bool has_init = present<decltype(call.init)>;
    constexpr bool may_need_mending = is_op<Op, op_sum> && is_float<T> && !has_init;
    constexpr bool is_cheap =
        is_array<decltype(call.indices)> && is_array<decltype(call.in)> && is_builtin<Op>;
    u64 n = counted(call.counts, args.n), bins = args.bins;
    T *totals = args.totals;
    bool has_negative_zero = false, *needs_mending = &has_negative_zero;
    auto each = [=](u64 begin, u64 end, auto f) {
        bool has_seen = false;
#pragma GCC unroll 4
        for (u64 item = begin; item < end; item++) {
            if (u64 bin = bin_at(call.indices, item, bins); __builtin_expect(bin < bins, true)) {
                if constexpr (may_need_mending)
                    has_seen |= is_negative_zero(load(call.in, item));
                f(bin, item);
            }
        }
        if (has_seen)
            device_store(needs_mending, true);
    };
    auto value = [=](u64 item) { return load(call.in, item); };
    auto each_bin = [=](auto f) {
        cpu::each_range(bins, sizeof(T), [=](u64 begin, u64 end) {
            for (u64 bin = begin; bin < end; bin++)
                f(bin);
        });
    };

    if constexpr (Given::has_neutral) {
        T start = call.combine.identity();
        if constexpr (has_init)
            call.init.read(0, start);
        cpu::fill(totals, bins, start);
        cpu::scatter(n, cpu::neutral_bins<T, Op>{totals, call.combine}, bins, each, value, is_cheap);
        if constexpr (may_need_mending)
            if (has_negative_zero)
                mend_negative_zeros(call, n, totals, bins);
        if constexpr (!is_array<decltype(call.out)>)
            each_bin([=](u64 bin) { call.out.write(bin, totals[bin]); });
    } else {
        bool *filled = args.filled;
        cpu::fill(filled, bins, false);
        cpu::scatter(n, cpu::flagged_bins<T, Op>{totals, filled, call.combine}, bins, each, value, is_cheap);
        each_bin([=](u64 bin) {
            if (!filled[bin])
                write_empty_reduction(call, bin);
            else if constexpr (has_init)
                call.out.write(bin, call.combine(load(call.init, 0), totals[bin]));
            else if constexpr (!is_array<decltype(given.out)>)
                call.out.write(bin, totals[bin]);
        });
    }
}
}
