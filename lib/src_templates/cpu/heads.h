// The runs in a piece, by a call's `keys` or its `flags`. A piece reads nothing before its first item, and
// learns from the piece before whether that begins a run.
#pragma once

#include "../thread/heads.h"
#include "fetch.h"
#include "marks.h"

namespace jp::cpu
{
// Calls f(first, valid, bits) for the heads after `begin` and before `end`. Gives whether a run ends at
// `end`.
template <class Call, class F>
JP_DEVICE bool each_word_of_heads(const Call &call, u64 begin, u64 end, u64 n, F f)
{
    marks heads;
    bool is_closed = end == n;
    for (u64 first = begin + 1, last = least(end + 1, n); first < last; first += word_items) {
        unsigned valid = least(last - first, word_items);
        if constexpr (has_equal<Call>)
            fetch_ahead<word_items>(call.keys, first);
        u64 bits = heads.mark(valid, [&](u64 i) {
            if constexpr (has_equal<Call>)
                return differs_from_previous(call, first + i);
            else
                return flag_at(call.flags, first + i);
        });
        if (first + valid > end) {
            is_closed = bits >> (valid - 1);
            bits &= first_bits(valid) >> 1;
        }
        f(first, valid, bits);
    }
    return is_closed;
}

// A piece, cut at its heads into `count` stretches. The first and the last may be parts of longer runs.
template <u64 Capacity> class piece_runs
{
    struct offsets_view {
        JP_DEVICE void read(u64 i, u16 &to) const { to = i; }
    };
    static_assert(Capacity < 1 << 16);
    const u64 begin;
    const u16 *offsets;

public:
    u64 count;
    bool is_closed; // the last stretch ends its run

    // `wanted` is a view whose items the caller reads next.
    template <class Call, class View>
    JP_DEVICE piece_runs(const Call &call, const View &wanted, u64 begin, u64 end, u64 n) : begin(begin)
    {
        packed_items<u16, Capacity + 1, piece_runs> found;
        found.add(offsets_view(), 0);
        is_closed = each_word_of_heads(call, begin, end, n, [&](u64 first, unsigned valid, u64 heads) {
            fetch<word_items>(wanted, first);
            found.add(offsets_view(), first - begin, valid, heads);
        });
        count = found.count;
        found.add(offsets_view(), end - begin);
        offsets = found.items;
    }

    JP_DEVICE u64 start(u64 k) const { return begin + offsets[k]; } // with k = count, the piece's end
    JP_DEVICE u16 length(u64 k) const { return offsets[k + 1] - offsets[k]; }
    JP_DEVICE u64 closed() const { return count - !is_closed; }
    JP_DEVICE bool are_single() const { return offsets[count] == count; }

    // Copies the first item of each stretch k from `first` to `last`, to `place` + k.
    template <class In, class Out>
    JP_DEVICE void copy_heads(const In &in, const Out &out, u64 place, u64 first, u64 last) const
    {
        if (are_single()) {
            JP_INDEPENDENT
            for (u64 k = first; k < last; k++)
                out.write(place + k, operand(in, begin + k));
        } else {
            for (u64 k = first; k < last; k++)
                out.write(place + k, operand(in, start(k)));
        }
    }
};
}
