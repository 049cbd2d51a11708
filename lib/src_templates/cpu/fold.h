// The total of a range of items, on one thread. How they are grouped follows from their number alone, and not
// from the width of the processor's vectors, so floats have the same bits at every level.
#pragma once

#include "../thread/accumulation.h"
#include "fetch.h"

namespace jp::cpu
{
// Any grouping of an associative operator gives the same bits.
template <class T> constexpr bool is_exact = is_arithmetic<T> && !is_float<T>;

// Enough for two of the widest vectors.
template <class T> constexpr unsigned lanes_of = 128 / sizeof(T);

// Combines `total` with each item in turn.
template <class View, class Op, class T>
JP_DEVICE void fold_into(T &total, const View &view, u64 begin, u64 end, const Op &op)
{
    for (u64 i = begin; i < end; i++)
        total = op(total, load(view, i));
}

// Leaves the total in the first. Each step is a loop of a known length, which becomes one vector operation.
template <unsigned Count, class T, class Op> JP_DEVICE void fold_lanes(T *lanes, const Op &op)
{
    if constexpr (Count > 1) {
        for (unsigned lane = 0; lane < Count / 2; lane++)
            lanes[lane] = op(lanes[lane], lanes[lane + Count / 2]);
        fold_lanes<Count / 2>(lanes, op);
    }
}

// A core reads memory faster in several streams than in one, so a row of lanes has a part from each.
constexpr unsigned streams = 4;

// Gives a part of each item, and can be asked to fetch ahead.
template <class View, class Part> struct part_reader {
    const View &view;
    Part part;
    JP_DEVICE auto operator()(u64 i) const { return part(load(view, i)); }
    JP_DEVICE void fetch_ahead(u64 i) const { cpu::fetch_ahead<1>(view, i); }
};
template <class View, class Part> JP_DEVICE auto reader_of(const View &view, Part part)
{
    return part_reader<View, Part>{view, part};
}
template <class View> JP_DEVICE auto reader_of(const View &view)
{
    return reader_of(view, [](const auto &item) { return item; });
}

// For an operator that commutes. Takes `each` items from every stream, which start `gap` apart. That is a
// whole number of rows, and at least one.
template <class Read, class Op>
JP_DEVICE auto fold_streams(Read read, u64 at, u64 each, u64 gap, const Op &op)
{
    using T = decltype(read(at));
    constexpr unsigned width = lanes_of<T> / streams;
    T lanes[lanes_of<T>];
    JP_UNROLL_ALL
    for (unsigned stream = 0; stream < streams; stream++)
        for (unsigned lane = 0; lane < width; lane++)
            lanes[stream * width + lane] = read(at + stream * gap + lane);
    for (u64 i = at + width; i < at + each; i += width) {
        JP_UNROLL_ALL
        for (unsigned stream = 0; stream < streams; stream++)
            read.fetch_ahead(i + stream * gap);
        JP_UNROLL_ALL
        for (unsigned stream = 0; stream < streams; stream++)
            for (unsigned lane = 0; lane < width; lane++)
                lanes[stream * width + lane] =
                    op(lanes[stream * width + lane], read(i + stream * gap + lane));
    }
    fold_lanes<lanes_of<T>>(lanes, op);
    return lanes[0];
}

// Takes all whole rows, at least one, and moves `at` past them.
template <class Read, class Op> JP_DEVICE auto fold_rows(Read read, u64 &at, u64 end, const Op &op)
{
    constexpr unsigned lanes = lanes_of<decltype(read(at))>;
    u64 first = at, each = (end - at) / lanes * (lanes / streams);
    at += streams * each;
    return fold_streams(read, first, each, each, op);
}

// The least or greatest of two numbers, or a NaN if there is one. It may be any NaN, and either zero.
template <bool Highest>
constexpr auto roughly_better = [](auto a, auto b) { return (Highest ? b > a : b < a) | is_nan(b) ? b : a; };

template <bool Highest, class Read> JP_DEVICE auto rough_extreme(Read read, u64 at, u64 end)
{
    using T = decltype(read(at));
    T best = read(at);
    if constexpr (is_float<T>)
        if (end - at >= lanes_of<T>)
            best = fold_rows(read, at, end, roughly_better<Highest>);
    for (; at < end; at++)
        best = roughly_better<Highest>(best, read(at));
    return best;
}

// Numbers that compare equal have the same bits, but for these.
template <class T> JP_DEVICE bool has_twins(const T &value)
{
    return is_float<T> && !(value < T(0) || value > T(0));
}

template <class T> JP_DEVICE bool ties(const T &a, const T &b)
{
    return (a == b) | (is_nan(a) & is_nan(b));
}

template <bool Highest, class View> JP_DEVICE item_of<View> fold_extreme(const View &view, u64 begin, u64 end)
{
    auto best = rough_extreme<Highest>(reader_of(view), begin, end);
    for (u64 i = begin; has_twins(best) && i < end; i++)
        if (auto item = load(view, i); ties(item, best))
            return item;
    return best;
}

// Combines `total` with the winner among a stretch's items that tie with `best`. It has none that are better.
template <bool Highest, class View, class Op, class Value>
JP_DEVICE void fold_winner_into(item_of<View> &total, const View &view, u64 first, u64 last, Value best,
                                const Op &op)
{
    if (beats<Highest>(total.value, best))
        return;
    u64 index = ~0ul, any = 0;
    for (u64 i = first; i < last; i++) {
        auto item = load(view, i);
        index = least(index, item.index | -u64(!ties(item.value, best)));
        any |= ties(item.value, best);
    }
    if (!any)
        return;
    if (!has_twins(best))
        total = op(total, item_of<View>{index, best});
    else if (index < total.index || beats<Highest>(best, total.value))
        fold_into(total, view, first, last, op);
}

// Values alone are compared, a stretch of each stream at a time. Only those that have the best are read
// again.
template <bool Highest, class View, class Op>
JP_DEVICE item_of<View> fold_arg_extreme(const View &view, u64 begin, u64 end, const Op &op)
{
    auto read = reader_of(view, [](const auto &item) { return item.value; });
    using Value = decltype(read(begin));
    constexpr u64 stretch = 128, most_stretches = 128;
    auto total = load(view, begin);
    while (end - begin >= streams * stretch) {
        u64 count = least((end - begin) / (streams * stretch), most_stretches), gap = count * stretch;
        Value bests[most_stretches];
        for (u64 k = 0; k < count; k++)
            bests[k] = fold_streams(read, begin + k * stretch, stretch, gap, roughly_better<Highest>);
        Value best = rough_extreme<Highest>(reader_of(buffer(bests)), 0, count);
        for (u64 stream = 0; stream < streams; stream++, begin += gap)
            for (u64 k = 0, first = begin; k < count; k++, first += stretch)
                if (ties(bests[k], best))
                    fold_winner_into<Highest>(total, view, first, first + stretch, best, op);
    }
    if (begin < end)
        fold_winner_into<Highest>(total, view, begin, end, rough_extreme<Highest>(read, begin, end), op);
    return total;
}

// For any operator. The quarters go side by side, so that one's step need not wait for another's.
template <class View, class Op>
JP_DEVICE item_of<View> fold_quarters(const View &view, u64 &at, u64 end, const Op &op)
{
    u64 each = (end - at) / 4;
    item_of<View> a = load(view, at), b = load(view, at + each), c = load(view, at + 2 * each),
                  d = load(view, at + 3 * each);
    for (u64 i = at + 1; i < at + each; i++) {
        a = op(a, load(view, i));
        b = op(b, load(view, i + each));
        c = op(c, load(view, i + 2 * each));
        d = op(d, load(view, i + 3 * each));
    }
    at += 4 * each;
    return op(op(a, b), op(c, d));
}

// Of at least one item.
template <class View, class Op>
JP_DEVICE item_of<View> fold(const View &view, u64 begin, u64 end, const Op &op)
{
    using T = item_of<View>;
    constexpr u64 few = 16, many = 1024;
    if constexpr (is_op<Op, op_min, op_max> && is_float<T>) {
        return fold_extreme<is_op<Op, op_max>>(view, begin, end);
    } else if constexpr (is_op<Op, op_arg_min, op_arg_max>) {
        if (end - begin >= few)
            return fold_arg_extreme<is_op<Op, op_arg_max>>(view, begin, end, op);
    }
    T total;
    if constexpr (is_op<Op, op_sum, op_product> && (is_float<T> || is_complex<T>)) {
        auto read = reader_of(view);
        total = end - begin >= lanes_of<T> ? fold_rows(read, begin, end, op) : read(begin++);
    } else if constexpr (sizeof(T) <= 16 && !is_op<Op, op_arg_min, op_arg_max>) {
        total = end - begin >= (is_builtin<Op> ? many : few) ? fold_quarters(view, begin, end, op)
                                                             : load(view, begin++);
    } else {
        view.read(begin++, total);
    }
    fold_into(total, view, begin, end, op);
    return total;
}
}
