// Segmented reductions and scans, for segments of any lengths in any order. Each task takes a group of
// neighbouring segments, and stops if they turn out to hold too many items. What is left is then cut into
// tasks by its lengths: batches of whole segments, and chunks of the long ones, which pass on their totals.
#pragma once

#include "../thread/partition_point.h"
#include "../thread/segments.h"
#include "columns.h"
#include "segments_interface.h"
#include "stretches.h"

namespace jp::cpu
{
// As segment_at, for one segment after another. It reads each offset once.
template <class Call> class segment_reader
{
    static constexpr bool by_offsets =
        present<decltype(Call::segment_begins)> && !present<decltype(Call::segment_ends)>;
    u64 offset;

public:
    JP_DEVICE segment_reader(const Call &call, u64 first, u64 n) : offset(segment_at(call, first, n).begin) {}

    JP_DEVICE span next(const Call &call, u64 segment, u64 n)
    {
        if constexpr (by_offsets) {
            u64 begin = offset;
            offset = clamped(load(call.segment_begins, segment + 1), n);
            return {begin, most(begin, offset)};
        } else {
            return segment_at(call, segment, n);
        }
    }
};

template <class Call> class segment_work
{
    using T = total_of<Call>;
    static constexpr u64 chunk_items = (128 << 10) / (sizeof(T) < 4 ? 4 : sizeof(T)),
                         budget = 2 * chunk_items;
    static constexpr u64 most_group_segments = 4096, round_groups = 2048;

    // Segments that are left over, and how many tasks and chunks come before them.
    struct leftover {
        u64 first, last, tasks, chunks;
    };
    struct leftovers {
        leftover of_groups[round_groups];
    };

    // Takes whole segments from `first` on, while the budget lasts. Gives the first that is left.
    JP_OUT_OF_LINE JP_INLINING_ALL static u64 take_whole(const Call call, u64 n, u64 first, u64 last)
    {
        stretch_folder<Call> fold_stretch(
            n, last - first, segment_at(call, last - 1, n).end - segment_at(call, first, n).begin);
        segment_reader<Call> segments(call, first, n);
        for (u64 left = budget; first < last; first++) {
            span items = segments.next(call, first, n);
            if (__builtin_sub_overflow(left, items.length(), &left))
                break;
            if constexpr (Call::scans) {
                T total;
                if (items.length())
                    scan_stretch(call, total, false, items.begin, items.end);
            } else if (items.length()) {
                call.out.write(first,
                               started(call.init, fold_stretch(call, items.begin, items.end), call.combine));
            } else {
                write_empty_reduction(call, first);
            }
        }
        return first;
    }

    // Gives the batch or the long segment that has a task. With one past them all, it counts them.
    JP_OUT_OF_LINE static leftover find_task(const Call call, u64 n, leftover all, u64 task)
    {
        leftover at = all;
        for (; at.first < all.last; at.first = at.last) {
            u64 items = segment_at(call, at.first, n).length(),
                chunks = items > budget ? divide_up(items, chunk_items) : 0;
            for (at.last = at.first + 1;
                 at.last < all.last && (items += segment_at(call, at.last, n).length()) <= budget;)
                at.last++;
            if (task - at.tasks < most(chunks, 1))
                break;
            at.tasks += most(chunks, 1);
            at.chunks += chunks;
        }
        return at;
    }

    JP_DEVICE static void take_chunk(const Call &call, relay<T> &so_far, u64 turn, numbered_span segment,
                                     u64 index)
    {
        u64 begin = segment.begin + index * chunk_items, end = least(begin + chunk_items, segment.end);
        bool goes_on = index > 0, is_last = end == segment.end,
             passes_later = Call::scans && scans_before_passing<T>();
        bool folds = !Call::scans || !(is_last || passes_later);
        T own{};
        if (folds)
            own = fold_long(call, begin, end);
        so_far.wait_for(turn);
        T total = so_far.value;
        if (folds) {
            own = goes_on ? call.combine(total, own) : started(segment_start(call), own, call.combine);
            so_far.value = own;
        }
        if (!passes_later)
            so_far.pass_on(turn);
        if constexpr (Call::scans)
            scan_stretch(call, total, goes_on, begin, end);
        else if (is_last)
            call.out.write(segment.number, own);
        if (passes_later) {
            so_far.value = total;
            so_far.pass_on(turn);
        }
    }

    JP_DEVICE static void take_leftovers(const Call &call, u64 n, leftover *left, u64 groups)
    {
        u64 tasks = 0, chunks = 0;
        for (leftover *group = left; group < left + groups; group++) {
            leftover own = *group;
            *group = {own.first, own.last, tasks, chunks};
            tasks += own.tasks;
            chunks += own.chunks;
        }
        relay<T> so_far;
        so_far.value = T{};
        auto take = [=, &so_far](u64 task) {
            u64 group = partition_point(0ul, groups, [&](u64 i) { return left[i].tasks <= task; }) - 1;
            leftover own = find_task(call, n, left[group], task);
            span items = segment_at(call, own.first, n);
            if (items.length() > budget)
                take_chunk(call, so_far, own.chunks + task - own.tasks, {items, own.first}, task - own.tasks);
            else
                take_whole(call, n, own.first, own.last);
        };
        parallel_for(tasks, take, tasks < surely_long_items / chunk_items);
    }

public:
    JP_DEVICE static void run(const Call &call, u64 n, u64 count)
    {
        u64 mean = n / count;
        if constexpr (present<decltype(call.segment_length)>)
            mean = load(call.segment_length, 0);
        u64 group_segments = least(most(chunk_items / (mean + 1), 1), most_group_segments);
        leftover *left = shared<leftovers>().of_groups;
        for (u64 done = 0; done < count; done += round_groups * group_segments) {
            u64 groups = least(divide_up(count - done, group_segments), round_groups);
            auto take_group = [=](u64 group) {
                u64 first = done + group * group_segments, last = least(first + group_segments, count);
                first = take_whole(call, n, first, last);
                leftover counted = find_task(call, n, {first, last, 0, 0}, ~0ul);
                left[group] = {first, last, counted.tasks, counted.chunks};
            };
            parallel_for(groups, take_group, most(n, count) < surely_long_items);
            take_leftovers(call, n, left, groups);
        }
    }
};
}

namespace jp
{
template <class Given> JP_DEVICE void combine_groups(const Given &given, grid, jp_combine_groups_args args)
{
    const accumulation<Given> &call = given;
    if constexpr (present<decltype(call.in_by_rows)> && present<decltype(call.segment_length)>)
        if (args.columns)
            return cpu::column_work<accumulation<Given>>::run(call, args.count / args.columns,
                                                              load(call.segment_length, 0), args.columns);
    if (u64 count = counted(call.segment_counts, args.count))
        cpu::segment_work<accumulation<Given>>::run(call, counted(call.counts, args.n), count);
}
}
