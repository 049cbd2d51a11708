// Set operations on sorted inputs. Each task cuts its piece of the balanced path, and gathers what it keeps
// in its cache. It then learns from the task before where that goes.
#pragma once

#include "../device/set_operation_interface.h"
#include "../thread/balanced_path.h"
#include "merge_interface.h"
#include "two_runs.h"

namespace jp::cpu
{
template <class Call> struct kept_items {
    static constexpr u64 room = longest_merged_piece(merged_bytes<Call>) + 1; // since a cut parts no pair
    item_of<decltype(Call::a)> keys[room];
    item_of<decltype(Call::a_values)> values[room];
};

struct set_lane : run_span {
    u64 next; // among the kept items
};

template <class Call, class Runs> struct set_walker {
    const Call &call;
    Runs runs;
    kept_items<Call> *kept;
    u64 keeps_a, keeps_b, keeps_pairs; // 0 or 1

    JP_DEVICE void step(set_lane &lane) const
    {
        auto [a, b] = lane.at;
        bool a_alone = runs.a_is_less(a, b), b_alone = runs.b_is_less(a, b) & !a_alone;
        u64 is_kept = keeps_pairs ^ ((keeps_a ^ keeps_pairs) & a_alone) ^ ((keeps_b ^ keeps_pairs) & b_alone);
        // A small item is written anyway, and perhaps written over.
        if (merged_bytes<Call> <= 64 || is_kept) {
            move_either(b_alone, runs.a, a, runs.b, b, buffer(kept->keys), lane.next);
            if constexpr (present<decltype(call.a_values)>)
                move_either(b_alone, call.a_values, a, call.b_values, b, buffer(kept->values), lane.next);
        }
        lane.next += is_kept;
        lane.at = {a + !b_alone, b + !a_alone};
    }

    JP_DEVICE void take_streaks(set_lane &lane) const
    {
        auto &[a, b] = lane.at;
        for (;;) {
            bool may_be_a = lane.left_in_a() >= streak && lane.left_in_b();
            bool may_be_b = lane.left_in_b() >= streak && lane.left_in_a();
            bool is_a = may_be_a && runs.a_is_less(a + streak - 1, b);
            if (is_a || (may_be_a && may_be_b && are_pairs(a, b))) {
                take(lane, is_a ? keeps_a : keeps_pairs, runs.a, call.a_values, a, streak);
                b += is_a ? 0 : streak;
            } else if (may_be_b && runs.b_is_less(a, b + streak - 1)) {
                take(lane, keeps_b, runs.b, call.b_values, b, streak);
            } else {
                return;
            }
        }
    }

    JP_DEVICE void take_rest(set_lane &lane) const
    {
        take(lane, keeps_a, runs.a, call.a_values, lane.at.a, lane.left_in_a());
        take(lane, keeps_b, runs.b, call.b_values, lane.at.b, lane.left_in_b());
    }

    JP_DEVICE bool are_pairs(u64 a, u64 b) const
    {
        return holds_for_streak(
            [&](u64 i) { return !runs.a_is_less(a + i, b + i) & !runs.b_is_less(a + i, b + i); });
    }

    template <class Keys, class Values>
    JP_DEVICE void take(set_lane &lane, bool keeps, const Keys &keys, const Values &values, u64 &from,
                        u64 count) const
    {
        if (keeps) {
            move_range(keys, from, buffer(kept->keys), lane.next, count);
            move_range(values, from, buffer(kept->values), lane.next, count);
            lane.next += count;
        }
        from += count;
    }
};

// The span's items count from 0, the first run's and then the second's.
template <class Runs> JP_OUT_OF_LINE bool is_less_in(const Runs &runs, const run_span &span, u64 i, u64 j)
{
    auto at = [&](u64 k) -> decltype(auto) {
        return k < span.left_in_a() ? operand(runs.a, span.at.a + k)
                                    : operand(runs.b, span.at.b + k - span.left_in_a());
    };
    return runs.less(at(i), at(j));
}

// After so many of the span's items, or one more if that would part a pair.
template <class Runs>
JP_OUT_OF_LINE run_cut balanced_cut_at(const Runs &runs, u64 items, const run_span &span)
{
    u64 middle = span.left_in_a(), merged = runs.cut_at(span.at.rank() + items, span).a - span.at.a;
    auto [a, b] = balanced_path(
        middle, middle + span.left_in_b(), items, merged, [](u64 i) { return i; },
        [&](u64 i, u64 j) { return is_less_in(runs, span, i, j); });
    return {span.at.a + a, span.at.b + b - middle};
}

// `length` passes on that of the result so far.
template <class Call>
JP_DEVICE void combine_piece(const Call &call, run_span all, u64 keeps, u64 piece, u64 begin, u64 end,
                             relay<u64> &length)
{
    auto runs = runs_of(call, call.b);
    run_span span = {begin ? balanced_cut_at(runs, begin, all) : all.at, balanced_cut_at(runs, end, all)};
    if (span.at.a > span.end.a || span.at.b > span.end.b) // the inputs are not sorted
        span.end = span.at;
    constexpr unsigned lane_count = 2;
    set_lane lanes[lane_count];
    u64 firsts[lane_count], origin = span.at.rank(), length_here = 0;
    for (u64 i = 0; i < lane_count; i++) {
        run_cut cut = balanced_cut_at(runs, (span.left_in_a() + span.left_in_b()) / (lane_count - i), span);
        lanes[i] = {{span.at, cut}, firsts[i] = span.at.rank() - origin};
        span.at = cut;
    }
    auto &kept = shared<kept_items<Call>>();
    walk(lanes,
         set_walker<Call, decltype(runs)>{call, runs, &kept, (keeps & JP_KEEPS_A_ALONE) != 0,
                                          (keeps & JP_KEEPS_B_ALONE) != 0, (keeps & JP_KEEPS_PAIRS) != 0});
    for (u64 i = 0; i < lane_count; i++)
        length_here += lanes[i].next - firsts[i];

    length.wait_for(piece);
    // Inputs that are not sorted could give more than any output needs room for.
    u64 to = length.value, most_kept = jp_most_kept(keeps, all.end.a, all.end.b);
    u64 last = length.value = least(to + length_here, most_kept);
    length.pass_on(piece);
    for (u64 i = 0; to < last; i++) {
        u64 count = least(lanes[i].next - firsts[i], last - to);
        move_range(buffer(kept.keys), firsts[i], call.out, to, count);
        move_range(buffer(kept.values), firsts[i], call.out_values, to, count);
        to += count;
    }
}
}

namespace jp
{
template <class Call> JP_DEVICE void combine_pieces(const Call &call, grid, jp_combine_pieces_args args)
{
    cpu::run_span all = {{0, 0}, {counted(call.counts, args.na), counted(call.other_counts, args.nb)}};
    cpu::relay<u64> length;
    length.value = 0;
    u64 n = all.end.rank();
    cpu::each_piece(n, cpu::merged_piece(n, cpu::merged_bytes<Call>),
                    [=, length = &length](u64 piece, u64 begin, u64 end) {
                        cpu::combine_piece(call, all, args.keeps, piece, begin, end, *length);
                    });
    call.out_count.write(0, length.value);
}
}
