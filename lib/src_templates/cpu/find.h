// The first item that matches: by itself, with its right neighbour, or with one of the keys.
#pragma once

#include "earliest.h"

namespace jp::cpu
{
// Vectors go along the keys if those are many, and else along the items.
template <class Call> JP_DEVICE u64 first_among_keys(const Call &call, u64 begin, u64 end, u64 m)
{
    using T = item_of<decltype(call.in)>;
    using Key = item_of<decltype(call.keys)>;
    auto passes = [&](u64 at) {
        const auto &item = operand(call.in, at);
        return first_passing<Key>(0, m, [&](u64 key) { return call.match(item, operand(call.keys, key)); }) <
               m;
    };
    constexpr unsigned block = sizeof(T) <= 8 && sizeof(Key) <= 16 ? 256 / sizeof(T) : 1;
    return first_by_blocks<block>(begin, end, passes, [&](u64 first) {
        if (m >= 4 * block_of<Key>)
            return true;
        T items[block];
        flag_for<T> found[block] = {}, any = 0;
        for (u64 i = 0; i < block; i++)
            call.in.read(first + i, items[i]);
        for (u64 k = 0; k < m; k++) {
            Key key = load(call.keys, k);
            JP_UNROLL_SOME
            for (u64 i = 0; i < block; i++)
                found[i] |= -flag_for<T>(call.match(items[i], key));
        }
        for (auto flag : found)
            any |= flag;
        return any != 0;
    });
}
}

namespace jp
{
template <class Call> JP_DEVICE void find_earliest(const Call &call, grid, jp_find_earliest_args args)
{
    using T = item_of<decltype(call.in)>;
    u64 n = counted(call.counts, args.n), m = counted(call.other_counts, args.m);
    u64 piece = cpu::divide_up(cpu::usual_piece<T>(n), 1 + m / 128);
    cpu::report_earliest(call, n, m, piece, [=](u64 begin, u64 end) {
        if constexpr (Call::sought == JP_ANY_KEY)
            return cpu::first_among_keys(call, begin, end, m);
        else if constexpr (Call::sought == JP_ADJACENT_PAIR)
            return cpu::first_passing<T>(
                begin, end, [&](u64 i) { return compare_at(call.match, call.in, i, call.in, i + 1); });
        else
            return cpu::first_passing<T>(begin, end, [&](u64 i) { return call.match(operand(call.in, i)); });
    });
}
}
