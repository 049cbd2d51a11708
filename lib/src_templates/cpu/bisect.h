// Selection among unsigned numbers that fit the cache. Each round halves the range of values, in one pass
// that vectorizes, and no number moves.
#pragma once

#include "parallel.h"

namespace jp::cpu
{
// The least so many numbers are those below `value`, and the first `ties` of those that equal it.
template <class Word> struct threshold {
    Word value;
    u64 ties;
};

// `wanted` is from 1 to `count`, which is below 2^32.
template <class Word> JP_OUT_OF_LINE threshold<Word> bisect(const Word *words, u64 count, u64 wanted)
{
    Word low = words[0], high = low;
    for (u64 i = 0; i < count; i++) {
        low = words[i] < low ? words[i] : low;
        high = words[i] > high ? words[i] : high;
    }
    u64 below = 0;
    while (low < high) {
        // Differences wrap around, so the least in each direction is that of the nearest number on that side.
        Word middle = low + (high - low) / 2, passing = 0, down = ~Word(0), up = ~Word(0);
        for (u64 i = 0; i < count; i++) {
            Word under = middle - words[i], over = ~under;
            passing += words[i] <= middle;
            down = under < down ? under : down;
            up = over < up ? over : up;
        }
        if (passing == wanted)
            return {Word(middle - down), wanted};
        if (passing > wanted) {
            high = middle - down;
        } else {
            low = middle + 1 + up;
            below = passing;
        }
    }
    return {low, wanted - below};
}
}
