// A bit for each item of a wave_rows, such as those that pass a test or begin a run.
#pragma once

#include "scan.h"

namespace jp
{
template <unsigned Rows, unsigned Run> class wave_marks
{
    static_assert(Run <= 32);
    static constexpr unsigned row_items = wave_size * Run, rows_per_word = 32 / Run;
    static constexpr unsigned word_count = (Rows + rows_per_word - 1) / rows_per_word;
    u32 words[word_count] = {};

    JP_DEVICE void keep_first(unsigned valid)
    {
        unsigned own = valid / row_items * Run + items_in_span(valid % row_items, lane_id() * Run, Run);
        JP_UNROLL
        for (unsigned word = 0; word < word_count; word++)
            words[word] &=
                u32((1ul << items_in_span(own, word * rows_per_word * Run, rows_per_word * Run)) - 1);
    }

    JP_DEVICE void add_to_row(unsigned row, u32 bits)
    {
        words[row / rows_per_word] |= bits << row % rows_per_word * Run;
    }

    template <class F> JP_DEVICE void each_in_row(unsigned row, F f) const
    {
        JP_UNROLL
        for (unsigned i = 0; i < Run; i++)
            if (has(row, i))
                f(i);
    }

public:
    // In the wave's share, of item i in this lane's run of a row.
    JP_DEVICE static unsigned offset(unsigned row, unsigned i)
    {
        return row * row_items + lane_id() * Run + i;
    }

    wave_marks() = default;

    // Marks those of the first `valid` items for which test(row, i) holds. A lane that holds several items
    // tests those past the end too, if the wave has any before it: that spares a guard on each. All lanes
    // call begin_row(row) before each row's tests.
    template <class Test, class BeginRow> JP_DEVICE wave_marks(unsigned valid, Test test, BeginRow begin_row)
    {
        constexpr bool guarded = Rows * Run == 1;
        if (valid == 0)
            return;
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++) {
            begin_row(row);
            u32 bits = 0;
            JP_UNROLL
            for (unsigned i = 0; i < Run; i++)
                if (!guarded || offset(row, i) < valid)
                    bits += rematerialized(test(row, i))
                            << i; // with |, CUDA 13.0's ptxas runs out of predicates
            add_to_row(row, bits);
        }
        if constexpr (!guarded)
            keep_first(valid);
    }

    template <class Test>
    JP_DEVICE wave_marks(unsigned valid, Test test) : wave_marks(valid, test, [](unsigned) {})
    {
    }

    // Those of the first `valid` items that neither marks.
    JP_DEVICE wave_marks neither(const wave_marks &other, unsigned valid) const
    {
        wave_marks rest;
        JP_UNROLL
        for (unsigned word = 0; word < word_count; word++)
            rest.words[word] = ~(words[word] | other.words[word]);
        rest.keep_first(valid);
        return rest;
    }

    JP_DEVICE void mark(unsigned offset)
    {
        u32 bit = offset % row_items / Run == lane_id() ? 1u << offset % Run : 0;
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++)
            add_to_row(row, row == offset / row_items ? bit : 0);
    }

    JP_DEVICE u32 in_row(unsigned row) const
    {
        return words[row / rows_per_word] >> row % rows_per_word * Run & ~0u >> (32 - Run);
    }
    JP_DEVICE bool has(unsigned row, unsigned i) const { return in_row(row) >> i & 1; }

    // Calls f(row, i) for this lane's marked items.
    template <class F> JP_DEVICE void each(F f) const
    {
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++)
            each_in_row(row, [&](unsigned i) { f(row, i); });
    }

    // All lanes call the rest.

    JP_DEVICE lane_mask lanes_in_row(unsigned row) const { return ballot(in_row(row)); }

    JP_DEVICE bool any() const
    {
        u32 all = 0;
        JP_UNROLL
        for (u32 word : words)
            all |= word;
        return ballot(all);
    }

    // How many items come before the first mark; all, if there is none.
    JP_DEVICE unsigned before_first() const
    {
        unsigned first = Rows * row_items;
        JP_UNROLL
        for (int word = word_count - 1; word >= 0; word--)
            if (words[word])
                first = offset(word * rows_per_word + trailing_zeros(words[word]) / Run,
                               trailing_zeros(words[word]) % Run);
        wave_inclusive_scan(first, [](unsigned a, unsigned b) { return a < b ? a : b; });
        return from_lane(first, wave_size - 1);
    }

    // Gives the marked items, in order, the slots from `slot` on, and calls f(row, i, its slot) for this
    // lane's. Gives the next free slot.
    template <class F> JP_DEVICE unsigned pack(unsigned slot, F f) const
    {
        // One scan counts several rows, each in a field of its own.
        constexpr unsigned fields = row_items < 1 << 8 ? 4 : row_items < 1 << 10 ? 3 : 2, width = 32 / fields;
        u32 before = 0, totals = 0;
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++, before >>= width, totals >>= width) {
            if (row % fields == 0) {
                u32 counts = 0;
                JP_UNROLL
                for (unsigned field = 0; field < fields && row + field < Rows; field++)
                    counts |= count_bits(in_row(row + field)) << field * width;
                u32 through = wave_inclusive_sum(counts);
                before = through - counts;
                totals = from_lane(through, wave_size - 1);
            }
            unsigned next = slot + before % (1 << width);
            each_in_row(row, [&](unsigned i) { f(row, i, next++); });
            slot += totals % (1 << width);
        }
        return slot;
    }
};

// All lanes call it. Marks those of the first `valid` items where differs(the one before, the item) holds,
// given item(row, i). The very first has none before it here, so lane 0 brings its mark.
template <unsigned Rows, unsigned Run, class Item, class Differs>
JP_DEVICE wave_marks<Rows, Run> mark_changes(unsigned valid, bool first_marked, Item item, Differs differs)
{
    bare<decltype(item(0, 0))> before;
    auto begin_row = [&](unsigned row) {
        before = from_previous_lane(item(row, Run - 1));
        if (row == 0)
            return;
        auto above = from_lane(item(row - 1, Run - 1), wave_size - 1);
        if (lane_id() == 0)
            before = above;
    };
    auto test = [&](unsigned row, unsigned i) -> bool {
        if (i > 0)
            return differs(item(row, i - 1), item(row, i));
        return row == 0 && lane_id() == 0 ? first_marked : differs(before, item(row, 0));
    };
    return {valid, test, begin_row};
}
}
