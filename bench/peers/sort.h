#ifndef BENCH_PEERS_SORT_H
#define BENCH_PEERS_SORT_H

#include "bench/peers/peer.h"

#if PEER_IS_ROCPRIM
#include <rocprim/device/device_radix_sort.hpp>

namespace peer
{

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
#elif PEER_IS_CUB
#include <cub/device/device_radix_sort.cuh>

namespace peer
{

template <class K> void sort(Scratch &s, K *keys, K *out, int n)
{
    check(cub::DeviceRadixSort::SortKeys(s.data, s.bytes, keys, out, n));
}

template <class K, class V> void sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int n)
{
    check(cub::DeviceRadixSort::SortPairs(s.data, s.bytes, keys, out_keys, values, out_values, n));
}

}
#else
#include <cstdlib>
#include <cstring>
#include <utility>

namespace peer
{

template <class T> int compare(const void *first, const void *second)
{
    const T &a = *static_cast<const T *>(first), &b = *static_cast<const T *>(second);
    return (b < a) - (a < b);
}

template <class K> void sort(Scratch &, K *keys, K *out, int n)
{
    memcpy(out, keys, n * sizeof(K));
    qsort(out, n, sizeof(K), compare<K>);
}

/* qsort need not be stable, so each key is sorted with its position. */
template <class K, class V> void sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int n)
{
    using Placed = std::pair<K, int>;
    s.bytes = n * sizeof(Placed);
    auto *placed = static_cast<Placed *>(s.data);
    if (!placed)
        return;
    for (int i = 0; i < n; i++)
        placed[i] = {keys[i], i};
    qsort(s.data, n, sizeof(Placed), compare<Placed>);
    for (int i = 0; i < n; i++) {
        out_keys[i] = placed[i].first;
        out_values[i] = values[placed[i].second];
    }
}

}
#endif

#endif
