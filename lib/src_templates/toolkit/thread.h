// What one thread does on its own.
#pragma once

#include "../thread/merge.h"
#include "../thread/partition_point.h"
#include "group.h"

namespace jitprim
{
template <class T, unsigned Count, class Op = sum>
JP_DEVICE T thread_reduce(const T (&items)[Count], Op op = {})
{
    T total = items[0];
    jp::unrolled<Count - 1>([&](unsigned i) { total = op(total, items[i + 1]); });
    return total;
}

template <class T, unsigned Count, class Op>
JP_DEVICE T thread_reduce(const T (&items)[Count], Op op, jp::bare<T> prefix)
{
    jp::unrolled<Count>([&](unsigned i) { prefix = op(prefix, items[i]); });
    return prefix;
}

// These give the total. Input and output may be one array.

template <class T, unsigned Count, class Op = sum>
JP_DEVICE T thread_scan_inclusive(const T (&in)[Count], T (&out)[Count], Op op = {},
                                  const jp::bare<T> &prefix = {}, bool apply_prefix = false)
{
    out[0] = apply_prefix ? T(op(prefix, in[0])) : in[0];
    jp::unrolled<Count - 1>([&](unsigned i) { out[i + 1] = op(out[i], in[i + 1]); });
    return out[Count - 1];
}

template <class T, unsigned Count, class Op>
JP_DEVICE T thread_scan_exclusive(const T (&in)[Count], T (&out)[Count], Op op, jp::bare<T> prefix)
{
    jp::unrolled<Count>([&](unsigned i) {
        T through = op(prefix, in[i]);
        out[i] = prefix;
        prefix = through;
    });
    return prefix;
}

template <class Sorted, class Index, class T, class Less = less<>>
JP_DEVICE Index lower_bound(Sorted sorted, Index count, const T &value, Less is_less = {})
{
    return jp::partition_point(Index(0), count, [&](Index i) { return is_less(sorted[i], value); });
}

template <class Sorted, class Index, class T, class Less = less<>>
JP_DEVICE Index upper_bound(Sorted sorted, Index count, const T &value, Less is_less = {})
{
    return jp::partition_point(Index(0), count, [&](Index i) { return !is_less(value, sorted[i]); });
}

// For at most Most items, in steps that are unrolled.
template <unsigned Most, class Sorted, class Index, class T, class Less = less<>>
JP_DEVICE Index static_upper_bound(Sorted sorted, Index count, const T &value, Less is_less = {})
{
    Index passed = 0;
    JP_UNROLL
    for (int bit = 30; bit >= 0; bit--)
        if (1u << bit <= Most && Index(1u << bit) <= count - passed &&
            !is_less(value, sorted[passed + (1u << bit) - 1]))
            passed += 1u << bit;
    return passed;
}

// Of the first `diagonal` items of the merge, place.x come from `a`, which leads on ties, and place.y from
// `b`.
template <class Index, class A, class B, class Place, class Less = less<>>
JP_DEVICE void merge_path_search(Index diagonal, A a, B b, jp::bare<Index> a_count, jp::bare<Index> b_count,
                                 Place &place, Less is_less = {})
{
    place.x = jp::merge_path(
        Index(0), a_count, Index(a_count + b_count), diagonal,
        [&](Index i) { return i < a_count ? a[i] : b[i - a_count]; }, jp::op_at<Less>{is_less});
    place.y = diagonal - place.x;
}

template <unsigned Count, class In, class Out> JP_DEVICE void unrolled_copy(In in, Out out)
{
    jp::unrolled<Count>([&](unsigned i) { out[i] = in[i]; });
}
}
