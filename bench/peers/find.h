/* Older releases of rocPRIM have no find or search, so there each is the least position that matches. */
#ifndef BENCH_PEERS_FIND_H
#define BENCH_PEERS_FIND_H

#include "bench/peers/peer.h"

#if PEER_IS_ROCPRIM
#include <rocprim/device/device_binary_search.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>

namespace peer
{

template <class F> void first_position(Scratch &s, int *out, int n, F matches)
{
    auto position_or_n = [=] HOST_DEVICE(int i) { return matches(i) ? i : n; };
    check(rocprim::reduce(s.data, s.bytes,
                          rocprim::make_transform_iterator(rocprim::make_counting_iterator(0), position_or_n),
                          out, n, n, rocprim::minimum<int>()));
}

template <class T, class F> void find_if(Scratch &s, T *in, int *out, int n, F f)
{
    first_position(s, out, n, [=] HOST_DEVICE(int i) { return f(in[i]); });
}

#define PEER_BOUND(name) \
    template <class T, class Out> void name(Scratch &s, T *sorted, T *needles, Out *out, int n, int m) \
    { \
        check(rocprim::name(s.data, s.bytes, sorted, needles, out, n, m)); \
    }

}
#elif PEER_IS_CUB
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/find.h>
#include <thrust/iterator/counting_iterator.h>

namespace peer
{

/* Thrust would otherwise allocate inside the timed call. */
struct FromScratch {
    using value_type = char;
    static constexpr size_t bytes = 16 << 20;
    char *next;

    char *allocate(ptrdiff_t size) { return (next += (size + 255) / 256 * 256) - (size + 255) / 256 * 256; }
    void deallocate(char *latest, size_t) { next = latest; }
};

/* Thrust gives its answer on the host. */
template <class Iterator, class F> void find_if(Scratch &s, Iterator in, int *out, int n, F f)
{
    s.bytes = FromScratch::bytes;
    if (!s.data)
        return;
    FromScratch allocator{static_cast<char *>(s.data)};
    int found = thrust::find_if(thrust::cuda::par_nosync(allocator), in, in + n, f) - in;
    check(cudaMemcpyAsync(out, &found, sizeof found, cudaMemcpyHostToDevice));
}

template <class F> void first_position(Scratch &s, int *out, int n, F matches)
{
    peer::find_if(s, thrust::counting_iterator<int>(0), out, n, matches);
}

#define PEER_BOUND(name) \
    template <class T, class Out> void name(Scratch &, T *sorted, T *needles, Out *out, int n, int m) \
    { \
        thrust::name(thrust::cuda::par_nosync, sorted, sorted + n, needles, needles + m, out); \
    }

}
#else
#include <algorithm>

namespace peer
{

template <class F> void first_position(Scratch &, int *out, int n, F matches)
{
    int i = 0;
    while (i < n && !matches(i))
        i++;
    *out = i;
}

template <class T, class F> void find_if(Scratch &, T *in, int *out, int n, F f)
{
    *out = std::find_if(in, in + n, f) - in;
}

template <class T> ptrdiff_t answer(T *bound, T *sorted)
{
    return bound - sorted;
}

template <class T> bool answer(bool found, T *)
{
    return found;
}

#define PEER_BOUND(name) \
    template <class T, class Out> void name(Scratch &, T *sorted, T *needles, Out *out, int n, int m) \
    { \
        for (int i = 0; i < m; i++) \
            out[i] = answer(std::name(sorted, sorted + n, needles[i]), sorted); \
    }

}
#endif

namespace peer
{
PEER_BOUND(lower_bound)
PEER_BOUND(upper_bound)
PEER_BOUND(binary_search)
}

#endif
