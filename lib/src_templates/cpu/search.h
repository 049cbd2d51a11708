// The first place where a pattern of m items matches, or one value does m times over.
//
// A block of places is sieved, in vectors, by one item of the pattern after another. What survives is checked
// whole. As in device/search.h, where a long near match failed is tried first on the places that overlap it.
#pragma once

#include "../thread/two_sizes.h"
#include "earliest.h"

namespace jp::cpu
{
template <class Call> class pattern_search
{
    using T = item_of<decltype(Call::in)>;
    using flag = flag_for<T>;
    static constexpr unsigned block = block_of<T> > 1 ? 128 : 1; // a flag can count that many
    static constexpr u64 long_match = 16, sure_sieves = 4;

public:
    JP_DEVICE pattern_search(const Call &call, u64 m) : call(call), m(m) {}

    JP_DEVICE u64 first_in(u64 begin, u64 end)
    {
        if (Call::sought == JP_REPEATED_VALUE && m >= long_match)
            return first_long_run(begin, end);
        for (u64 first = begin; first < end; first += block) {
            flag live[block];
            bool is_sieved = block > 1 && end - first >= block;
            if (is_sieved && !sieve(first, live))
                continue;
            for (u64 i = 0; i < least(block, end - first); i++)
                if ((!is_sieved || live[i]) && !is_struck(first + i) && matches(first + i))
                    return first + i;
        }
        return end;
    }

private:
    const Call &call;
    u64 m, last_failed = 0; // of the pattern's items
    u64 remembered = 0;     // a bit for each of `latest` that is set
    struct {
        u64 length, end;
    } latest[64]; // near matches, one for each power of two in length

    JP_DEVICE bool agrees(u64 place, u64 i) const
    {
        return compare_at(call.match, call.in, place + i, call.pattern,
                          Call::sought == JP_REPEATED_VALUE ? 0 : i);
    }

    // Goes on while that pays, and gives whether any places are left.
    JP_DEVICE bool sieve(u64 first, flag (&live)[block]) const
    {
        flag count = 0;
        JP_UNROLL_SOME
        for (u64 i = 0; i < block; i++)
            count += live[i] = agrees(first + i, last_failed);
        for (u64 tested = !last_failed; count && tested < m; tested++) {
            unsigned before = count;
            count = 0;
            JP_UNROLL_SOME
            for (u64 i = 0; i < block; i++)
                count += live[i] &= flag(agrees(first + i, tested));
            if (tested >= sure_sieves && 4 * count > 3 * before)
                break;
        }
        return count;
    }

    JP_DEVICE bool is_struck(u64 place)
    {
        for (u64 rest = remembered; rest;) {
            unsigned magnitude = 63 - leading_zeros(rest);
            auto [length, end] = latest[magnitude];
            rest ^= 1ul << magnitude;
            if (place > end)
                remembered ^= 1ul << magnitude;
            else if (!agrees(place, end - place) || !agrees(place, length))
                return true;
        }
        return false;
    }

    JP_DEVICE bool matches(u64 place)
    {
        u64 length = 0;
        while (length < least(m, long_match) && agrees(place, length))
            length++;
        if (length == long_match) {
            length = first_passing<T>(length, m, [&](u64 i) { return !agrees(place, i); });
            unsigned magnitude = 63 - leading_zeros(length);
            remembered |= 1ul << magnitude;
            latest[magnitude] = {length, place + length};
        }
        last_failed = length;
        return length == m;
    }

    // Checks each place from its far end, so a mismatch skips up to m places, and no item is read twice.
    JP_DEVICE u64 first_long_run(u64 place, u64 end) const
    {
        for (u64 known = 0; place < end;) { // so many from `place` on match
            u64 unknown = m;
            while (unknown > known && agrees(place, unknown - 1))
                unknown--;
            if (unknown == known)
                return place;
            place += unknown;
            known = m - unknown;
        }
        return end;
    }
};
}

namespace jp
{
template <class Call> JP_DEVICE void find_earliest(const Call &given, grid, jp_find_earliest_args args)
{
    u64 n = counted(given.counts, args.n), m = counted(given.other_counts, args.m);
    Call call = given;
    if constexpr (Call::sought == JP_LAST_OCCURRENCE)
        reverse_from(call, n, m);
    // Each piece may check a whole pattern.
    u64 piece = cpu::most(cpu::usual_piece<item_of<decltype(call.in)>>(n), m);
    cpu::report_earliest(call, n, m, piece, [=](u64 begin, u64 end) {
        return cpu::pattern_search<Call>(call, m).first_in(begin, end);
    });
}
}
