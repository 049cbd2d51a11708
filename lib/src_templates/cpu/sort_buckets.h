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
    static constexpr unsigned samples_to_a_bucket = 16, most_cell_bits = 16, octave_bits = 8;
    using usual_bits = unsigned_of<sizeof(typename Order::key)>;

    unsigned buckets, shift;
    u64 distinct; // keys in the sample
    bool has_table, is_logarithmic, has_few_keys, has_repeats;
    probe low, high;
    probe splitters[JP_CPU_SORT_BUCKETS], tree[JP_CPU_SORT_BUCKETS];
    u8 table[Order::has_ranks ? 1 << most_cell_bits : 1];
    // For lone numbers: each bucket has only its usual key, in the sample and in all that have been checked.
    bool has_usual_keys;
    usual_bits usual[JP_CPU_SORT_BUCKETS];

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
            if constexpr (Order::ties_are_alike) {
                has_usual_keys = has_table && has_few_keys && order.takes_all_bits();
                for (u64 i = 0; has_usual_keys && i < count; i++) {
                    usual_bits key = usual[table[cell_of(sample(i))]] = Order::codec::with_rank(sample(i));
                    has_usual_keys = Order::codec::ordered(key) == sample(i); // not so for a NaN
                }
            }
        } else {
            for (u64 i = 0; i < count; i++)
                vacant.take_key(i, from, place(i));
            const piece_of<Order> piece{order, vacant};
            piece.find_order(count);
            choose_splitters(order, [&](u64 i) -> decltype(auto) { return piece.key(i); });
        }
    }

    // Of up to a batch, for all of which `found` has room.
    JP_OUT_OF_LINE JP_INLINING_ALL void find(const Order order, const rows keys, u64 n,
                                             u8 *__restrict found) const
    {
        if constexpr (Order::has_ranks) {
            probe ranks[batch];
            (keys + 2 * batch).prefetch_keys(batch);
            for (u64 i = 0; i < n; i++)
                ranks[i] = order.probe_of(keys.key(i));
            if (n < batch)
                __builtin_memset(ranks + n, 0, (batch - n) * sizeof(probe));
            if (!has_table)
                return search(
                    order, [&](u64 i) { return ranks[i]; }, n, found);
            is_logarithmic ? find_cells<true>(ranks) : find_cells<false>(ranks);
#pragma GCC unroll 8
            for (u64 i = 0; i < batch; i++)
                found[i] = opaque(table[ranks[i]]);
        } else {
            search(
                order, [&](u64 i) -> decltype(auto) { return keys.key(least(i, n - 1)); }, n, found);
        }
    }

    // Any number of tasks may call it at once.
    JP_DEVICE void check_usual_keys(const rows keys, u64 n, const u8 *found)
    {
        if (!device_load(&has_usual_keys))
            return;
        u64 differences = 0;
        for (u64 i = 0; i < n; i++)
            differences |= opaque(usual[found[i]] ^ bits_as<usual_bits>(keys.key(i)));
        if (differences)
            device_store(&has_usual_keys, false);
    }

    JP_DEVICE bool has_only_usual_keys() const
    {
        return has_usual_keys;
    }

    // Then it is quicker to compare vectors of keys with each than to find their buckets.
    JP_DEVICE bool has_very_few_keys() const
    {
        return has_usual_keys && distinct <= 8;
    }

    // Counts and checks those.
    JP_DEVICE void count_usual_keys(const rows keys, u64 n, u64 *counts)
    {
        __builtin_memset(counts, 0, JP_CPU_SORT_BUCKETS * sizeof *counts);
        for (u64 at = 0; at < n && device_load(&has_usual_keys); at += batch) {
            u64 length = least(n - at, batch), others = length;
            (keys + at + 2 * batch).prefetch_keys(batch);
            for (u64 bucket = 0; bucket < distinct; bucket++) {
                probe count = 0;
                for (u64 i = 0; i < length; i++)
                    count += bits_as<usual_bits>(keys.key(at + i)) == usual[bucket];
                counts[bucket] += count, others -= count;
            }
            if (others)
                device_store(&has_usual_keys, false);
        }
    }

    // Writes the result from `begin` to `end`, given where the buckets start.
    JP_DEVICE void write_usual_keys(typename Order::key *to, const u64 *bounds, u64 begin, u64 end) const
    {
        for (u64 bucket = 0; bucket < JP_CPU_SORT_BUCKETS; bucket++) {
            u64 last = least(bounds[bucket + 1], end), key = usual[bucket];
            for (u64 i = most(bounds[bucket], begin); i < last; i++)
                ((usual_bits *)to)[i] = key;
        }
    }

