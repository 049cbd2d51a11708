// Walking along two sorted runs, for merges and set operations. A step does not branch on the data, so it
// waits for the step before. Several lanes, each on its own part of the runs, therefore step side by side.
#pragma once

#include "../thread/compare_at.h"
#include "../thread/ordering.h"
#include "../thread/partition_point.h"
#include "parallel.h"
#include "picked.h"

namespace jp::cpu
{
// A place in each run.
struct run_cut {
    u64 a, b;
    JP_DEVICE u64 rank() const { return a + b; }
};

struct run_span {
    run_cut at, end;
    JP_DEVICE u64 left_in_a() const { return end.a - at.a; }
    JP_DEVICE u64 left_in_b() const { return end.b - at.b; }
};

// So many items in a row that go the same way are taken at once.
constexpr u64 streak = 32;

template <class Call>
constexpr u64 merged_bytes = sizeof(item_of<decltype(Call::a)>) + sizeof(item_of<decltype(Call::a_values)>);

constexpr u64 longest_merged_piece(u64 item_bytes)
{
    return (256 << 10) / (item_bytes < 8 ? 8 : item_bytes);
}

// The items of a task: at least two.
JP_DEVICE u64 merged_piece(u64 n, u64 item_bytes)
{
    u64 longest = longest_merged_piece(item_bytes);
    return least(most(n / 16, longest / 8 + 2), longest);
}

template <class A, class B, class Less> struct sorted_runs {
    A a;
    B b;
    Less less;

    JP_DEVICE bool a_is_less(u64 i, u64 j) const { return compare_at(less, a, i, b, j); }
    JP_DEVICE bool b_is_less(u64 i, u64 j) const { return compare_at(less, b, j, a, i); }

    // Merge path (Odeh et al., 2012). Whatever `less` answers, the cut lies in the span and has that rank.
    JP_OUT_OF_LINE JP_INLINING_ALL run_cut cut_at(u64 rank, const run_span &span) const
    {
        u64 low = most(span.at.a, rank - least(rank, span.end.b)), high = least(span.end.a, rank - span.at.b);
        for (u64 choices = high - low + 1, half; (half = choices / 2); choices -= half)
            low = picked(b_is_less(low + half - 1, rank - low - half), low, low + half);
        return {low, rank - low};
    }
};

template <class Call, class B> JP_DEVICE auto runs_of(const Call &call, const B &b)
{
    return sorted_runs<decltype(call.a), B, decltype(ordering(call.less))>{call.a, b, ordering(call.less)};
}

// Whether a test holds at each offset of a streak. It seldom does at the last, unless at all.
template <class Holds> JP_DEVICE bool holds_for_streak(Holds holds)
{
    if (!holds(streak - 1))
        return false;
    u32 fails = 0;
    for (u64 i = 0; i < streak; i++)
        fails |= !holds(i);
    return !fails;
}

// Steps until one of the lanes has used up a run. A step takes at most one item of each.
template <unsigned Lanes, class Lane, class Walker>
JP_DEVICE void walk_together(Lane *lanes, const Walker &walker)
{
    for (;;) {
        u64 steps = streak;
        for (unsigned i = 0; i < Lanes; i++) {
            walker.take_streaks(lanes[i]);
            steps = least(steps, least(lanes[i].left_in_a(), lanes[i].left_in_b()));
        }
        if (steps == 0)
            return;
        Lane held[Lanes];
        JP_UNROLL_ALL
        for (unsigned i = 0; i < Lanes; i++)
            held[i] = lanes[i];
        for (; steps > 0; steps--) {
            JP_UNROLL_ALL
            for (unsigned i = 0; i < Lanes; i++)
                walker.step(held[i]);
        }
        JP_UNROLL_ALL
        for (unsigned i = 0; i < Lanes; i++)
            lanes[i] = held[i];
    }
}

template <unsigned Lanes, class Lane, class Walker>
JP_DEVICE void walk(Lane (&lanes)[Lanes], const Walker &walker)
{
    if constexpr (Lanes > 1)
        walk_together<Lanes>(lanes, walker);
    for (Lane &lane : lanes) {
        walk_together<1>(&lane, walker);
        walker.take_rest(lane);
    }
}

template <class In, class Out>
JP_DEVICE void move_range(const In &in, u64 from, const Out &out, u64 to, u64 count)
{
    if constexpr (present<In> && present<Out>) {
        JP_INDEPENDENT
        for (u64 i = 0; i < count; i++)
            out.write(to + i, operand(in, from + i));
    }
}

// Moves a[i] or b[j], of which both must exist.
template <class A, class B, class Out>
JP_DEVICE void move_either(bool takes_b, const A &a, u64 i, const B &b, u64 j, const Out &out, u64 to)
{
    using T = item_of<Out>;
    if constexpr (8 % sizeof(T) == 0) {
        using bits = unsigned_of<sizeof(T)>;
        out.write(to,
                  bits_as<T>(bits(picked(takes_b, bits_as<bits>(load(b, j)), bits_as<bits>(load(a, i))))));
    } else if constexpr (has_address<A> && has_address<B>) {
        out.write(to, *(const T *)picked(takes_b, u64(b.address(j)), u64(a.address(i))));
    } else if constexpr (!is_wide<T>) {
        const T both[] = {load(a, i), load(b, j)};
        out.write(to, both[takes_b]);
    } else {
        T item;
        takes_b ? b.read(j, item) : a.read(i, item);
        out.write(to, item);
    }
}
}
