/* bench/block_kernels.h's kernels, on the vendor's block primitives. Each is a template, so that only those
 * that are used are compiled. */
#ifndef BENCH_PEERS_BLOCK_KERNELS_H
#define BENCH_PEERS_BLOCK_KERNELS_H

#ifdef __HIP__
#include <rocprim/block/block_load.hpp>
#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/block/block_store.hpp>
#define LOAD(hip, cuda) \
    rocprim::block_load<unsigned, Threads, Items, rocprim::block_load_method::block_load_##hip>().load
#define STORE(hip, cuda) \
    rocprim::block_store<unsigned, Threads, Items, rocprim::block_store_method::block_store_##hip>().store
#else
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#define LOAD(hip, cuda) cub::BlockLoad<unsigned, Threads, Items, cub::BLOCK_LOAD_##cuda>().Load
#define STORE(hip, cuda) cub::BlockStore<unsigned, Threads, Items, cub::BLOCK_STORE_##cuda>().Store
#endif

#define BLOCK_KERNEL(name) \
    template <int Threads, int Items> \
    __global__ __launch_bounds__(Threads) void name(unsigned *in, unsigned *out)
#define FIRST (size_t{blockIdx.x} * Threads * Items)

namespace peer
{

BLOCK_KERNEL(block_transpose)
{
    unsigned items[Items];
    LOAD(transpose, TRANSPOSE)(in + FIRST, items);
    STORE(striped, STRIPED)(out + FIRST, items);
}

BLOCK_KERNEL(block_reduce)
{
    unsigned items[Items], total;
    LOAD(vectorize, VECTORIZE)(in + FIRST, items);
#ifdef __HIP__
    rocprim::block_reduce<unsigned, Threads>().reduce(items, total);
#else
    total = cub::BlockReduce<unsigned, Threads>().Sum(items);
#endif
    if (threadIdx.x == 0)
        out[blockIdx.x] = total;
}

BLOCK_KERNEL(block_scan)
{
    unsigned items[Items];
    LOAD(warp_transpose, WARP_TRANSPOSE)(in + FIRST, items);
#ifdef __HIP__
    rocprim::block_scan<unsigned, Threads>().exclusive_scan(items, items, 0U);
#else
    cub::BlockScan<unsigned, Threads, cub::BLOCK_SCAN_WARP_SCANS>().ExclusiveSum(items, items);
#endif
    STORE(warp_transpose, WARP_TRANSPOSE)(out + FIRST, items);
}

BLOCK_KERNEL(block_sort)
{
    unsigned items[Items];
    LOAD(warp_transpose, WARP_TRANSPOSE)(in + FIRST, items);
#ifdef __HIP__
    rocprim::block_radix_sort<unsigned, Threads, Items>().sort(items);
#else
    cub::BlockRadixSort<unsigned, Threads, Items>().Sort(items);
#endif
    STORE(warp_transpose, WARP_TRANSPOSE)(out + FIRST, items);
}

}

#endif
