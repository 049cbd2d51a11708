// A sort of i32 or i64 on one thread, for about as many as fit its cache. Equal words are alike, so it need
// not be stable, and the methods of the vector levels all give the same result.
#pragma once

#include "word_network.h"

namespace jp::cpu
{
// sort_words may read so many past the end of each array.
constexpr u64 word_slack = 128;

// Hides where a number comes from. That keeps a loop of lookups out of vectors, where it would be slower, and
// a comparison out of branches.
JP_DEVICE u64 opaque(u64 number)
{
    asm("" : "+r"(number));
    return number;
}

JP_DEVICE unsigned bit_width(u64 bits)
{
    return bits ? 64 - leading_zeros(bits) : 0;
}

// Two arrays that the caller will soon use. The sort leaves memory idle, so it fetches as many bytes of each
// as it has finished.
struct wanted_next {
    const void *first, *second;
};

#ifdef JP_WORD_VECTOR_BYTES
template <class Word> struct word_quicksort {
    using V = word_vectors<Word>;
    using vector = typename V::vector;
    static constexpr unsigned lanes = V::lanes, most_rows = V::registers / 2;

    wanted_next wanted;
    u64 fetched = 0;

    // The words are at `from`, and lie from `low` to `high`. `to` is either `from` or `other`. After so many
    // `tries` the pivot is the middle of the bounds, which halves them on any input.
    JP_OUT_OF_LINE void sort(Word *from, Word *other, Word *to, u64 n, Word low, Word high, int tries)
    {
        for (; n > most_rows * lanes && low < high; tries--) {
            Word pivot = tries > 0 ? typical(from, n) : (low >> 1) + (high >> 1);
            pivot = pivot < low ? low : pivot < high ? pivot : high - 1;
            u64 lows = partition(from, other, n, pivot);
            sort(other, from, to, lows, low, pivot, tries - 1);
            Word *highs = other + lows;
            other = from + lows, from = highs, to += lows, n -= lows, low = pivot + 1;
        }
        if (wanted.first)
            fetch(least(n, most_rows * lanes) * sizeof(Word));
        if (low < high && n > 0)
            sort_in_registers<most_rows>(from, to, n);
        else if (from != to)
            copy_bytes(to, from, n * sizeof(Word));
    }

private:
    JP_DEVICE void fetch(u64 bytes)
    {
        for (u64 at = fetched; at < fetched + bytes; at += 64) {
            __builtin_prefetch((const char *)wanted.first + at, 0, 2);
            __builtin_prefetch((const char *)wanted.second + at, 0, 2);
        }
        fetched += bytes;
    }

    // The median of a vector of medians of three.
    JP_DEVICE static Word typical(const Word *words, u64 n)
    {
        vector a = V::load(words + n / 8), b = V::load(words + n / 2 - lanes / 2),
               c = V::load(words + n - n / 8 - lanes), low = V::lower(a, b),
               rest = V::lower(V::other(b, a, low), c);
        word_network<Word, 1> medians;
        medians.rows[0] = V::other(V::lower(low, rest), low, rest);
        medians.sort();
        return medians.rows[0][lanes / 2 - 1];
    }

    // Gives the number of those that are not above the pivot. The odd words go first, so that the gap between
    // the two sides is whole vectors, and neither side's stores reach the other's words.
    JP_DEVICE static u64 partition(const Word *from, Word *to, u64 n, Word pivot)
    {
        vector pivots = vector{} + pivot;
        u64 at = n % lanes, highs = V::part(V::load(from), pivots, at, to, to + n);
#pragma GCC unroll 2
        for (; at < n; at += lanes)
            highs += V::part(V::load(from + at), pivots, lanes, to + at - highs, to + n - highs);
        return n - highs;
    }
};

template <class Word> JP_DEVICE void sort_words(Word *words, Word *temporary, u64 n, wanted_next wanted = {})
{
    word_quicksort<Word>{wanted}.sort(words, temporary, words, n, ~highest_word<Word>, highest_word<Word>,
                                      2 * bit_width(n));
}
#else
// Two counting sorts by the top bits that differ leave each word near its place, for an insertion sort.
template <class Word> struct word_radix_sort {
    using bits = unsigned_of<sizeof(Word)>;
    static constexpr unsigned few = 16, most_digit_bits = 11;

    JP_OUT_OF_LINE static void sort_roughly(Word *words, Word *temporary, u64 n)
    {
        Word low = words[0], high = low;
        for (u64 i = 0; i < n; i++) {
            low = words[i] < low ? words[i] : low;
            high = words[i] > high ? words[i] : high;
        }
        unsigned width = bit_width(bits(high) - bits(low));
        // With 16 times as many numbers as words, few words share one.
        unsigned digit_bits = least((least(bit_width(n) + 4, width) + 1) / 2, most_digit_bits);
        unsigned shift = most(width, 2 * digit_bits) - 2 * digit_bits;
        auto top_bits = [=](Word word) { return (bits(word) - bits(low)) >> shift; };
        sort_by_digits(words, temporary, n, digit_bits, top_bits);
        for (u64 at = 0; shift > 0 && at + few < n; at += few / 2) {
            bits crowded = top_bits(words[at]);
            if (top_bits(words[at + few]) != crowded)
                continue;
            u64 begin = at, end = at + few;
            while (begin > 0 && top_bits(words[begin - 1]) == crowded)
                begin--;
            while (end < n && top_bits(words[end]) == crowded)
                end++;
            sort_roughly(words + begin, temporary, end - begin);
            at = end - few / 2;
        }
    }

    JP_OUT_OF_LINE static void sort(Word *words, Word *temporary, u64 n)
    {
        if (n > few)
            sort_roughly(words, temporary, n);
        for (u64 i = 1; i < n; i++) {
            Word word = words[i];
            u64 at = i;
            for (; at > 0 && word < words[at - 1]; at--)
                words[at] = words[at - 1];
            words[at] = word;
        }
    }

private:
    template <class Number>
    JP_OUT_OF_LINE static void sort_by_digits(Word *words, Word *temporary, u64 n, unsigned digit_bits,
                                              Number number)
    {
        struct {
            u32 low, high;
        } next[1 << most_digit_bits], total = {};
        u32 mask = (1u << digit_bits) - 1;
        __builtin_memset(next, 0, sizeof *next << digit_bits);
        for (u64 i = 0; i < n; i++) {
            bits digits = number(words[i]);
            next[digits & mask].low++, next[digits >> digit_bits].high++;
        }
        for (u32 digit = 0; digit <= mask; digit++) {
            auto count = next[digit];
            next[digit] = total;
            total = {total.low + count.low, total.high + count.high};
        }
        for (u64 i = 0; i < n; i++) {
            Word word = words[i];
            temporary[next[number(word) & mask].low++] = word;
        }
        for (u64 i = 0; i < n; i++) {
            Word word = temporary[i];
            words[next[number(word) >> digit_bits].high++] = word;
        }
    }
};

template <class Word> JP_DEVICE void sort_words(Word *words, Word *temporary, u64 n, wanted_next = {})
{
    word_radix_sort<Word>::sort(words, temporary, n);
}
#endif
}
