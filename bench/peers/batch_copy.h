#ifndef BENCH_PEERS_BATCH_COPY_H
#define BENCH_PEERS_BATCH_COPY_H

#include <algorithm>
#include <cstdint>

#include "bench/peers/peer.h"

#if PEER_IS_ROCPRIM
/* Older rocPRIMs have no batches. */
#define PEER_HAS_BATCHES 0
#elif PEER_IS_CUB
#define PEER_HAS_BATCHES 1
#include <cub/device/device_copy.cuh>
#include <cub/device/device_memcpy.cuh>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace peer
{

inline void batch_memcpy(Scratch &s, uint8_t **from, uint8_t **to, uint32_t *sizes, size_t count)
{
    check(cub::DeviceMemcpy::Batched(s.data, s.bytes, from, to, sizes, count));
}

struct Repeat {
    HOST_DEVICE thrust::constant_iterator<uint32_t> operator()(uint32_t value) const
    {
        return thrust::constant_iterator<uint32_t>(value);
    }
};

inline void decode_runs(Scratch &s, uint32_t *values, uint32_t **to, uint32_t *sizes, size_t count)
{
    check(cub::DeviceCopy::Batched(s.data, s.bytes, thrust::make_transform_iterator(values, Repeat{}), to,
                                   sizes, count));
}

}
#else
#define PEER_HAS_BATCHES 1

namespace peer
{

inline void batch_memcpy(Scratch &, uint8_t **from, uint8_t **to, const uint32_t *sizes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        std::copy_n(from[i], sizes[i], to[i]);
}

inline void decode_runs(Scratch &, const uint32_t *values, uint32_t **to, const uint32_t *sizes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        std::fill_n(to[i], sizes[i], values[i]);
}

}
#endif

#endif
