// Finds keys' buckets, with a segment's curve or splitters in shared memory.
#pragma once

#include "../block/striped.h"
#include "buckets.h"

namespace jp
{
template <class Call> class bucket_map
{
    using segment_type = segment_buckets<Call>;
    using number = typename segment_type::number;

    union { // this class lives in shared memory
        u32 shares[segment_type::most_cells];
        number tree[JP_MOST_BUCKETS]; // breadth first, so that the splitters of a level fill few banks
    };

public:
    // All threads call it, and then pass a barrier.
    JP_DEVICE void load(const segment_type &segment)
    {
        if (segment.map == JP_BY_CURVE) {
            unsigned cells = segment.buckets << segment.cell_bits;
            each_in_batches<Call::threads, u32, 4>(
                cells,
                [&](unsigned cell) {
                    const u16 *before = segment.curve() + cell;
                    return segment.share(*before, cell + 1 < cells ? before[1] : segment.samples());
                },
                [&](unsigned cell, u32 share) { shares[cell] = share; });
        } else if (segment.map == JP_BY_SPLITTERS) {
            JP_ROLLED
            for (unsigned node = 1 + thread_in_block(); node < segment.buckets; node += Call::threads) {
                unsigned depth = 63 - leading_zeros(node);
                tree[node] = segment.splitters()[(2 * node + 1) * (segment.buckets / 2 >> depth) - segment.buckets];
            }
        }
    }

    template <class Key, unsigned Count>
    JP_DEVICE void classify(const segment_type &segment, const key_numbers<Call> &number_of, const Key (&keys)[Count],
                            u32 (&buckets)[Count]) const
    {
        if (segment.map == JP_BY_SPLITTERS)
            return search(segment, number_of, keys, buckets);
        JP_UNROLL
        for (unsigned i = 0; i < Count; i++)
            buckets[i] = segment.position(number_of(keys[i]));
        if (segment.map == JP_BY_CURVE) {
            JP_UNROLL
            for (u32 &position : buckets)
                position = segment.curved_bucket(position, shares);
        } else {
            JP_UNROLL
            for (u32 &position : buckets)
                position = segment.even_bucket(position);
        }
    }

private:
    // A few keys go down the tree together. Nodes are offsets in bytes, which saves a step.
    template <class Key, unsigned Count>
    JP_DEVICE void search(const segment_type &segment, const key_numbers<Call> &number_of, const Key (&keys)[Count],
                          u32 (&nodes)[Count]) const
    {
        constexpr unsigned one = sizeof(number), batch = (Count - 1) / ((Count + 7) / 8) + 1;
        JP_UNROLL
        for (unsigned start = 0; start < Count; start += batch) {
            number numbers[batch];
            auto each = [&](auto f) {
                JP_UNROLL
                for (unsigned i = start; i < start + batch && i < Count; i++)
                    f(keys[i], numbers[i - start], nodes[i]);
            };
            each([&](const Key &key, number &own, u32 &node) {
                own = number_of(key);
                node = own >= tree[1] ? 3 * one : 2 * one;
            });
            JP_ROLLED
            for (unsigned width = 2; width < segment.buckets; width *= 2)
                each([&](const Key &, number own, u32 &node) {
                    node = 2 * node + (own >= *(const number *)((const char *)tree + node) ? one : 0);
                });
            each([&](const Key &, number, u32 &node) { node = node / one - segment.buckets; });
        }
    }
};
}
