#ifndef BENCH_PEERS_REDUCE_AND_SCAN_H
#define BENCH_PEERS_REDUCE_AND_SCAN_H

#include "bench/peers/peer.h"

#if PEER_IS_ROCPRIM
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>

namespace peer
{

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

}
#elif PEER_IS_CUB
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace peer
{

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

}
#else

namespace peer
{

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
        T item = in[i]; /* which may be out[i] */
        out[i] = total;
        total = f(total, item);
    }
}

}
#endif

#endif
