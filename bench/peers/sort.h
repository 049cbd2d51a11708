#ifndef BENCH_PEERS_SORT_H
#define BENCH_PEERS_SORT_H

#include "bench/peers/peer.h"

namespace peer
{

/* In a sort by fields, `high` is the more significant. */
template <class K> struct ByFields {
    HOST_DEVICE bool operator()(const K &a, const K &b) const
    {
        return a.high != b.high ? a.high < b.high : a.low < b.low;
    }
};

}

#if PEER_IS_ROCPRIM
#include <rocprim/device/device_merge.hpp>
#include <rocprim/device/device_merge_sort.hpp>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_segmented_radix_sort.hpp>
#include <rocprim/rocprim_version.hpp>
#include <type_traits>

namespace peer
{

using Bfloat16 = rocprim::bfloat16;

template <class K> void sort(Scratch &s, K *keys, K *out, unsigned n, int begin = 0, int end = 8 * sizeof(K))
{
    check(rocprim::radix_sort_keys(s.data, s.bytes, keys, out, n, begin, end));
}

/* Gives the buffer that holds the result. */
template <class K> K *sort_buffers(Scratch &s, K *keys, K *other, unsigned n)
{
    rocprim::double_buffer<K> buffers(keys, other);
    check(rocprim::radix_sort_keys(s.data, s.bytes, buffers, n));
    return buffers.current();
}

#if ROCPRIM_VERSION < 201300
/* The default for 64-byte values has blocks of 1024, which need more LDS than there is. */
using OneItemEach = rocprim::kernel_config<256, 1>;
using BigValues = rocprim::radix_sort_config<6, 4, OneItemEach, OneItemEach, OneItemEach, OneItemEach>;
#else
using BigValues = rocprim::default_config;
#endif

template <class K, class V>
void sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, unsigned n)
{
    using Config = std::conditional_t<sizeof(V) < 64, rocprim::default_config, BigValues>;
    check(rocprim::radix_sort_pairs<Config>(s.data, s.bytes, keys, out_keys, values, out_values, n));
}

template <class K, class Less> void merge_sort(Scratch &s, K *keys, K *out, int n, Less less)
{
    check(rocprim::merge_sort(s.data, s.bytes, keys, out, n, less));
}

template <class K, class V, class Less>
void merge_sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int n, Less less)
{
    check(rocprim::merge_sort(s.data, s.bytes, keys, out_keys, values, out_values, n, less));
}

/* Older rocPRIM has no decomposers. */
template <class K> void sort_by_fields(Scratch &s, K *keys, K *out, int n)
{
    merge_sort(s, keys, out, n, ByFields<K>{});
}

template <class K, class More> void sort_by_energy(Scratch &s, K *keys, K *out, int n, More more)
{
    merge_sort(s, keys, out, n, more);
}

template <class K> void segmented_radix_sort(Scratch &s, K *keys, K *out, int n, int count, int *offsets)
{
    check(rocprim::segmented_radix_sort_keys(s.data, s.bytes, keys, out, n, count, offsets, offsets + 1));
}

template <class K> void segmented_sort(Scratch &s, K *keys, K *out, int n, int count, int *offsets)
{
    segmented_radix_sort(s, keys, out, n, count, offsets);
}

template <class K, class V>
void segmented_sort_pairs(Scratch &s, K *keys, V *values, K *out, V *out_values, int n, int count,
                          int *offsets)
{
    check(rocprim::segmented_radix_sort_pairs(s.data, s.bytes, keys, out, values, out_values, n, count,
                                              offsets, offsets + 1));
}

/* In rocPRIM 5.3 every thread of the last block writes a split, past the scratch that it asked for. */
inline void pad_for_splits(Scratch &s)
{
    if (!s.data)
        s.bytes += 1024 * sizeof(unsigned);
}

template <class K, class Less> void merge(Scratch &s, K *keys, K *out, int na, int nb, Less less)
{
    check(rocprim::merge(s.data, s.bytes, keys, keys + na, out, na, nb, less));
    pad_for_splits(s);
}

