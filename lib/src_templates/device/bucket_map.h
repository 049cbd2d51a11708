// Finds keys' buckets, with a segment's curve or splitters in shared memory.
#pragma once

#include "number_line.h"

namespace jp
{
// Whether the bucket's keys all tie, as far as the map shows.
template <class Call>
JP_DEVICE bool holds_ties(const sample_order<Call> &order, const segment_buckets<Call> &segment,
                          unsigned bucket)
{
    if constexpr (sample_order<Call>::by_numbers) {
        return number_line<Call>(segment).holds_one_number(bucket);
    } else {
        if (bucket == 0 || bucket >= segment.buckets - 1u)
            return false;
        auto low = JP_LOADED(segment.splitters()[bucket]), high = JP_LOADED(segment.splitters()[bucket + 1]);
        return order.less(low, high) == order.less(high, low);
    }
}

template <class Call> class bucket_map
{
    using order_type = sample_order<Call>;
    using segment_type = segment_buckets<Call>;
    using sample = typename order_type::sample;
    using key = carried_key<Call>;
    static constexpr unsigned threads = Call::threads;
    static constexpr bool by_numbers = order_type::by_numbers;

    union { // this class lives in shared memory
        u32 shares[by_numbers ? most_cells : 1];
        sample tree[JP_MOST_BUCKETS]; // breadth first, so that the splitters of a level fill few banks
    };
    // The search leaves keys that tie with a repeated splitter just after their bucket, or just before it if
    // the comparator is like `a <= b`. For each bucket, this is the step to that neighbour, or 0.
    signed char steps_to_ties[by_numbers ? 1 : JP_MOST_BUCKETS];

public:
    // All threads call it, and then pass a barrier.
    JP_DEVICE void load(const order_type &order, const segment_type &segment)
    {
        if constexpr (by_numbers) {
            unsigned cells = segment.map == JP_BY_CURVE ? segment.buckets << cell_bits : 0;
            each_in_batches<threads, u32, 4>(
                cells,
                [&](unsigned cell) {
                    const u16 *before = segment.curve() + cell;
                    return number_line<Call>(segment).share(cell, *before,
                                                            cell + 1 < cells ? before[1] : segment.samples());
                },
                [&](unsigned cell, u32 share) { shares[cell] = share; });
        }
        JP_ROLLED
        for (unsigned bucket = thread_in_block(); segment.map == JP_BY_SPLITTERS && bucket < segment.buckets;
             bucket += threads) {
            if (bucket > 0)
                assign(tree[node_of(segment, bucket)], segment.splitters()[bucket]);
            if constexpr (!by_numbers) {
                sample any = JP_LOADED(segment.splitters()[1]);
                int step = order.less(any, any) ? 1 : -1;
                steps_to_ties[bucket] = holds_ties(order, segment, bucket + step) ? step : 0;
            }
        }
    }

    template <unsigned Count>
    JP_DEVICE void classify(const order_type &order, const segment_type &segment, const key (&keys)[Count],
                            u32 (&buckets)[Count]) const
    {
        if (!by_numbers || segment.map == JP_BY_SPLITTERS)
            return search(order, segment, keys, buckets);
        if constexpr (by_numbers) {
            number_line<Call> line(segment);
            JP_UNROLL
            for (unsigned i = 0; i < Count; i++)
                buckets[i] = line.position(order.sample_of(keys[i]));
            if (segment.map == JP_BY_CURVE) {
                JP_UNROLL
                for (u32 &position : buckets)
                    position = line.curved_bucket(position, shares);
            } else {
                JP_UNROLL
                for (u32 &position : buckets)
                    position = line.even_bucket(position);
            }
        }
    }

    // Calls f(offset, bucket) for this thread's share of the keys from `first`, in a loop that stays rolled.
    // An offset past `count` has the bucket JP_MOST_BUCKETS. Gives true if it looks for twins, and saw one.
    template <class F>
    JP_DEVICE bool each_bucket(const Call &call, const order_type &order, const segment_type &segment,
                               void *keys_at, u64 first, unsigned count, F f) const
    {
        constexpr unsigned size = sizeof(key) > sizeof(sample) ? sizeof(key) : sizeof(sample);
        constexpr unsigned most_rows = !unrolls_freely ? (size > 8   ? 1
                                                          : size > 4 ? 2
                                                                     : 4)
                                       : by_numbers    ? (size > 8   ? 6
                                                          : size > 4 ? 12
                                                                     : 16)
                                                       : (size > 8   ? 2
                                                          : size > 4 ? 4
                                                                     : 8);
        constexpr unsigned rows = (Call::scatter_items - 1) / ((Call::scatter_items - 1) / most_rows + 1) + 1;
        bool saw_twin = false;
        JP_ROLLED
        for (unsigned done = 0; done < count; done += rows * threads) {
            key keys[rows];
            with_address(carried_columns<Call>(call).keys, keys_at, [&](const auto &from) {
                load_rows<threads, harmless_filler<Call>>(from, first + done, thread_in_block(), count - done,
                                                          keys);
            });
            if constexpr (looks_for_twins<Call>) {
                JP_UNROLL
                for (key each : keys)
                    saw_twin |= is_nan(each) | is_negative_zero(each);
            }
            u32 buckets[rows];
            classify(order, segment, keys, buckets);
            if (count - done < rows * threads)
                each_striped<threads, rows>(count - done, [&](unsigned i, unsigned, bool is_real) {
                    buckets[i] = rematerialized(is_real ? buckets[i] : unsigned(JP_MOST_BUCKETS));
                });
            each_striped<threads, rows>(
                count - done, [&](unsigned i, unsigned offset, bool) { f(done + offset, buckets[i]); });
        }
        return saw_twin;
    }

private:
    JP_DEVICE static unsigned node_of(const segment_type &segment, unsigned splitter)
    {
        return (segment.buckets + splitter) >> (trailing_zeros(splitter) + 1);
    }

    // A few keys go down the tree together. Nodes are offsets in bytes, which saves a step.
    template <unsigned Count>
    JP_DEVICE void search(const order_type &order, const segment_type &segment, const key (&keys)[Count],
                          u32 (&nodes)[Count]) const
    {
        constexpr bool unrolls_root = by_numbers && unrolls_freely;
        constexpr unsigned one = sizeof(sample), batch = (Count - 1) / ((Count + 7) / 8) + 1;
        JP_UNROLL
        for (unsigned start = 0; start < Count; start += batch) {
            sample samples[batch];
            auto each = [&](auto f) {
                JP_UNROLL
                for (unsigned i = start; i < start + batch && i < Count; i++)
                    f(keys[i], samples[i - start], nodes[i]);
            };
            auto descend = [&](const key &, const sample &own, u32 &node) {
                node = 2 * node +
                       (order.less(own, JP_LOADED(*(const sample *)((const char *)tree + node))) ? 0 : one);
            };
            each([&](const key &item, sample &own, u32 &node) {
                assign(own, order.sample_of(item));
                node = one;
                if constexpr (unrolls_root)
                    descend(item, own, node);
            });
            JP_ROLLED
            for (unsigned width = unrolls_root ? 2 : 1; width < segment.buckets; width *= 2)
                each(descend);
            each([&](const key &, const sample &own, u32 &node) {
                node = node / one - segment.buckets;
                if constexpr (!by_numbers) {
                    int step = steps_to_ties[node];
                    if (step &&
                        order.less(JP_LOADED(tree[node_of(segment, node + (step > 0))]), own) == (step > 0))
                        node += step;
                }
            });
        }
    }
};
}
