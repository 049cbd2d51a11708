/* The peer on CUDA. Counts are int, for which CUB has its fastest kernels. */
#ifndef BENCH_PEERS_CUB_H
#define BENCH_PEERS_CUB_H

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>

#include "bench/peers/gpu.h"
#include "bench/peers/runtime.h"

namespace peer
{

/* CUB recognises these two, and tunes for them. */
using Sum = cuda::std::plus<>;
using Minus = cuda::std::minus<>;

template <class T, class F> void transform(Scratch &, T *in, T *out, int n, F f)
{
    check(cub::DeviceTransform::Transform(in, out, n, f));
}

template <class T, class F> void adjacent_difference(Scratch &s, T *in, T *out, int n, F f)
{
    check(cub::DeviceAdjacentDifference::SubtractLeftCopy(s.data, s.bytes, in, out, n, f));
}

template <class T, class F> void adjacent_difference_right(Scratch &s, T *in, T *out, int n, F f)
{
    check(cub::DeviceAdjacentDifference::SubtractRightCopy(s.data, s.bytes, in, out, n, f));
}

template <class T, class F> void reduce(Scratch &s, T *in, T *out, int n, F f, T init)
{
    check(cub::DeviceReduce::Reduce(s.data, s.bytes, in, out, n, f, init));
}

template <class T, class F> void inclusive_scan(Scratch &s, T *in, T *out, int n, F f)
{
    check(cub::DeviceScan::InclusiveScan(s.data, s.bytes, in, out, f, n));
}

template <class T, class F> void exclusive_scan(Scratch &s, T *in, T *out, int n, F f, T init)
{
    check(cub::DeviceScan::ExclusiveScan(s.data, s.bytes, in, out, f, init, n));
}

template <class K> void sort(Scratch &s, K *keys, K *out, int n)
{
    check(cub::DeviceRadixSort::SortKeys(s.data, s.bytes, keys, out, n));
}

template <class K, class V> void sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int n)
{
    check(cub::DeviceRadixSort::SortPairs(s.data, s.bytes, keys, out_keys, values, out_values, n));
}

}

#endif