template <class K, class V, class Less>
void merge_pairs(Scratch &s, K *keys, V *values, K *out, V *out_values, int na, int nb, Less less)
{
    check(
        rocprim::merge(s.data, s.bytes, keys, keys + na, out, values, values + na, out_values, na, nb, less));
    pad_for_splits(s);
}

}
#elif PEER_IS_CUB
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda_bf16.h>

namespace peer
{

using Bfloat16 = __nv_bfloat16;

template <class K> void sort(Scratch &s, K *keys, K *out, int n, int begin = 0, int end = 8 * sizeof(K))
{
    check(cub::DeviceRadixSort::SortKeys(s.data, s.bytes, keys, out, n, begin, end));
}

/* Gives the buffer that holds the result. */
template <class K> K *sort_buffers(Scratch &s, K *keys, K *other, int n)
{
    cub::DoubleBuffer<K> buffers(keys, other);
    check(cub::DeviceRadixSort::SortKeys(s.data, s.bytes, buffers, n));
    return buffers.Current();
}

struct Decomposer {
    template <class K> HOST_DEVICE auto operator()(K &key) const { return cuda::std::tie(key.high, key.low); }
};

template <class K> void sort_by_fields(Scratch &s, K *keys, K *out, int n)
{
    check(cub::DeviceRadixSort::SortKeys(s.data, s.bytes, keys, out, n, Decomposer{}));
}

struct Energy {
    template <class K> HOST_DEVICE auto operator()(K &key) const { return cuda::std::tie(key.energy); }
};

template <class K, class More> void sort_by_energy(Scratch &s, K *keys, K *out, int n, More)
{
    check(cub::DeviceRadixSort::SortKeysDescending(s.data, s.bytes, keys, out, n, Energy{}));
}

template <class K, class V> void sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int n)
{
    check(cub::DeviceRadixSort::SortPairs(s.data, s.bytes, keys, out_keys, values, out_values, n));
}

template <class K, class Less> void merge_sort(Scratch &s, K *keys, K *out, int n, Less less)
{
    check(cub::DeviceMergeSort::StableSortKeysCopy(s.data, s.bytes, keys, out, n, less));
}

/* CUB has no stable form of this by name, but it is the same code. */
template <class K, class V, class Less>
void merge_sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int n, Less less)
{
    check(cub::DeviceMergeSort::SortPairsCopy(s.data, s.bytes, keys, values, out_keys, out_values, n, less));
}

template <class K> void segmented_radix_sort(Scratch &s, K *keys, K *out, int n, int count, int *offsets)
{
    check(
        cub::DeviceSegmentedRadixSort::SortKeys(s.data, s.bytes, keys, out, n, count, offsets, offsets + 1));
}

template <class K> void segmented_sort(Scratch &s, K *keys, K *out, int n, int count, int *offsets)
{
    check(
        cub::DeviceSegmentedSort::StableSortKeys(s.data, s.bytes, keys, out, n, count, offsets, offsets + 1));
}

template <class K, class V>
void segmented_sort_pairs(Scratch &s, K *keys, V *values, K *out, V *out_values, int n, int count,
                          int *offsets)
{
    check(cub::DeviceSegmentedSort::StableSortPairs(s.data, s.bytes, keys, out, values, out_values, n, count,
                                                    offsets, offsets + 1));
}

template <class K, class Less> void merge(Scratch &s, K *keys, K *out, int na, int nb, Less less)
{
    check(cub::DeviceMerge::MergeKeys(s.data, s.bytes, keys, na, keys + na, nb, out, less));
}

template <class K, class V, class Less>
void merge_pairs(Scratch &s, K *keys, V *values, K *out, V *out_values, int na, int nb, Less less)
{
    check(cub::DeviceMerge::MergePairs(s.data, s.bytes, keys, values, na, keys + na, values + na, nb, out,
                                       out_values, less));
}

}
#else
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>

namespace peer
{

class Bfloat16
{
    uint16_t top_half;

    float value() const
    {
        uint32_t bits = uint32_t{top_half} << 16;
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }

public:
    explicit Bfloat16(float number)
    {
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        top_half = bits >> 16;
    }

