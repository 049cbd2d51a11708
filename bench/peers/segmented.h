#ifndef BENCH_PEERS_SEGMENTED_H
#define BENCH_PEERS_SEGMENTED_H

#include "bench/peers/peer.h"

namespace peer
{

struct Segments {
    int n, count, *offsets;
    uint32_t *keys; /* each item's segment, or null; CUB scans by them where it has no other way */
    uint8_t *heads; /* or null; only rocPRIM takes them */
};

}

#if PEER_IS_ROCPRIM
#include <rocprim/device/device_segmented_reduce.hpp>
#include <rocprim/device/device_segmented_scan.hpp>

namespace peer
{

template <class T> void segmented_sum(Scratch &s, T *in, T *out, Segments by)
{
    check(rocprim::segmented_reduce(s.data, s.bytes, in, out, by.count, by.offsets, by.offsets + 1, Sum{},
                                    T{}));
}

template <class T> void segmented_inclusive_sum(Scratch &s, T *in, T *out, Segments by)
{
    if (by.heads)
        return check(rocprim::segmented_inclusive_scan(s.data, s.bytes, in, out, by.heads, by.n, Sum{}));
    check(rocprim::segmented_inclusive_scan(s.data, s.bytes, in, out, by.count, by.offsets, by.offsets + 1,
                                            Sum{}));
}

template <class T> void segmented_exclusive_sum(Scratch &s, T *in, T *out, Segments by)
{
    check(rocprim::segmented_exclusive_scan(s.data, s.bytes, in, out, by.count, by.offsets, by.offsets + 1,
                                            T{}, Sum{}));
}

}
#elif PEER_IS_CUB
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#if __has_include(<cub/device/device_segmented_scan.cuh>) /* from CUB 3.3 */
#include <cub/device/device_segmented_scan.cuh>
#else
#define PEER_SCANS_ONLY_BY_KEY 1
#endif

namespace peer
{

template <class T> void segmented_sum(Scratch &s, T *in, T *out, Segments by)
{
    check(cub::DeviceSegmentedReduce::Sum(s.data, s.bytes, in, out, by.count, by.offsets, by.offsets + 1));
}

template <class T> void segmented_inclusive_sum(Scratch &s, T *in, T *out, Segments by)
{
#if !PEER_SCANS_ONLY_BY_KEY
    if (!by.keys)
        return check(cub::DeviceSegmentedScan::InclusiveSegmentedSum(s.data, s.bytes, in, out, by.offsets,
                                                                     by.offsets + 1, by.count));
#endif
    check(cub::DeviceScan::InclusiveSumByKey(s.data, s.bytes, by.keys, in, out, by.n));
}

template <class T> void segmented_exclusive_sum(Scratch &s, T *in, T *out, Segments by)
{
#if !PEER_SCANS_ONLY_BY_KEY
    if (!by.keys)
        return check(cub::DeviceSegmentedScan::ExclusiveSegmentedSum(s.data, s.bytes, in, out, by.offsets,
                                                                     by.offsets + 1, by.count));
#endif
    check(cub::DeviceScan::ExclusiveSumByKey(s.data, s.bytes, by.keys, in, out, by.n));
}

}
#else
#include <numeric>

namespace peer
{

template <class T> void segmented_sum(Scratch &, T *in, T *out, Segments by)
{
    for (int i = 0; i < by.count; i++)
        out[i] = std::accumulate(in + by.offsets[i], in + by.offsets[i + 1], T{});
}

template <class T> void segmented_inclusive_sum(Scratch &, T *in, T *out, Segments by)
{
    for (int *at = by.offsets; at < by.offsets + by.count; at++)
        std::partial_sum(in + at[0], in + at[1], out + at[0]);
}

template <class T> void segmented_exclusive_sum(Scratch &, T *in, T *out, Segments by)
{
    for (int *at = by.offsets; at < by.offsets + by.count; at++)
        std::exclusive_scan(in + at[0], in + at[1], out + at[0], T{});
}

}
#endif

#endif
