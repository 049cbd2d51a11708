// What the searches share: a loop that vectorizes and still stops early, and threads that do so too.
#pragma once

#include "../thread/compare_at.h"
#include "find_interface.h"
#include "parallel.h"

// For a short loop that vectorizes. Clang unrolls those by itself.
#ifdef __clang__
#define JP_UNROLL_SOME
#else
#define JP_UNROLL_SOME _Pragma("GCC unroll 4")
#endif

namespace jp::cpu
{
// The result of a test on T. In a vector, it takes the same lane as the item.
template <class T> using flag_for = unsigned_of<8 % sizeof(T) == 0 ? sizeof(T) : 4>;

// So many items are tested between two looks at the results. Only small ones vectorize.
template <class T> constexpr unsigned block_of = sizeof(T) <= 2 ? 256 : sizeof(T) <= 16 ? 128 : 1;

// The first of [begin, end) that passes, or `end`. any_in_block(first) tells whether one of Block does.
template <unsigned Block, class Passes, class AnyInBlock>
JP_DEVICE u64 first_by_blocks(u64 begin, u64 end, Passes passes, AnyInBlock any_in_block)
{
    for (u64 at = begin; at < end;) {
        u64 stop = end;
        if constexpr (Block > 1) {
            if (end - begin >= Block) {
                while (!any_in_block(least(at, end - Block))) // the last overlaps the one before
                    if ((at += Block) >= end)
                        return end;
                stop = least(at + Block, end);
            }
        }
        for (; at < stop; at++)
            if (passes(at))
                return at;
    }
    return end;
}

// The same for a test on items like T.
template <class T, class Passes> JP_DEVICE u64 first_passing(u64 begin, u64 end, Passes passes)
{
    return first_by_blocks<block_of<T>>(begin, end, passes, [&](u64 first) {
        flag_for<T> any = 0;
        JP_UNROLL_SOME
        for (u64 i = 0; i < block_of<T>; i++)
            any |= -flag_for<T>(passes(first + i));
        return any != 0;
    });
}

// Small enough to share a short call of a costly operator.
template <class T> JP_DEVICE u64 usual_piece(u64 places)
{
    u64 fewest = most(4096 / sizeof(T), 1);
    return least(most(places / 16 / fewest, 1), 32) * fewest;
}

// Writes the answer. first_in(begin, end) gives the first match among those places, or `end`. Pieces past a
// known match are skipped. They are handed out in growing rounds, so that few are left to skip.
template <class Call, class FirstIn>
JP_DEVICE void report_earliest(const Call &call, u64 n, u64 m, u64 piece, FirstIn first_in)
{
    constexpr u64 most_pieces = 4096;
    u64 places = jp_search_places(Call::sought, n, m);
    struct alignas(64) {
        u64 place;
    } earliest = {m ? places : 0}; // an empty pattern matches at once
    for (u64 first = 0, pieces = 32; first < earliest.place; pieces = least(16 * pieces, most_pieces)) {
        auto search_piece = [=, known = &earliest.place](u64 index) {
            u64 begin = first + index * piece, end = least(begin + piece, places);
            if (begin < device_load(known))
                if (u64 found = first_in(begin, end); found < end)
                    device_min(known, found);
        };
        pieces = least(pieces, divide_up(places - first, piece));
        parallel_for(pieces, search_piece, first == 0);
        first += pieces * piece;
    }
    u64 place = earliest.place;
    call.out_index.write(0, place >= places                      ? n
                            : Call::sought == JP_LAST_OCCURRENCE ? places - 1 - place
                                                                 : place);
}
}