private:
    // Of a rank from `low` to `high`. A float's top bits are its logarithm, near enough.
    template <bool Logarithmic> JP_DEVICE probe cell_of(probe rank) const
    {
        using real = either<sizeof(probe) == 8, double, float>;
        using whole = either<sizeof(probe) == 8, i64, i32>;
        constexpr unsigned dropped = (sizeof(probe) == 8 ? 52 : 23) - octave_bits;
        probe distance = (rank - low) >> shift;
        if constexpr (Logarithmic)
            return (bits_as<probe>(real(whole(distance + 1))) - bits_as<probe>(real(1))) >> dropped;
        else
            return distance;
    }

    JP_DEVICE probe cell_of(probe rank) const
    {
        return is_logarithmic ? cell_of<true>(rank) : cell_of<false>(rank);
    }

    // Takes the first table in which few of the samples crowd into a cell with others that differ. If the
    // keys are few, none may, and each gets a bucket.
    template <class Sample> JP_DEVICE bool choose_table(Sample sample, u64 count)
    {
        low = sample(0), high = sample(count - 1);
        distinct = 1;
        for (u64 i = 1; i < count; i++)
            distinct += sample(i) != sample(i - 1);
        has_few_keys = distinct <= least(count / 4, JP_CPU_SORT_BUCKETS);
        unsigned width = bit_width(high - low);
        // The last try has a logarithmic scale, for which a distance must fit a signed number.
        for (unsigned cell_bits = 12; width > 0 && cell_bits <= most_cell_bits + 2; cell_bits += 2) {
            is_logarithmic = cell_bits > most_cell_bits;
            unsigned kept_bits = is_logarithmic ? 8 * sizeof(probe) - 2 : cell_bits;
            shift = most(width, kept_bits) - kept_bits;
            u64 crowded = 0, filled = 0;
            for (u64 begin = 0, end = 0, taken = 0; begin < count; begin = end, taken++) {
                u64 cell = cell_of(sample(begin));
                while (end < count && cell_of(sample(end)) == cell)
                    end++;
                if (sample(begin) != sample(end - 1) &&
                    (has_few_keys || end - begin > 3 * samples_to_a_bucket / 2))
                    crowded += has_few_keys ? count : end - begin;
                // By the middle of its samples, so that a key that is often repeated has a bucket to itself.
                __builtin_memset(table + filled, has_few_keys ? taken : begin / samples_to_a_bucket,
                                 cell - filled);
                table[cell] = has_few_keys ? taken : (begin + end) / 2 / samples_to_a_bucket;
                filled = cell + 1;
            }
            if (crowded <= count / 4)
                return true;
        }
        return false;
    }

    template <bool Logarithmic> JP_DEVICE void find_cells(probe *__restrict ranks) const
    {
        for (u64 i = 0; i < batch; i++) {
            probe rank = ranks[i] < low ? low : ranks[i];
            ranks[i] = cell_of<Logarithmic>(rank < high ? rank : high);
        }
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

    // Several keys take each step together, so that none waits for its last.
    template <unsigned... Keys, class Probe>
    JP_DEVICE void descend(const Order &order, Probe probe_at, u64 n, u8 *found) const
    {
        for (u64 first = 0; first < n; first += sizeof...(Keys)) {
            u64 nodes[] = {(void(Keys), 1)...};
            while (nodes[0] < buckets)
                ((nodes[Keys] = opaque(2 * nodes[Keys] + order(tree[nodes[Keys]], probe_at(first + Keys)))),
                 ...);
            ((found[first + Keys] = opaque(nodes[Keys] - buckets)), ...);
        }
    }

    // A key that ties with its bucket's splitter goes to the next, which holds no others if that splitter is
    // repeated.
    template <class Probe> JP_DEVICE void search(const Order &order, Probe probe_at, u64 n, u8 *found) const
    {
        if constexpr (Order::has_ranks)
            descend<0, 1, 2, 3, 4, 5, 6, 7>(order, probe_at, n, found);
        else
            descend<0, 1, 2, 3>(order, probe_at, n, found);
        for (u64 i = 0; has_repeats && i < n; i++) {
            u64 bucket = found[i], splitter = least(bucket, buckets - 2);
            found[i] = opaque(bucket + (!order(probe_at(i), splitters[splitter]) & (bucket == splitter)));
        }
    }
};
}
