/* The peer on HIP. */
#ifndef BENCH_PEERS_ROCPRIM_H
#define BENCH_PEERS_ROCPRIM_H

#include "bench/peers/gpu.h"
#include "bench/peers/runtime.h"

#include <rocprim/rocprim.hpp>

namespace peer
{

using Sum = rocprim::plus<>;
using Minus = rocprim::minus<>;

template <class T, class F> void transform(Scratch &, T *in, T *out, int n, F f)
{
    check(rocprim::transform(in, out, n, f));
}

template <class T, class F> void adjacent_difference(Scratch &s, T *in, T *out, int n, F f)
{
    check(rocprim::adjacent_difference(s.data, s.bytes, in, out, n, f));
}

template <class T, class F> void adjacent_difference_right(Scratch &s, T *in, T *out, int n, F f)
{
    check(rocprim::adjacent_difference_right(s.data, s.bytes, in, out, n, f));
}

template <class T, class F> void reduce(Scratch &s, T *in, T *out, int n, F f, T init)
{
    check(rocprim::reduce(s.data, s.bytes, in, out, init, n, f));
}

template <class T, class F> void inclusive_scan(Scratch &s, T *in, T *out, int n, F f)
{
    check(rocprim::inclusive_scan(s.data, s.bytes, in, out, n, f));
}

template <class T, class F> void exclusive_scan(Scratch &s, T *in, T *out, int n, F f, T init)
{
    check(rocprim::exclusive_scan(s.data, s.bytes, in, out, init, n, f));
}

template <class K> void sort(Scratch &s, K *keys, K *out, unsigned n)
{
    check(rocprim::radix_sort_keys(s.data, s.bytes, keys, out, n));
}

template <class K, class V>
void sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, unsigned n)
{
    check(rocprim::radix_sort_pairs(s.data, s.bytes, keys, out_keys, values, out_values, n));
}

}

#endif