    bool operator<(Bfloat16 other) const { return value() < other.value(); }
};

template <class T, class Less> int compare(const void *first, const void *second)
{
    const T &a = *static_cast<const T *>(first), &b = *static_cast<const T *>(second);
    return Less{}(b, a) - Less{}(a, b);
}

template <class K, class Less> void merge_sort(Scratch &, K *keys, K *out, int n, Less)
{
    memcpy(out, keys, n * sizeof(K));
    qsort(out, n, sizeof(K), compare<K, Less>);
}

/* qsort need not be stable, so each key is sorted with its position. */
template <class K, class V, class Less>
void merge_sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int n, Less)
{
    using Placed = std::pair<K, int>;
    struct Before {
        bool operator()(const Placed &a, const Placed &b) const
        {
            return Less{}(a.first, b.first) || (!Less{}(b.first, a.first) && a.second < b.second);
        }
    };
    s.bytes = n * sizeof(Placed);
    auto *placed = static_cast<Placed *>(s.data);
    if (!placed)
        return;
    for (int i = 0; i < n; i++)
        placed[i] = {keys[i], i};
    qsort(s.data, n, sizeof(Placed), compare<Placed, Before>);
    for (int i = 0; i < n; i++) {
        out_keys[i] = placed[i].first;
        out_values[i] = values[placed[i].second];
    }
}

template <class K> void sort(Scratch &s, K *keys, K *out, int n)
{
    merge_sort(s, keys, out, n, std::less<K>{});
}

template <class K> void sort(Scratch &, K *keys, K *out, int n, int begin, int end)
{
    K mask = (K{1} << end) - (K{1} << begin);
    std::stable_sort(out, std::copy_n(keys, n, out), [=](K a, K b) { return (a & mask) < (b & mask); });
}

template <class K> K *sort_buffers(Scratch &s, K *keys, K *other, int n)
{
    sort(s, keys, other, n);
    return other;
}

template <class K, class V> void sort_pairs(Scratch &s, K *keys, V *values, K *out_keys, V *out_values, int n)
{
    merge_sort_pairs(s, keys, values, out_keys, out_values, n, std::less<K>{});
}

template <class K> void sort_by_fields(Scratch &s, K *keys, K *out, int n)
{
    merge_sort(s, keys, out, n, ByFields<K>{});
}

template <class K, class More> void sort_by_energy(Scratch &s, K *keys, K *out, int n, More more)
{
    merge_sort(s, keys, out, n, more);
}

template <class K> void segmented_sort(Scratch &s, K *keys, K *out, int, int count, int *offsets)
{
    for (int i = 0; i < count; i++)
        sort(s, keys + offsets[i], out + offsets[i], offsets[i + 1] - offsets[i]);
}

template <class K> void segmented_radix_sort(Scratch &s, K *keys, K *out, int n, int count, int *offsets)
{
    segmented_sort(s, keys, out, n, count, offsets);
}

template <class K, class V>
void segmented_sort_pairs(Scratch &s, K *keys, V *values, K *out, V *out_values, int n, int count,
                          int *offsets)
{
    for (int i = 0; i < count && s.data; i++) {
        int at = offsets[i];
        sort_pairs(s, keys + at, values + at, out + at, out_values + at, offsets[i + 1] - at);
    }
    s.bytes = n * sizeof(std::pair<K, int>);
}

template <class K, class Less> void merge(Scratch &, K *keys, K *out, int na, int nb, Less less)
{
    std::merge(keys, keys + na, keys + na, keys + na + nb, out, less);
}

template <class K, class V, class Less>
void merge_pairs(Scratch &, K *keys, V *values, K *out, V *out_values, int na, int nb, Less less)
{
    for (int i = 0, a = 0, b = na; i < na + nb; i++) {
        int from = a == na || (b < na + nb && less(keys[b], keys[a])) ? b++ : a++;
        out[i] = keys[from];
        out_values[i] = values[from];
    }
}

}
#endif

#endif
