#ifndef BENCH_PEERS_ELEMENTWISE_H
#define BENCH_PEERS_ELEMENTWISE_H

#include "bench/peers/peer.h"

#if PEER_IS_ROCPRIM
#include <rocprim/device/device_adjacent_difference.hpp>
#include <rocprim/device/device_transform.hpp>

namespace peer
{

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

}
#elif PEER_IS_CUB
#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_transform.cuh>

namespace peer
{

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

}
#else

namespace peer
{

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

}
#endif

#endif
