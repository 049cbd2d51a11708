// Sorting a range that fits the cache, on one thread. Its order is found in the thread's own memory, and each
// item then moves once.
#pragma once

#include "merge_sort.h"
#include "sort_order.h"
#include "word_sort.h"

namespace jp::cpu
{
constexpr unsigned piece_index_bits = 16;
constexpr u64 most_piece_items = 1 << piece_index_bits;

// Each array has room for most_piece_items of i64, or twice as many of i32.
struct word_arrays {
    // The gap also keeps a word and its copy out of one set of the cache.
    static constexpr u64 room = most_piece_items + 2 * word_slack + 40;
    alignas(64) i64 words[room], temporary[room];
};

// A word has the same order as the bits that it is made from.
template <class Word, class Bits> JP_DEVICE Word word_of(Bits bits)
{
    return Word(bits ^ top_bit<Word>);
}

template <class Order> struct piece_of_numbers {
    using codec = typename Order::codec;
    using bits = typename codec::bits;
    using word = either<sizeof(bits) == 8, i64, i32>;

    JP_OUT_OF_LINE static void sort(const bits *from, bits *to, u64 n)
    {
        word *words = (word *)shared<word_arrays>().words,
             *temporary = (word *)shared<word_arrays>().temporary;
        bits lost = 0;
        JP_INDEPENDENT
        for (u64 i = 0; i < n; i++) {
            bits rank = codec::ordered(from[i]);
            words[i] = word_of<word>(rank);
            if constexpr (is_float<typename Order::key>)
                lost |= codec::with_rank(rank) ^ from[i];
        }
        sort_words(words, temporary, n,
                   sizeof(bits) == sizeof(word) ? wanted_next{to, from + n} : wanted_next{});
        bits *sorted = lost ? (bits *)temporary : to;
        JP_INDEPENDENT
        for (u64 i = 0; i < n; i++)
            sorted[i] = codec::with_rank(bits(words[i] ^ top_bit<word>));
        if (lost) {
            restore_twins(from, words, sorted, n);
            copy_bytes(to, sorted, n * sizeof(bits));
        }
    }

private:
    // Puts back the zeros and the NaNs as they were, in their order.
    JP_DEVICE static void restore_twins(const bits *from, const word *words, bits *sorted, u64 n)
    {
        auto first_like = [&](bits key) {
            word sought = word_of<word>(codec::ordered(key));
            u64 at = 0;
            while (at < n && words[at] < sought)
                at++;
            return at;
        };
        u64 next_zero = first_like(0), next_nan = first_like(~bits(0));
        for (u64 i = 0; i < n; i++)
            if (bits rank = codec::ordered(from[i]); !codec::are_distinct(rank, rank))
                sorted[least(rank == codec::ordered(0) ? next_zero++ : next_nan++, n - 1)] = from[i];
    }
};

// A key's bits above its index make a word that ties with no other. Where they do not all fit, each run of
// keys that tie so far is then sorted by the next bits.
template <class Order> struct piece_by_bits {
    using rows = typename Order::rows;
    static constexpr unsigned fitting_bits = 62 - piece_index_bits;
    static constexpr bool holds_indices = true;

    Order order;
    rows keys;
    i64 *words = shared<word_arrays>().words, *temporary = shared<word_arrays>().temporary;

    JP_DEVICE void find_order(u64 n) const
    {
        constexpr bool fits = 8 * Order::bytes <= fitting_bits;
        JP_INDEPENDENT
        for (u64 i = 0; i < n; i++) {
            if constexpr (fits)
                words[i] = u64(order.probe_of(keys.key(i))) << piece_index_bits | i;
            else
                words[i] = i;
        }
        if constexpr (fits)
            sort_words(words, temporary, n);
        else
            sort_run(words, n, order.end);
    }

    JP_DEVICE u64 index(u64 place) const { return words[place] & (most_piece_items - 1); }
    JP_DEVICE decltype(auto) key(u64 place) const { return keys.key(index(place)); }

private:
    // The keys agree in their bits from `top` up.
    JP_OUT_OF_LINE JP_INLINING_ALL void sort_run(i64 *run, u64 n, unsigned top) const
    {
        const piece_by_bits own = *this;
        unsigned count = least(top - order.begin, 64);
        u64 low = ~0ul, high = 0;
        for (u64 i = 0; i < n; i++) {
            u64 bits = own.order.bits(own.keys.key(run[i] & (most_piece_items - 1)), top - count, count);
            own.temporary[i] = bits, low = least(low, bits), high = most(high, bits);
        }
        unsigned dropped = most(bit_width(high - low), fitting_bits) - fitting_bits;
        JP_INDEPENDENT
        for (u64 i = 0; i < n; i++)
            run[i] = ((u64(own.temporary[i]) >> dropped) - (low >> dropped)) << piece_index_bits |
                     (run[i] & (most_piece_items - 1));
        if (low < high)
            sort_words(run, temporary, n);
        top -= count - dropped;
        for (u64 begin = 0, end = 1; top > own.order.begin && end < n; begin = end++) {
            while (end < n && u64(run[begin] ^ run[end]) < most_piece_items)
                end++;
            if (end - begin > 1)
                sort_run(run + begin, end - begin, top);
        }
    }
};

// Small keys move as they are merged, with their indices if there are values. Of others only the indices do.
template <class Order> struct piece_by_merging {
    using rows = typename Order::rows;
    using key_type = typename Order::key;
    static constexpr u64 most_items = 1 << 14;
    static constexpr bool holds_keys = sizeof(key_type) <= 16,
                          holds_indices = !holds_keys || rows::has_values;

    struct no_key {
    };
    struct no_index {
    };
    struct entry {
        [[no_unique_address]] either<holds_keys, key_type, no_key> key;
        [[no_unique_address]] either<holds_indices, u32, no_index> index;
    };
    struct entry_arrays {
        entry entries[most_items + 8], temporary[most_items];
    };

    Order order;
    rows keys;
    entry *entries = shared<entry_arrays>().entries;

    JP_OUT_OF_LINE void find_order(u64 n) const
    {
        const piece_by_merging own = *this;
        for (u64 i = 0; i < n; i++) {
            if constexpr (holds_keys)
                own.entries[i].key = own.keys.key(i);
            if constexpr (holds_indices)
                own.entries[i].index = i;
        }
        merge_sort(entries, shared<entry_arrays>().temporary, n,
                   [own](const entry &a, const entry &b) { return own.order(own.key_of(a), own.key_of(b)); });
    }

    JP_DEVICE u64 index(u64 place) const { return entries[place].index; }
    JP_DEVICE const key_type &key(u64 place) const { return key_of(entries[place]); }

private:
    JP_DEVICE const key_type &key_of(const entry &item) const
    {
        if constexpr (holds_keys)
            return item.key;
        else
            return keys.key(item.index);
    }
};

template <class Order>
using piece_of = either<Order::has_bits, piece_by_bits<Order>, piece_by_merging<Order>>;

// Large items make shorter pieces, so that there are enough of them to share.
template <class Order> constexpr u64 piece_items()
{
    constexpr u64 fitting = (2 << 20) / Order::rows::bytes, items = fitting < 256 ? 256 : fitting;
    u64 room = most_piece_items;
    if constexpr (!Order::has_bits)
        room = piece_by_merging<Order>::most_items;
    return items < room ? items : room;
}

template <class Order>
JP_DEVICE void sort_piece(const Order &order, const sort_range<typename Order::rows> &range)
{
    const auto from = range.from, home = range.home;
    const u64 n = range.n;
    if constexpr (Order::ties_are_alike) {
        using bits = typename Order::codec::bits;
        if (order.takes_all_bits())
            return piece_of_numbers<Order>::sort((const bits *)from.keys, (bits *)home.keys, n);
    }
    const piece_of<Order> piece{order, from};
    piece.find_order(n);
    if constexpr (piece_of<Order>::holds_indices) {
        const auto spare = range.spare;
        if (!range.is_in_spare)
            spare.take_all(from, n);
        for (u64 i = 0; i < n; i++)
            home.take(i, spare, piece.index(i));
    } else {
        for (u64 i = 0; i < n; i++)
            home.keys[i] = piece.key(i);
    }
}
}
