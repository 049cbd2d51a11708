/* CUB has top-k from 3.2, and by rows from 3.5. Its results are in no order, and it takes any of equal keys.
 */
#ifndef BENCH_PEERS_TOPK_H
#define BENCH_PEERS_TOPK_H

#include "bench/peers/peer.h"

#if PEER_IS_CUB && __has_include(<cub/device/device_topk.cuh>)
#define PEER_HAS_TOPK 1
#include <cub/device/device_topk.cuh>
#include <cuda/__execution/determinism.h>
#include <cuda/__execution/output_ordering.h>
#include <cuda/__execution/require.h>
#include <cuda/iterator>

namespace peer
{

template <class K> void greatest(Scratch &s, K *keys, K *out, uint32_t *where, int n, int k)
{
    namespace execution = cuda::execution;
    check(cub::DeviceTopK::MaxPairs(
        s.data, s.bytes, keys, out, cuda::make_counting_iterator<uint32_t>(0), where, n, k,
        execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted)));
}

}
#endif

#if PEER_IS_CUB && __has_include(<cub/device/device_batched_topk.cuh>)
#define PEER_HAS_TOPK_BY_ROWS 1
#include <cub/device/device_batched_topk.cuh>
#include <cuda/argument>

namespace peer
{

template <class Iterator> auto rows_from(Iterator first, int length)
{
    return cuda::make_strided_iterator(cuda::make_counting_iterator(first), length);
}

/* It is told the sizes as it compiles, which gives its fastest kernels. Indices count from a row's start. */
template <int k, int length, class K>
void greatest_by_rows(Scratch &s, K *keys, K *out, uint32_t *where, int rows)
{
    namespace execution = cuda::execution;
    check(cub::DeviceBatchedTopK::MaxPairs(
        s.data, s.bytes, rows_from(keys, length), rows_from(out, k),
        cuda::make_constant_iterator(cuda::make_counting_iterator<uint32_t>(0)), rows_from(where, k),
        cuda::args::constant<length>{}, cuda::args::constant<k>{}, cuda::args::immediate{int64_t{rows}},
        cuda::std::execution::env{execution::require(execution::determinism::not_guaranteed,
                                                     execution::tie_break::unspecified,
                                                     execution::output_ordering::unsorted)}));
}

}
#endif

#if PEER_IS_LOOPS
#define PEER_HAS_TOPK 1
#define PEER_HAS_TOPK_BY_ROWS 1
#include <algorithm>

namespace peer
{

/* The heap of std::partial_sort_copy, with no copy of the pairs. */
template <class K> void greatest(Scratch &, K *keys, K *out, uint32_t *where, int n, int k)
{
    auto before = [=](uint32_t a, uint32_t b) { return keys[a] > keys[b]; };
    for (int i = 0; i < k; i++)
        where[i] = i;
    std::make_heap(where, where + k, before);
    K bound = keys[where[0]];
    for (int i = k; i < n; i++) {
        if (keys[i] <= bound)
            continue;
        std::pop_heap(where, where + k, before);
        where[k - 1] = i;
        std::push_heap(where, where + k, before);
        bound = keys[where[0]];
    }
    std::sort_heap(where, where + k, before);
    std::transform(where, where + k, out, [=](uint32_t i) { return keys[i]; });
}

template <int k, int length, class K>
void greatest_by_rows(Scratch &s, K *keys, K *out, uint32_t *where, int rows)
{
    for (size_t row = 0; row < static_cast<size_t>(rows); row++)
        greatest(s, keys + row * length, out + row * k, where + row * k, length, k);
}

}
#endif

#endif
