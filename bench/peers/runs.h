#ifndef BENCH_PEERS_RUNS_H
#define BENCH_PEERS_RUNS_H

#include "bench/peers/peer.h"

#if PEER_IS_ROCPRIM
#include <rocprim/device/device_reduce_by_key.hpp>
#include <rocprim/device/device_run_length_encode.hpp>
#include <rocprim/device/device_scan_by_key.hpp>
#include <rocprim/device/device_select.hpp>

namespace peer
{

template <class K> void unique(Scratch &s, K *keys, K *out, int *count, int n)
{
    check(rocprim::unique(s.data, s.bytes, keys, out, count, n));
}

/* ROCm 5.2's has none, so this is how its users do it. */
template <class K, class V>
void unique_by_key(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int *count, int n)
{
    auto first = [] HOST_DEVICE(V a, V) { return a; };
    check(rocprim::reduce_by_key(s.data, s.bytes, keys, values, n, out_keys, out_values, count, first));
}

template <class K> void run_length_encode(Scratch &s, K *keys, K *out, int *lengths, int *count, int n)
{
    check(rocprim::run_length_encode(s.data, s.bytes, keys, n, out, lengths, count));
}

template <class K> void non_trivial_runs(Scratch &s, K *keys, int *offsets, int *lengths, int *count, int n)
{
    check(rocprim::run_length_encode_non_trivial_runs(s.data, s.bytes, keys, n, offsets, lengths, count));
}

template <class K, class V>
void sum_by_key(Scratch &s, K *keys, V *values, K *out_keys, V *sums, int *count, int n)
{
    check(rocprim::reduce_by_key(s.data, s.bytes, keys, values, n, out_keys, sums, count, Sum{}));
}

template <class K, class V> void inclusive_sum_by_key(Scratch &s, K *keys, V *in, V *out, int n)
{
    check(rocprim::inclusive_scan_by_key(s.data, s.bytes, keys, in, out, n, Sum{}));
}

template <class K, class V> void exclusive_sum_by_key(Scratch &s, K *keys, V *in, V *out, int n)
{
    check(rocprim::exclusive_scan_by_key(s.data, s.bytes, keys, in, out, V{}, n, Sum{}));
}

}
#elif PEER_IS_CUB
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace peer
{

template <class K> void unique(Scratch &s, K *keys, K *out, int *count, int n)
{
    check(cub::DeviceSelect::Unique(s.data, s.bytes, keys, out, count, n));
}

template <class K, class V>
void unique_by_key(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int *count, int n)
{
    check(cub::DeviceSelect::UniqueByKey(s.data, s.bytes, keys, values, out_keys, out_values, count, n));
}

template <class K> void run_length_encode(Scratch &s, K *keys, K *out, int *lengths, int *count, int n)
{
    check(cub::DeviceRunLengthEncode::Encode(s.data, s.bytes, keys, out, lengths, count, n));
}

template <class K> void non_trivial_runs(Scratch &s, K *keys, int *offsets, int *lengths, int *count, int n)
{
    check(cub::DeviceRunLengthEncode::NonTrivialRuns(s.data, s.bytes, keys, offsets, lengths, count, n));
}

template <class K, class V>
void sum_by_key(Scratch &s, K *keys, V *values, K *out_keys, V *sums, int *count, int n)
{
    check(cub::DeviceReduce::ReduceByKey(s.data, s.bytes, keys, out_keys, values, sums, count, Sum{}, n));
}

template <class K, class V> void inclusive_sum_by_key(Scratch &s, K *keys, V *in, V *out, int n)
{
    check(cub::DeviceScan::InclusiveSumByKey(s.data, s.bytes, keys, in, out, n));
}

template <class K, class V> void exclusive_sum_by_key(Scratch &s, K *keys, V *in, V *out, int n)
{
    check(cub::DeviceScan::ExclusiveSumByKey(s.data, s.bytes, keys, in, out, n));
}

}
#else
#include <numeric>

namespace peer
{

/* Gives the number of runs. */
template <class K, class F> int for_runs(K *keys, int n, F visit)
{
    int runs = 0;
    for (int begin = 0, end = 1; begin < n; begin = end++) {
        while (end < n && keys[end] == keys[begin])
            end++;
        visit(runs++, begin, end);
    }
    return runs;
}

template <class K> void unique(Scratch &, K *keys, K *out, int *count, int n)
{
    *count = for_runs(keys, n, [=](int run, int begin, int) { out[run] = keys[begin]; });
}

template <class K, class V>
void unique_by_key(Scratch &, K *keys, V *values, K *out_keys, V *out_values, int *count, int n)
{
    *count = for_runs(keys, n, [=](int run, int begin, int) {
        out_keys[run] = keys[begin];
        out_values[run] = values[begin];
    });
}

template <class K> void run_length_encode(Scratch &, K *keys, K *out, int *lengths, int *count, int n)
{
    *count = for_runs(keys, n, [=](int run, int begin, int end) {
        out[run] = keys[begin];
        lengths[run] = end - begin;
    });
}

template <class K> void non_trivial_runs(Scratch &, K *keys, int *offsets, int *lengths, int *count, int n)
{
    int found = 0;
    for_runs(keys, n, [&](int, int begin, int end) {
        if (end - begin > 1) {
            offsets[found] = begin;
            lengths[found++] = end - begin;
        }
    });
    *count = found;
}

template <class K, class V>
void sum_by_key(Scratch &, K *keys, V *values, K *out_keys, V *sums, int *count, int n)
{
    *count = for_runs(keys, n, [=](int run, int begin, int end) {
        out_keys[run] = keys[begin];
        sums[run] = std::accumulate(values + begin, values + end, V{});
    });
}

template <class K, class V> void inclusive_sum_by_key(Scratch &, K *keys, V *in, V *out, int n)
{
    for_runs(keys, n, [=](int, int begin, int end) { std::partial_sum(in + begin, in + end, out + begin); });
}

template <class K, class V> void exclusive_sum_by_key(Scratch &, K *keys, V *in, V *out, int n)
{
    for_runs(keys, n,
             [=](int, int begin, int end) { std::exclusive_scan(in + begin, in + end, out + begin, V{}); });
}

}
#endif

#endif
