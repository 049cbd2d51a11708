// A bitonic sort of a few vectors in registers. The order runs down the columns, so that most steps compare
// whole vectors and move no lanes. The steps are loops where they can be, which keeps the compile short.
#pragma once

#include "word_vectors.h"

namespace jp::cpu
{
template <class Word> constexpr Word highest_word = Word(top_bit<Word> - 1);

#ifdef JP_WORD_VECTOR_BYTES
// The pairs of Batcher's odd-even merge sort.
template <unsigned Rows> struct row_pairs {
    unsigned count = 0, first[4 * Rows] = {}, second[4 * Rows] = {};

    constexpr row_pairs()
    {
        for (unsigned run = 1; run < Rows; run *= 2)
            for (unsigned step = run; step > 0; step /= 2)
                for (unsigned base = step % run; base + step < Rows; base += 2 * step)
                    for (unsigned row = base; row < base + step && row + step < Rows; row++)
                        if (row / (2 * run) == (row + step) / (2 * run))
                            first[count] = row, second[count++] = row + step;
    }
};

template <class Word, unsigned Rows> struct word_network {
    using V = word_vectors<Word>;
    using vector = typename V::vector;

    vector rows[Rows];

    // Leaves the words in the order of memory.
    JP_DEVICE void sort()
    {
        static constexpr row_pairs<Rows> pairs;
        JP_UNROLL_ALL
        for (unsigned i = 0; i < pairs.count; i++)
            order(rows[pairs.first[i]], rows[pairs.second[i]]);
#pragma GCC unroll 1
        for (int columns = 1; columns < int(V::lanes); columns *= 2) {
            order_mirrored(columns);
            for (int distance = columns / 2; distance > 0; distance /= 2)
                order_lanes(distance);
            order_rows<Rows / 2>();
        }
#pragma GCC unroll 1
        for (unsigned done = 1; done < Rows; done *= 2)
            interleave();
    }

private:
    JP_DEVICE static void order(vector &a, vector &b)
    {
        vector low = V::lower(a, b);
        b = V::other(b, a, low);
        a = low;
    }

    // The first step of merging runs of so many columns.
    JP_DEVICE void order_mirrored(int columns)
    {
        auto upper = V::lanes_with(columns);
        JP_UNROLL_ALL
        for (unsigned row = 0; row < (Rows + 1) / 2; row++) {
            vector a = rows[row], b = V::crossed(rows[Rows - 1 - row], 2 * columns - 1);
            rows[row] = V::other(V::lower(a, b), a, b, upper);
            if constexpr (Rows > 1)
                rows[Rows - 1 - row] = V::crossed(V::other(b, a, rows[row]), 2 * columns - 1);
        }
    }

    JP_DEVICE void order_lanes(int distance)
    {
        auto upper = V::lanes_with(distance);
        JP_UNROLL_ALL
        for (unsigned row = 0; row < Rows; row++) {
            vector a = rows[row], b = V::crossed(a, distance);
            rows[row] = V::other(V::lower(a, b), a, b, upper);
        }
    }

    template <unsigned Distance> JP_DEVICE void order_rows()
    {
        if constexpr (Distance > 0) {
            JP_UNROLL_ALL
            for (unsigned i = 0; i < Rows / 2; i++)
                order(rows[i + (i & -Distance)], rows[i + (i & -Distance) + Distance]);
            order_rows<Distance / 2>();
        }
    }

    JP_DEVICE void interleave()
    {
        vector mixed[Rows];
        JP_UNROLL_ALL
        for (unsigned row = 0; row < Rows / 2; row++) {
            mixed[2 * row] = V::template interleaved<0>(rows[row], rows[row + Rows / 2]);
            mixed[2 * row + 1] = V::template interleaved<1>(rows[row], rows[row + Rows / 2]);
        }
        JP_UNROLL_ALL
        for (unsigned row = 0; row < Rows; row++)
            rows[row] = mixed[row];
    }
};

// Reads all of its rows, whatever n is. `to` may be `from`.
template <unsigned Rows, class Word> JP_OUT_OF_LINE void sort_by_network(const Word *from, Word *to, int n)
{
    using V = word_vectors<Word>;
    word_network<Word, Rows> network;
    auto padding = typename V::vector{} + highest_word<Word>;
    JP_UNROLL_ALL
    for (int row = 0; row < int(Rows); row++) {
        auto words = V::load(from + row * V::lanes);
        network.rows[row] = row < int(Rows / 2)
                                ? words
                                : V::other(padding, padding, words, V::first_lanes(n - row * V::lanes));
    }
    network.sort();
    JP_UNROLL_ALL
    for (int row = 0; row < int(Rows); row++) {
        if (row < int(Rows / 2))
            V::store(to + row * V::lanes, network.rows[row]);
        else
            V::store(to + row * V::lanes, network.rows[row], V::first_lanes(n - row * V::lanes));
    }
}

// Takes the smallest network that holds them.
template <unsigned Rows, class Word> JP_DEVICE void sort_in_registers(const Word *from, Word *to, u64 n)
{
    if constexpr (Rows > 1)
        if (n <= Rows / 2 * word_vectors<Word>::lanes)
            return sort_in_registers<Rows / 2>(from, to, n);
    sort_by_network<Rows>(from, to, int(n));
}
#endif
}
