// Vectors of signed words, with the few x86 instructions for a sort that GNU's vector types cannot express.
// JP_WORD_VECTOR_BYTES is left undefined where the processor lacks them.
#pragma once

#include "parallel.h"

#if defined(__AVX512F__)
#define JP_WORD_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define JP_WORD_VECTOR_BYTES 32
#endif

#ifdef JP_WORD_VECTOR_BYTES
namespace jp::cpu
{
// For each mask of 8 lanes, the numbers of the clear lanes and then of the set ones, in 4 bits each.
struct lane_orders {
    u32 of[256] = {};

    constexpr lane_orders()
    {
        for (unsigned mask = 0; mask < 256; mask++)
            for (unsigned lane = 0, clear = 0, set = 8 - __builtin_popcount(mask); lane < 8; lane++)
                of[mask] |= lane << 4 * (mask >> lane & 1 ? set++ : clear++);
    }
};

// Masks and permutations count in parts of 32 bits, whatever the word.
template <class Word> struct word_vectors {
    static constexpr unsigned bytes = JP_WORD_VECTOR_BYTES, lanes = bytes / sizeof(Word);
    static constexpr int word_parts = sizeof(Word) / 4;
    static constexpr unsigned registers = bytes / 2;
    typedef either<word_parts == 1, int, long long> vector __attribute__((vector_size(bytes)));
    typedef int parts __attribute__((vector_size(bytes)));

    JP_DEVICE static vector load(const Word *from)
    {
        vector words;
        __builtin_memcpy(&words, from, bytes);
        return words;
    }
    JP_DEVICE static void store(Word *to, vector words) { __builtin_memcpy(to, &words, bytes); }
    JP_DEVICE static vector lower(vector a, vector b) { return a < b ? a : b; }
    // Lane i takes lane i ^ bits.
    JP_DEVICE static vector crossed(vector words, int bits)
    {
        return vector(permuted(parts(words), part_numbers() ^ bits * word_parts));
    }

    // The lanes of a half of each, in turn.
    template <unsigned Half, unsigned... Lanes> JP_DEVICE static vector interleaved(vector a, vector b)
    {
        if constexpr (constexpr unsigned done = sizeof...(Lanes) / 2; done < lanes / 2)
            return interleaved<Half, Lanes..., Half * lanes / 2 + done, (Half + 2) * lanes / 2 + done>(a, b);
        else
#ifdef __clang__
            return __builtin_shufflevector(a, b, Lanes...);
#else
            return __builtin_shuffle(a, b, vector{Lanes...});
#endif
    }

#if JP_WORD_VECTOR_BYTES == 64
    using mask = u16;

    JP_DEVICE static parts part_numbers()
    {
        return parts{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    }
    JP_DEVICE static mask above(parts a, parts b)
    {
        return __builtin_ia32_cmpd512_mask(a, b, 6, -1);
    }
    JP_DEVICE static parts permuted(parts from, parts places)
    {
#ifdef __clang__
        return __builtin_ia32_permvarsi512(from, places);
#else
        return __builtin_shuffle(from, places);
#endif
    }
    JP_DEVICE static void store(Word *to, vector words, mask where)
    {
        __builtin_ia32_storedqusi512_mask((int *)to, parts(words), where);
    }
    // `one` is a or b. This gives the other one in the mask's lanes, and takes a port that a maximum cannot.
    JP_DEVICE static vector other(vector one, vector a, vector b, mask where = 0xffff)
    {
        return vector(__builtin_ia32_pternlogd512_mask(parts(one), parts(a), parts(b), 0x96, where));
    }

    // Stores the words that are above the pivot just before `high`, and the rest from `low`. Gives the number
    // of the former, among the `real` first lanes. It may overwrite a whole vector at either place.
    JP_DEVICE static unsigned part(vector words, vector pivot, unsigned real, Word *low, Word *high)
    {
        unsigned highs;
        if constexpr (lanes == 16) {
            highs = above(words, pivot) & ((1u << real) - 1);
            unsigned count = __builtin_popcount(highs);
            store(low, __builtin_ia32_compresssi512_mask(words, words, ~highs));
            store(high - count, __builtin_ia32_compresssi512_mask(words, words, highs), (1u << count) - 1);
        } else {
            static constexpr lane_orders orders;
            highs = __builtin_ia32_cmpq512_mask(words, pivot, 6, -1) & ((1u << real) - 1);
            vector places = vector(parts{} + int(orders.of[highs])) >> vector{0, 4, 8, 12, 16, 20, 24, 28};
#ifdef __clang__
            words = __builtin_ia32_permvardi512(words, places);
#else
            words = __builtin_shuffle(words, places);
#endif
            store(low, words);
            store(high - lanes, words);
        }
        return __builtin_popcount(highs);
    }
#else
    using mask = parts;

    JP_DEVICE static parts part_numbers()
    {
        return parts{0, 1, 2, 3, 4, 5, 6, 7};
    }
    JP_DEVICE static mask above(parts a, parts b)
    {
        return a > b;
    }
    JP_DEVICE static parts permuted(parts from, parts places)
    {
        return __builtin_ia32_permvarsi256(from, places);
    }
    JP_DEVICE static void store(Word *to, vector words, mask where)
    {
        __builtin_ia32_maskstored256((parts *)to, where, parts(words));
    }
    JP_DEVICE static vector other(vector one, vector a, vector b, mask where = ~parts{})
    {
        return one ^ ((a ^ b) & vector(where));
    }

    JP_DEVICE static unsigned part(vector words, vector pivot, unsigned real, Word *low, Word *high)
    {
        typedef float floats __attribute__((vector_size(bytes)));
        static constexpr lane_orders orders;
        unsigned highs = __builtin_ia32_movmskps256(floats(words > pivot)) & ((1u << real * word_parts) - 1);
        words = vector(permuted(parts(words), (parts{} + int(orders.of[highs])) >> 4 * part_numbers()));
        store(low, words);
        store(high - lanes, words);
        return __builtin_popcount(highs) / unsigned(word_parts);
    }
#endif

    // `count` may be negative, or more than there are.
    JP_DEVICE static mask first_lanes(int count)
    {
        return above(parts{} + count * word_parts, part_numbers());
    }
    JP_DEVICE static mask lanes_with(int bit)
    {
        return above(part_numbers() & bit * word_parts, parts{});
    }
};
}
#endif
