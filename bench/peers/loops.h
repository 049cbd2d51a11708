/* The peer on the CPU: what a C programmer would write. Every count is at least 1. */
#ifndef BENCH_PEERS_LOOPS_H
#define BENCH_PEERS_LOOPS_H

#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>

#include "bench/peers/runtime.h"

#define HOST_DEVICE

namespace peer
{

using Sum = std::plus<>;
using Minus = std::minus<>;

template <class T, class F> void transform(Scratch &, T *in, T *out, int n, F f)
{
    for (int i = 0; i < n; i++)
        out[i] = f(in[i]);
}

template <class T, class F> void adjacent_difference(Scratch &, T *in, T *out, int n, F f)
{
    out[0] = in[0];
    for (int i = 1; i < n; i++)
        out[i] = f(in[i], in[i - 1]);
}

template <class T, class F> void adjacent_difference_right(Scratch &, T *in, T *out, int n, F f)
{
    for (int i = 0; i < n - 1; i++)
        out[i] = f(in[i], in[i + 1]);
    out[n - 1] = in[n - 1];
}

template <class T, class F> void reduce(Scratch &, T *in, T *out, int n, F f, T total)
{
    for (int i = 0; i < n; i++)
        total = f(total, in[i]);
    *out = total;
}

template <class T, class F> void inclusive_scan(Scratch &, T *in, T *out, int n, F f)
{
    T total = out[0] = in[0];
    for (int i = 1; i < n; i++)
        out[i] = total = f(total, in[i]);
}

template <class T, class F> void exclusive_scan(Scratch &, T *in, T *out, int n, F f, T total)
{
    for (int i = 0; i < n; i++) {
        out[i] = total;
        total = f(total, in[i]);
    }
}

template <class T> int compare(const void *first, const void *second)
{
    const T &a = *static_cast<const T *>(first), &b = *static_cast<const T *>(second);
    return (b < a) - (a < b);
}

template <class K> void sort(Scratch &, K *keys, K *out, int n)
{
    memcpy(out, keys, n * sizeof(K));
    qsort(out, n, sizeof(K), compare<K>);
}

/* qsort need not be stable, so each key is sorted with its position. */
template <class K, class V> void sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int n)
{
    using Placed = std::pair<K, int>;
    s.bytes = n * sizeof(Placed);
    auto *placed = static_cast<Placed *>(s.data);
    if (!placed)
        return;
    for (int i = 0; i < n; i++)
        placed[i] = {keys[i], i};
    qsort(s.data, n, sizeof(Placed), compare<Placed>);
    for (int i = 0; i < n; i++) {
        out_keys[i] = placed[i].first;
        out_values[i] = values[placed[i].second];
    }
}

}

#endif
