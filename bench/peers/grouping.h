#ifndef BENCH_PEERS_GROUPING_H
#define BENCH_PEERS_GROUPING_H

#include <algorithm>
#include <initializer_list>

#include "bench/peers/reduce_and_scan.h"
#include "bench/peers/sort.h"

namespace peer
{

struct Grouped {
    uint32_t *groups, *group_keys;
    int *count;
    int n;
};

/* The outputs have room for all pairs. */
struct Joined {
    uint32_t *a, *out_a, *out_b;
    int na, nb;
};

}

#if PEER_IS_LOOPS
#include "bench/peers/grouping_loops.h"
#else

namespace peer
{

template <class F> __global__ void for_each_kernel(int n, F f)
{
    if (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < static_cast<unsigned>(n))
        f(static_cast<int>(i));
}

template <class F> void for_each(int n, F f)
{
    for_each_kernel<<<(n - 1) / 256 + 1, 256>>>(n, f);
}

struct AddToBin {
    uint32_t *indices, *values, *out;
    __device__ void operator()(int i) const { atomicAdd(out + indices[i], values[i]); }
};

inline void sum_by_index(uint32_t *indices, uint32_t *values, uint32_t *out, int n, int bins)
{
    fill(out, 0, bins * sizeof *out);
    for_each(n, AddToBin{indices, values, out});
}

/* Takes arrays of n words from the scratch. Gives the rest, which is enough to sort or to scan n. */
inline Scratch carve(Scratch &s, std::initializer_list<uint32_t **> arrays, int n)
{
    size_t each = (n / 64 + size_t{1}) * 256, taken = 0;
    for (uint32_t **array : arrays) {
        *array = s.data ? reinterpret_cast<uint32_t *>(static_cast<char *>(s.data) + taken) : nullptr;
        taken += each;
    }
    if (s.data)
        return {static_cast<char *>(s.data) + taken, s.bytes - taken};
    Scratch sorting, scanning;
    uint32_t *none = nullptr;
    sort_pairs(sorting, none, none, none, none, n);
    exclusive_scan(scanning, none, none, n, Sum{}, 0U);
    s.bytes = taken + std::max(sorting.bytes, scanning.bytes);
    return {};
}

/* A stable sort finds each key's first item. Counting those in their own order numbers the groups. */
struct Grouping : Grouped {
    uint32_t *sorted, *order, *runs, *firsts, *numbers;

    __device__ bool is_head(int k) const { return k == 0 || sorted[k] != sorted[k - 1]; }
};

struct MarkHeads : Grouping {
    __device__ void operator()(int k) const
    {
        runs[k] = k + 1 < n && is_head(k + 1);
        if (is_head(k))
            firsts[order[k]] = 1;
    }
};

struct NumberRuns : Grouping {
    __device__ void operator()(int k) const
    {
        if (is_head(k))
            group_keys[numbers[runs[k]] = firsts[order[k]]] = sorted[k];
        if (k + 1 == n)
            *count = static_cast<int>(runs[k] + 1);
    }
};

struct LabelItems : Grouping {
    __device__ void operator()(int k) const { groups[order[k]] = numbers[runs[k]]; }
};

inline void group(Scratch &s, uint32_t *keys, uint32_t *positions, Grouped task)
{
    Grouping g = {task, {}, {}, {}, {}, {}};
    Scratch rest = carve(s, {&g.sorted, &g.order, &g.runs, &g.firsts, &g.numbers}, g.n);
    if (!s.data)
        return;
    sort_pairs(rest, keys, positions, g.sorted, g.order, g.n);
    fill(g.firsts, 0, g.n * sizeof *g.firsts);
    for_each(g.n, MarkHeads{g});
    exclusive_scan(rest, g.runs, g.runs, g.n, Sum{}, 0U);
    exclusive_scan(rest, g.firsts, g.firsts, g.n, Sum{}, 0U);
    for_each(g.n, NumberRuns{g});
    for_each(g.n, LabelItems{g});
}

/* b is sorted, and each item of `a` searches it. */
struct Joining : Joined {
    uint32_t *sorted, *order, *begins, *counts, *starts;
};

struct FindMatches : Joining {
    __device__ void operator()(int i) const
    {
        uint32_t key = a[i];
        int begin = 0, end = nb;
        while (begin < end) {
            int middle = begin + (end - begin) / 2;
            if (sorted[middle] < key)
                begin = middle + 1;
            else
                end = middle;
        }
        while (end < nb && sorted[end] == key)
            end++;
        begins[i] = begin;
        counts[i] = end - begin;
    }
};

struct WritePairs : Joining {
    __device__ void operator()(int i) const
    {
        for (uint32_t rank = 0, count = counts[i], start = starts[i], begin = begins[i]; rank < count;
             rank++) {
            out_a[start + rank] = i;
            out_b[start + rank] = order[begin + rank];
        }
    }
};

inline void join(Scratch &s, uint32_t *b, uint32_t *positions, Joined task)
{
    Joining j = {task, {}, {}, {}, {}, {}};
    Scratch rest = carve(s, {&j.sorted, &j.order, &j.begins, &j.counts, &j.starts}, std::max(j.na, j.nb));
    if (!s.data)
        return;
    sort_pairs(rest, b, positions, j.sorted, j.order, j.nb);
    for_each(j.na, FindMatches{j});
    exclusive_scan(rest, j.counts, j.starts, j.na, Sum{}, 0U);
    for_each(j.na, WritePairs{j});
}

}
#endif

/* rocPRIM has no set operations. */
#if PEER_IS_CUB
#include <thrust/execution_policy.h>
#include <thrust/set_operations.h>

namespace peer
{

/* Spares Thrust the time that allocating takes. */
struct FromScratch {
    using value_type = char;
    Scratch &scratch;

    char *allocate(std::ptrdiff_t bytes)
    {
        if (static_cast<size_t>(bytes) > scratch.bytes)
            throw std::runtime_error("Thrust asks for more scratch than it was given");
        return static_cast<char *>(scratch.data);
    }
    void deallocate(char *, size_t) {}
};

inline void set_operation(Scratch &s, bool unites, uint32_t *a, uint32_t *b, uint32_t *out, int na, int nb)
{
    FromScratch allocator{s};
    if (!s.data)
        s.bytes = (size_t{1} << 20) + (size_t{0} + na + nb) / 8;
    else if (unites)
        thrust::set_union(thrust::cuda::par(allocator), a, a + na, b, b + nb, out);
    else
        thrust::set_intersection(thrust::cuda::par(allocator), a, a + na, b, b + nb, out);
}

}
#elif PEER_IS_LOOPS
namespace peer
{

inline void set_operation(Scratch &, bool unites, uint32_t *a, uint32_t *b, uint32_t *out, int na, int nb)
{
    if (unites)
        std::set_union(a, a + na, b, b + nb, out);
    else
        std::set_intersection(a, a + na, b, b + nb, out);
}

}
#endif

#endif
