// Choosing up to 256 buckets of about equal size from a sorted sample, and finding each key's. Ranks that are
// spread smoothly look theirs up by their top bits. Other keys search a tree of splitters.
#pragma once

#include "sort_pieces.h"

namespace jp::cpu
{
template <class Order> class bucket_map
{
    using rows = typename Order::rows;
    using probe = typename Order::probe;
    static constexpr unsigned samples_to_a_bucket = 16, most_cell_bits = 16;

    unsigned buckets, shift;
    bool has_table, has_repeats;
    probe low, high;
    probe splitters[JP_CPU_SORT_BUCKETS], tree[JP_CPU_SORT_BUCKETS];
    u8 table[Order::has_ranks ? 1 << most_cell_bits : 1];

public:
    static constexpr u64 batch = 256;

    // Of more than a piece. It overwrites the keys of `vacant`.
    JP_OUT_OF_LINE JP_INLINING_ALL void choose(const Order order, const rows from, const rows vacant, u64 n,
                                               u64 seed)
    {
        u64 wanted = least(n / (piece_items<Order>() / 32), n / samples_to_a_bucket);
        buckets = 1u << (bit_width(least(wanted, JP_CPU_SORT_BUCKETS)) - 1);
        u64 count = buckets * samples_to_a_bucket, stride = n / count;
        auto place = [=](u64 i) {
            u64 bits = (i + seed) * 0x9e3779b97f4a7c15;
            return i * stride + u64(u128((bits ^ bits >> 32) * 0xd6e8feb86659fd93) * stride >> 64);
        };
        if constexpr (Order::has_ranks) {
            // Of the type that the pieces sort, which is then the only one that is compiled.
            using word = either<Order::ties_are_alike && sizeof(probe) == 4, i32, i64>;
            word *words = (word *)shared<word_arrays>().words;
            for (u64 i = 0; i < count; i++)
                words[i] = word_of<word>(order.probe_of(from.key(place(i))));
            sort_words(words, (word *)shared<word_arrays>().temporary, count);
            auto sample = [=](u64 i) { return probe(words[i] ^ top_bit<word>); };
            has_table = choose_table(sample, count);
            if (!has_table)
                choose_splitters(order, sample);
        } else {
            for (u64 i = 0; i < count; i++)
                vacant.take_key(i, from, place(i));
            const piece_of<Order> piece{order, vacant};
            piece.find_order(count);
            choose_splitters(order, [&](u64 i) -> decltype(auto) { return piece.key(i); });
        }
    }

    // Of up to a batch.
    JP_OUT_OF_LINE JP_INLINING_ALL void find(const Order order, const rows keys, u64 n, u8 *__restrict found) const
    {
        if constexpr (Order::has_ranks) {
            probe ranks[batch];
            for (u64 i = 0; i < n; i++)
                ranks[i] = order.probe_of(keys.key(i));
            if (has_table)
                look_up(ranks, n, found);
            else
                search(order, [&](u64 i) { return ranks[i]; }, n, found);
        } else {
            search(order, [&](u64 i) -> decltype(auto) { return keys.key(i); }, n, found);
        }
    }

private:
    // Takes the smallest table in which few of the samples crowd into a cell with others that differ.
    template <class Sample> JP_DEVICE bool choose_table(Sample sample, u64 count)
    {
        low = sample(0), high = sample(count - 1);
        unsigned width = bit_width(high - low);
        for (unsigned cell_bits = 12; width > 0 && cell_bits <= most_cell_bits; cell_bits += 2) {
            shift = most(width, cell_bits) - cell_bits;
            u64 crowded = 0, filled = 0;
            for (u64 begin = 0, end = 0; begin < count; begin = end) {
                u64 cell = (sample(begin) - low) >> shift;
                while (end < count && (sample(end) - low) >> shift == cell)
                    end++;
                if (end - begin > 3 * samples_to_a_bucket / 2 && sample(begin) != sample(end - 1))
                    crowded += end - begin;
                // By the middle of its samples, so that a key that is often repeated has a bucket to itself.
                __builtin_memset(table + filled, begin / samples_to_a_bucket, cell - filled);
                table[cell] = (begin + end) / 2 / samples_to_a_bucket;
                filled = cell + 1;
            }
            if (crowded <= count / 4)
                return true;
        }
        return false;
    }

    JP_DEVICE void look_up(probe *ranks, u64 n, u8 *found) const
    {
        for (u64 i = 0; i < n; i++) {
            probe rank = ranks[i] < low ? low : ranks[i];
            ranks[i] = ((rank < high ? rank : high) - low) >> shift;
        }
        _Pragma("GCC unroll 4") for (u64 i = 0; i < n; i++) found[i] = table[ranks[i]];
    }

    // Node i's children are 2i and 2i + 1, and the root is 1.
    template <class Sample> JP_DEVICE void choose_splitters(const Order &order, Sample sample)
    {
        has_repeats = false;
        for (unsigned i = 1; i < buckets; i++) {
            splitters[i - 1] = sample(i * samples_to_a_bucket);
            tree[(buckets + i) >> (trailing_zeros(i) + 1)] = splitters[i - 1];
            has_repeats |= i > 1 && !order(splitters[i - 2], splitters[i - 1]);
        }
    }

    // All the keys take each step together, so that none waits for its last. A key that ties with its
    // bucket's splitter goes to the next, which holds no others if that splitter is repeated.
    template <class Probe> JP_DEVICE void search(const Order &order, Probe probe_at, u64 n, u8 *found) const
    {
        u32 nodes[batch];
        for (u64 i = 0; i < n; i++)
            nodes[i] = 1;
        for (unsigned level = 1; level < buckets; level *= 2)
            for (u64 i = 0; i < n; i++)
                nodes[i] = 2 * nodes[i] + order(tree[nodes[i]], probe_at(i));
        for (u64 i = 0; i < n; i++) {
            u32 bucket = nodes[i] - buckets;
            if (has_repeats && bucket < buckets - 1)
                bucket += !order(probe_at(i), splitters[bucket]);
            found[i] = bucket;
        }
    }
};
}
