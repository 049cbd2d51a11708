// Select, partition and unique. A task packs each class of a piece's items in its own memory, takes their
// places from the piece before, and writes them. By then all earlier pieces have been read, which is what
// lets it work in place.
#pragma once

#include "heads.h"
#include "runs_interface.h"

namespace jp::cpu
{
struct selected_so_far {
    u64 first = 0, second = 0;
    bool drops_next = false; // of unique. In place, the next piece may find the key before it overwritten.
};

template <class Call> struct selection {
    using key = item_of<decltype(Call::keys)>;
    using value = item_of<decltype(Call::values)>;
    static constexpr bool has_values = present<decltype(Call::values)>,
                          has_second = present<decltype(Call::out_second)>,
                          has_rest = present<decltype(Call::out_rest)>;
    static constexpr u64 piece_items = piece_items_of(sizeof(key) + (has_values ? sizeof(value) : 0));
    template <class T, unsigned Which> using packed = packed_items<T, piece_items + 1, char[Which]>;

    // g++ turns `a & 1` into a cast to bool, which it cannot vectorize. It takes that back if the result is
    // widened again, and compared with a zero that it cannot see.
    using key_word = unsigned_of<(is_arithmetic<key> && sizeof(key) <= 8 ? sizeof(key) : 4)>;
    template <class Test> JP_DEVICE static bool passes(const Test &test, const key &item, key_word zero)
    {
        return key_word(test(item)) > zero;
    }

    // `rest_start` is the place in out_rest of the very first item that goes there.
    JP_DEVICE static void split(const Call &call, relay<selected_so_far> &so_far, u64 piece, u64 begin,
                                u64 end, u64 rest_start)
    {
        packed<key, 1> selected;
        packed<key, 1 + has_second> seconds;
        packed<key, 1 + has_second + has_rest> rest;
        marks passed, passed_second;
        key_word zero = 0;
        asm("" : "+r"(zero));
        for (u64 first = begin; first < end; first += word_items) {
            unsigned valid = least(end - first, word_items);
            fetch_ahead<word_items>(call.keys, first);
            u64 bits = passed.mark(valid, [&](u64 i) {
                if constexpr (present<decltype(call.flags)>)
                    return flag_at(call.flags, first + i);
                else
                    return passes(call.keep, operand(call.keys, first + i), zero);
            });
            selected.add(call.keys, first, valid, bits);
            if constexpr (has_second) {
                u64 second_bits = passed_second.mark(valid, [&](u64 i) {
                    const key &item = operand(call.keys, first + i);
                    return !passed.bytes[i] && passes(call.second, item, zero);
                });
                seconds.add(call.keys, first, valid, second_bits);
                bits |= second_bits;
            }
            if constexpr (has_rest)
                rest.add(call.keys, first, valid, bits ^ first_bits(valid));
        }

        so_far.wait_for(piece);
        selected_so_far before = so_far.value;
        so_far.value = {before.first + selected.count, before.second + seconds.count};
        so_far.pass_on(piece);
        selected.write(call.out, before.first);
        if constexpr (has_second)
            seconds.write(call.out_second, before.second);
        if constexpr (has_rest)
            rest.write(call.out_rest, rest_start + begin - before.first - before.second);
    }

    // It packs the piece's first item in case that begins a run, and tests the next piece's first.
    JP_DEVICE static void unique(const Call &call, relay<selected_so_far> &so_far, u64 piece, u64 begin,
                                 u64 end, u64 n)
    {
        packed<key, 1> keys;
        packed<value, 1 + has_values> values;
        keys.add(call.keys, begin);
        if constexpr (has_values)
            values.add(call.values, begin);
        bool is_closed = each_word_of_heads(call, begin, end, n, [&](u64 first, unsigned valid, u64 heads) {
            keys.add(call.keys, first, valid, heads);
            if constexpr (has_values)
                values.add(call.values, first, valid, heads);
        });

        so_far.wait_for(piece);
        selected_so_far before = so_far.value;
        so_far.value = {before.first + keys.count - before.drops_next, 0, !is_closed};
        so_far.pass_on(piece);
        keys.write(call.out, before.first, before.drops_next);
        if constexpr (has_values)
            values.write(call.out_values, before.first, before.drops_next);
    }
};
}

namespace jp
{
template <class Call> JP_DEVICE void select_pieces(const Call &call, grid, jp_select_pieces_args args)
{
    using selection = cpu::selection<Call>;
    u64 n = counted(call.counts, args.n);
    cpu::relay<cpu::selected_so_far> so_far;
    cpu::each_piece(n, selection::piece_items, [=, &so_far](u64 piece, u64 begin, u64 end) {
        if constexpr (has_equal<Call>)
            selection::unique(call, so_far, piece, begin, end, n);
        else
            selection::split(call, so_far, piece, begin, end, Call::rest_reversed ? args.n - n : 0);
    });
    call.out_count.write(0, so_far.value.first);
    if constexpr (selection::has_second)
        call.out_second_count.write(0, so_far.value.second);
}
}
