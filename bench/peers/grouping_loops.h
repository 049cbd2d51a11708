/* The part of grouping.h for the CPU: what a C programmer would write. */
#ifndef BENCH_PEERS_GROUPING_LOOPS_H
#define BENCH_PEERS_GROUPING_LOOPS_H

#include <algorithm>
#include <cstdint>

#include "bench/peers/peer.h"

namespace peer
{

template <class T> void sum_by_index(const uint32_t *indices, const T *values, T *out, int n, int bins)
{
    std::fill_n(out, bins, 0);
    for (int i = 0; i < n; i++)
        out[indices[i]] += values[i];
}

inline void expand(const int *sizes, uint32_t *items, uint32_t *ranks, size_t n)
{
    for (size_t i = 0; i < n; i++)
        for (int rank = 0, size = sizes[i]; rank < size; rank++) {
            *items++ = i;
            *ranks++ = rank;
        }
}

/* Open addressing. It grows fourfold when it is half full. */
class Numbering
{
    struct Slot {
        uint32_t key, number; /* from 1 */
    };
    Slot *slots;
    uint32_t *keys, bits = 10;

    Slot &slot_of(uint32_t key) const
    {
        size_t at = (key ^ key >> 15) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
        while (slots[at].number && slots[at].key != key)
            at = (at + 1) & ((size_t{1} << bits) - 1);
        return slots[at];
    }

    void rebuild()
    {
        std::fill_n(slots, size_t{1} << bits, Slot{});
        for (uint32_t number = 0; number < count; number++)
            slot_of(keys[number]) = {keys[number], number + 1};
    }

public:
    uint32_t count = 0;

    static size_t bytes_for(int n) { return (size_t{8} * n + 1024) * sizeof(Slot); }
    Numbering(void *memory, uint32_t *keys) : slots(static_cast<Slot *>(memory)), keys(keys) { rebuild(); }

    uint32_t find(uint32_t key) const { return slot_of(key).number - 1; }

    uint32_t add(uint32_t key)
    {
        Slot &slot = slot_of(key);
        if (slot.number)
            return slot.number - 1;
        keys[count++] = key;
        slot = {key, count};
        if (count >> (bits - 1)) {
            bits += 2;
            rebuild();
        }
        return count - 1;
    }
};

template <class Grouped> void group(Scratch &s, const uint32_t *keys, const uint32_t *, Grouped g)
{
    if (!s.data) {
        s.bytes = Numbering::bytes_for(g.n);
        return;
    }
    Numbering table(s.data, g.group_keys);
    for (int i = 0; i < g.n; i++)
        g.groups[i] = table.add(keys[i]);
    *g.count = static_cast<int>(table.count);
}

/* The items of b that share a key are chained. */
template <class Joined> void join(Scratch &s, const uint32_t *b, const uint32_t *, Joined j)
{
    if (!s.data) {
        s.bytes = 3 * sizeof(uint32_t) * j.nb + Numbering::bytes_for(j.nb);
        return;
    }
    uint32_t *keys = static_cast<uint32_t *>(s.data), *heads = keys + j.nb, *next = heads + j.nb, none = ~0U;
    Numbering table(next + j.nb, keys);
    for (int k = j.nb - 1; k >= 0; k--) {
        uint32_t known = table.count, number = table.add(b[k]);
        next[k] = number < known ? heads[number] : none;
        heads[number] = k;
    }
    for (int i = 0; i < j.na; i++)
        if (uint32_t number = table.find(j.a[i]); number != none)
            for (uint32_t k = heads[number]; k != none; k = next[k]) {
                *j.out_a++ = i;
                *j.out_b++ = k;
            }
}

}

#endif
