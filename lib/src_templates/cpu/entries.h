// The order of a stable sort, for selecting on one thread. An entry stands for a key, and no two entries tie.
#pragma once

#include "../thread/compare_at.h"
#include "../thread/ordering.h"
#include "../thread/sampling.h"
#include "bisect.h"
#include "fetch.h"
#include "marks.h"
#include "top_k_interface.h"

namespace jp::cpu
{
// Calls f(index) for each bit that is set. The lowest stands for `first`.
template <class F> JP_DEVICE void each_marked(u64 bits, u64 first, F f)
{
    for (; bits; bits &= bits - 1)
        f(first + __builtin_ctzl(bits));
}

// If there is an input.
template <class In, class Out> JP_DEVICE void copy_one(const In &in, u64 from, const Out &out, u64 to)
{
    if constexpr (present<In>)
        out.write(to, operand(in, from));
}

template <class Call> struct entry_order {
    using key = item_of<decltype(Call::keys)>;
    // What is compared: a number's place in the order, a small key itself, or else the key's index.
    using score =
        either<Call::by_number, either<sizeof(key) <= 4, u32, u64>, either<Call::holds_keys, key, u64>>;
    struct entry {
        score value;
        u64 index;
    };
    static_assert(sizeof(entry) == Call::entry_bytes);

    // Room for numbers side by side, to bisect them.
    static constexpr u64 most_bisected = 4096;
    struct numbers {
        alignas(64) score values[most_bisected];
    };

    const Call &call;

    JP_DEVICE score score_at(u64 index) const
    {
        if constexpr (Call::by_number)
            return radix_key<key, Call::descending>::ordered(
                bits_as<unsigned_of<sizeof(key)>>(load(call.keys, index)));
        else if constexpr (Call::holds_keys)
            return load(call.keys, index);
        else
            return index;
    }
    JP_DEVICE entry at(u64 index) const { return {score_at(index), index}; }

    template <u64 Count> JP_DEVICE void fetch_ahead(u64 index) const
    {
        if constexpr (Call::holds_keys)
            cpu::fetch_ahead<Count>(call.keys, index);
    }

    JP_DEVICE bool less(const score &a, const score &b) const
    {
        if constexpr (Call::by_number)
            return a < b;
        else if constexpr (Call::holds_keys)
            return ordering(call.less)(a, b);
        else
            return compare_at(ordering(call.less), call.keys, a, call.keys, b);
    }

    JP_DEVICE bool operator()(const entry &a, const entry &b) const
    {
        if constexpr (Call::by_number) {
            using pair = unsigned __int128;
            return (pair(a.value) << 64 | a.index) < (pair(b.value) << 64 | b.index);
        } else {
            const score *sides[] = {&a.value, &b.value};
            bool earlier = a.index < b.index;
            return less(*sides[earlier], *sides[!earlier]) != earlier;
        }
    }

    // Gives each of `count` items a bit, which is set unless the item comes after `last`.
    JP_OUT_OF_LINE JP_INLINING_ALL void mark_up_to(entry last, u64 first, u64 count, u64 *words) const
    {
        const Call own = call; // which no store can change
        const entry_order order{own};
        marks tests;
        for (u64 end = first + count; first < end; first += word_items) {
            unsigned valid = least(end - first, word_items);
            order.template fetch_ahead<word_items>(first);
            auto passing = [&](auto test) {
                return tests.mark(valid, [&](u64 i) { return test(order.score_at(first + i)); });
            };
            // The items up to `last` win a tie. Most words have only one of the two kinds.
            u64 winning = first > last.index ? 0 : first_bits(least(last.index - first, valid - 1) + 1);
            u64 losing = first_bits(valid) ^ winning, word = 0;
            if (winning)
                word = winning & ~passing([&](const score &item) { return order.less(last.value, item); });
            if (losing)
                word |= losing & passing([&](const score &item) { return order.less(item, last.value); });
            *words++ = word;
        }
    }

    // Hoare's quickselect, with no branch on a comparison. Puts the entry of that rank in its place, after
    // the lesser ones. Whatever the comparator answers, it ends and leaves a permutation.
    JP_OUT_OF_LINE JP_INLINING_ALL void select(entry *entries, u64 count, u64 rank) const
    {
        for (u64 begin = 0, end = count; end - begin > 1;) {
            entry *chosen = pivot_among(entries + begin, end - begin), pivot = *chosen;
            *chosen = entries[begin];
            u64 split = begin; // a gap, with the lesser entries before it
            for (u64 i = begin + 1; i < end; i++) {
                entry own = entries[i];
                entries[split] = own;
                split += (*this)(own, pivot);
                entries[i] = entries[split];
            }
            entries[split] = pivot;
            begin = split <= rank ? split + (split < rank) : begin;
            end = split >= rank ? split : end;
        }
    }

private:
    // The median of three, from places that follow no pattern.
    JP_DEVICE entry *pivot_among(entry *entries, u64 count) const
    {
        if (count < 16)
            return entries + count / 2;
        u64 third = count / 3;
        entry *a = entries + (least(third, ~0u) * scrambled(count, 0) >> 32), *b = a + third, *c = b + third;
        bool rises = (*this)(*a, *b);
        return rises == (*this)(*b, *c) ? b : rises == (*this)(*a, *c) ? c : a;
    }
};
}
