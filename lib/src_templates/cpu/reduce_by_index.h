// jp_reduce_by_index.
#pragma once

#include "../thread/bin_index.h"
#include "bins_interface.h"
#include "fold.h"
#include "scatter.h"

namespace jp
{
// Sums start from +0, which is right for an empty bin, and wrong for one whose values are all -0.
template <class Call, class T>
JP_DEVICE void mend_negative_zeros(const Call &call, u64 n, T *totals, u64 bins)
{
    using bits = unsigned_of<sizeof(T)>;
    bits *words = (bits *)totals;
    bool is_needed = false, *needed = &is_needed;
    auto still_needed = [&](u64 count, auto pass) {
        is_needed = false;
        cpu::each_piece(count, 1 << 14, [=](u64, u64 begin, u64 end) { pass(begin, end); });
        return is_needed;
    };
    auto replace = [=](u64 item, bits from, bits to) {
        if (u64 bin = bin_at(call.indices, item, bins); bin < bins && device_load(words + bin) == from) {
            device_store(words + bin, to);
            device_store(needed, true);
        }
    };
    auto is_negative_zero = [=](u64 item) { return bits_as<bits>(load(call.in, item)) == top_bit<T>; };
    auto find_zero_total = [=](u64 begin, u64 end) {
        bits zeros = 0;
        for (u64 bin = device_load(needed) ? end : begin; bin < end; bin++)
            zeros |= words[bin] == 0;
        if (zeros)
            device_store(needed, true);
    };
    auto negate = [=](u64 begin, u64 end) {
        bits zeros = 0;
        for (u64 item = begin; item < end; item++)
            zeros |= is_negative_zero(item);
        for (u64 item = begin; zeros && item < end; item++)
            if (is_negative_zero(item))
                replace(item, 0, top_bit<T>);
    };
    auto restore = [=](u64 begin, u64 end) {
        for (u64 item = begin; item < end; item++)
            if (!is_negative_zero(item))
                replace(item, top_bit<T>, 0);
    };
    if (still_needed(bins, find_zero_total) && still_needed(n, negate))
        still_needed(n, restore);
}

template <class Given>
JP_DEVICE void reduce_into_bins(const Given &given, grid, jp_reduce_into_bins_args args)
{
    const accumulation<Given> &call = given;
    using T = total_of<accumulation<Given>>;
    using Op = decltype(call.combine);
    constexpr bool has_init = present<decltype(call.init)>;
    u64 n = counted(call.counts, args.n), bins = args.bins;
    T *totals = args.totals;
    auto each = [=](u64 begin, u64 end, auto f) {
#pragma GCC unroll 4
        for (u64 item = begin; item < end; item++)
            if (u64 bin = bin_at(call.indices, item, bins); __builtin_expect(bin < bins, true))
                f(bin, item);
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
        cpu::scatter(n, cpu::neutral_bins<T, Op>{totals, call.combine}, bins, each, value);
        if constexpr (cpu::is_op<Op, op_sum> && is_float<T> && !has_init)
            mend_negative_zeros(call, n, totals, bins);
        if constexpr (!is_array<decltype(call.out)>)
            each_bin([=](u64 bin) { call.out.write(bin, totals[bin]); });
    } else {
        bool *filled = args.filled;
        cpu::fill(filled, bins, false);
        cpu::scatter(n, cpu::flagged_bins<T, Op>{totals, filled, call.combine}, bins, each, value);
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
