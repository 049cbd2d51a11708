// The CPU's sorts, whole and segmented. Items are sorted in arrays: other views are copied in and out.
#pragma once

#include "../thread/segments.h"
#include "sort_ranges.h"

namespace jp::cpu
{
template <class Call> struct span_sorter : range_sorter<Call> {
    using base = range_sorter<Call>;
    using rows = rows_of<Call>;

    const Call &call;
    rows input, spare, home;
    bool starts_in_spare;

    JP_DEVICE span_sorter(const Call &call, const jp_sort_ranges_args &args)
        : base{{call, args.begin_bit, args.end_bit}, args.starts, args.notes, args.noted}, call(call),
          starts_in_spare(args.starts_in_spare)
    {
        if constexpr (rows::are_arrays) {
            input = {{}, args.input.keys, args.input.values};
            spare = {{}, args.spare.keys, args.spare.values};
            home = {{}, args.home.keys, args.home.values};
        } else {
            input = home = {{}, &call, 0, args.home_buffer == 1};
            spare = {{}, &call, 0, args.home_buffer == 0};
        }
    }

    JP_OUT_OF_LINE JP_INLINING_ALL void sort_span(span items, rows own_spare, u64 spare_at,
                                                  bool by_pool) const
    {
        sort_range<rows> range = {starts_in_spare ? own_spare : input + items.begin,
                                  own_spare,
                                  home + items.begin,
                                  spare_at,
                                  items.length(),
                                  starts_in_spare};
        if constexpr (rows::are_arrays) {
            read_column(call.keys, range.from.keys, items, by_pool);
            read_column(call.values, range.from.values, items, by_pool);
        }
        base::sort(range, by_pool);
        if constexpr (rows::are_arrays) {
            write_column(call.out_keys, range.home.keys, items, by_pool);
            write_column(call.out_values, range.home.values, items, by_pool);
        }
    }

    // Straight from the views and back, since anything more would take longer than the sort.
    JP_DEVICE void sort_tiny_span(span items) const
    {
        const auto order = this->order;
        struct row {
            typename base::order_type::probe probe;
            u32 index;
        } sorted[few_to_sort] = {};
        typename rows::key_type keys[few_to_sort];
        typename rows::value_type values[few_to_sort];
        for (u32 i = 0; i < items.length(); i++) {
            call.keys.read(items.begin + i, keys[i]);
            if constexpr (rows::has_values)
                call.values.read(items.begin + i, values[i]);
            sorted[i].index = i;
            if (items.length() > 1)
                sorted[i].probe = order.probe_of(keys[i]);
        }
        sort_few(sorted, sorted, items.length(),
                 [=](const row &a, const row &b) { return order(a.probe, b.probe); });
        for (u32 i = 0; i < items.length(); i++) {
            call.out_keys.write(items.begin + i, keys[sorted[i].index]);
            if constexpr (rows::has_values)
                call.out_values.write(items.begin + i, values[sorted[i].index]);
        }
    }

private:
    template <class View>
    JP_DEVICE void read_column(const View &view, item_of<View> *to, span items, bool by_pool) const
    {
        if constexpr (present<View> && (rows::has_values || !is_array<View>))
            if (!is_array<View> || starts_in_spare)
                each_share<rows>(items.length(), by_pool, [=](u64, u64 begin, u64 end) {
                    for (u64 i = begin; i < end; i++)
                        view.read(items.begin + i, to[i]);
                });
    }

    template <class View>
    JP_DEVICE void write_column(const View &view, const item_of<View> *from, span items, bool by_pool) const
    {
        if constexpr (present<View> && !is_array<View>)
            each_share<rows>(items.length(), by_pool, [=](u64, u64 begin, u64 end) {
                for (u64 i = begin; i < end; i++)
                    view.write(items.begin + i, from[i]);
            });
    }
};

// A short segment's spare is the thread's own, which stays in its cache. Each longer one claims a part of the
// call's, so that even segments that overlap share none. If that runs out they do overlap, and are left.
template <class Call> JP_DEVICE void sort_segments(const span_sorter<Call> &sorter, u64 n, u64 segments)
{
    using rows = rows_of<Call>;
    constexpr u64 fitting = (64 << 10) / rows::bytes, piece = range_sorter<Call>::piece;
    constexpr u64 short_items = fitting < 1 ? 1 : fitting < piece ? fitting : piece, task_items = 1 << 13;
    struct short_spare {
        typename rows::key_type keys[short_items];
        typename rows::value_type values[short_items];
    };
    struct {
        alignas(64) u64 claimed = 0, count = 0;
        struct {
            span items;
            u64 claim;
        } pooled[most_pooled_parts];
    } longer;

    u64 longest = sorter.longest_task(n);
    u64 each = most(segments / divide_up(n * rows::bytes, 4 * task_items), 1);
    parallel_for(
        divide_up(segments, each),
        [=, &longer](u64 task) {
            rows own = {{}, shared<short_spare>().keys, shared<short_spare>().values};
            for (u64 segment = task * each; segment < least(segments, task * each + each); segment++) {
                span items = segment_at(sorter.call, segment, n);
                u64 length = items.length();
                if constexpr (rows::bytes <= 32) {
                    if (length <= few_to_sort) {
                        sorter.sort_tiny_span(items);
                        continue;
                    }
                }
                bool is_short = length <= short_items;
                u64 claim = is_short ? 0 : device_add(&longer.claimed, length);
                if (length == 0 || claim > n - length)
                    continue;
                if (length > longest)
                    longer.pooled[device_add(&longer.count, 1)] = {items, claim};
                else
                    sorter.sort_span(items, is_short ? own : sorter.spare + claim, claim, false);
            }
        },
        n < 4 * task_items);
    for (u64 i = 0; i < longer.count; i++) {
        auto [items, claim] = longer.pooled[i];
        sorter.sort_span(items, sorter.spare + claim, claim, true);
    }
}
}

namespace jp
{
template <class Call> JP_DEVICE void sort_ranges(const Call &call, grid, jp_sort_ranges_args args)
{
    u64 n = counted(call.counts, args.n);
    if (n == 0)
        return;
    const cpu::span_sorter<Call> sorter(call, args);
    if constexpr (Call::segmented)
        cpu::sort_segments(sorter, n, counted(call.segment_counts, args.segments));
    else
        sorter.sort_span({0, n}, sorter.spare, 0, n > sorter.piece && cpu::seats() > 1);
}
}
