// One task's part of a merge.
#pragma once

#include "two_runs.h"

namespace jp::cpu
{
// The span of one of a merge's `pieces`, which start at rank_of(piece). Each cut is sought between two
// earlier ones, so that the pieces share out the items even if `less` is no ordering.
template <class Runs, class RankOf>
JP_DEVICE run_span span_of_piece(const Runs &runs, run_span span, u64 piece, u64 pieces, RankOf rank_of)
{
    for (u64 low = 0, high = pieces; high - low > 1;) {
        u64 middle = (low + high) / 2;
        (piece < middle ? span.end : span.at) = runs.cut_at(rank_of(middle), span);
        (piece < middle ? high : low) = middle;
    }
    return span;
}

// An item goes to its rank plus `shift`.
template <class Call, class Runs, class Out> struct merger {
    const Call &call;
    Runs runs;
    Out out;
    u64 shift;

    JP_DEVICE void step(run_span &lane) const
    {
        auto [a, b] = lane.at;
        bool takes_b = runs.b_is_less(a, b);
        move_either(takes_b, runs.a, a, runs.b, b, out, a + b + shift);
        if constexpr (present<decltype(call.out_values)>)
            move_either(takes_b, call.a_values, a, call.b_values, b, call.out_values, a + b + shift);
        lane.at = {a + !takes_b, b + takes_b};
    }

    JP_DEVICE void take_streaks(run_span &lane) const
    {
        auto &[a, b] = lane.at;
        while (lane.left_in_a() >= streak && lane.left_in_b() && !runs.b_is_less(a + streak - 1, b))
            take(runs.a, call.a_values, a, a + b, streak);
        while (lane.left_in_b() >= streak && lane.left_in_a() && runs.b_is_less(a, b + streak - 1))
            take(runs.b, call.b_values, b, a + b, streak);
        // Inputs with the same keys take turns.
        while (lane.left_in_a() > streak && lane.left_in_b() >= streak && alternate(lane.at)) {
            interleave(runs.a, runs.b, out, lane.at);
            if constexpr (present<decltype(call.out_values)>)
                interleave(call.a_values, call.b_values, call.out_values, lane.at);
            lane.at = {a + streak, b + streak};
        }
    }

    JP_DEVICE bool alternate(run_cut at) const
    {
        return holds_for_streak([&](u64 i) {
            return !runs.b_is_less(at.a + i, at.b + i) & runs.b_is_less(at.a + i + 1, at.b + i);
        });
    }

    template <class A, class B, class To>
    JP_DEVICE void interleave(const A &a, const B &b, const To &to, run_cut at) const
    {
        JP_INDEPENDENT
        for (u64 i = 0, first = at.rank() + shift; i < streak; i++) {
            to.write(first + 2 * i, operand(a, at.a + i));
            to.write(first + 2 * i + 1, operand(b, at.b + i));
        }
    }

    JP_DEVICE void take_rest(run_span &lane) const
    {
        take(runs.a, call.a_values, lane.at.a, lane.at.rank(), lane.left_in_a());
        take(runs.b, call.b_values, lane.at.b, lane.at.rank(), lane.left_in_b());
    }

    template <class Keys, class Values>
    JP_DEVICE void take(const Keys &keys, const Values &values, u64 &from, u64 rank, u64 count) const
    {
        move_range(keys, from, out, rank + shift, count);
        move_range(values, from, call.out_values, rank + shift, count);
        from += count;
    }
};

template <class Call, class Runs, class Out>
JP_DEVICE void merge_span(const Call &call, const Runs &runs, run_span span, const Out &out, u64 shift)
{
    constexpr unsigned count = any_wide<Out, decltype(call.out_values)> ? 1
                               : present<decltype(call.out_values)>     ? 3
                                                                        : 4;
    run_span lanes[count];
    for (u64 i = 0, each = (span.end.rank() - span.at.rank()) / count; i < count; i++) {
        lanes[i] = {span.at, i + 1 < count ? runs.cut_at(span.at.rank() + each, span) : span.end};
        span.at = lanes[i].end;
    }
    walk(lanes, merger<Call, Runs, Out>{call, runs, out, shift});
}
}
