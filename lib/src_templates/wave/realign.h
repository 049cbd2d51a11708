// Wide stores to an array that starts between two vectors. Narrow ones would each fill a sector in part.
#pragma once

#include "../thread/views.h"
#include "shuffle.h"

namespace jp
{
template <class View, unsigned Run>
constexpr bool can_realign = realigns_stores &&is_array<View> && sizeof(item_of<View>) * Run == vector_bytes;

// The vector that starts `skip` bytes into `low` and goes on in `high`. `skip` is a multiple of Unit.
template <unsigned Unit> JP_DEVICE chunk<16> straddling(chunk<16> low, chunk<16> high, unsigned skip)
{
    u32 words[8];
    JP_UNROLL
    for (unsigned i = 0; i < 8; i++)
        words[i] = i < 4 ? low.words[i] : high.words[i - 4];
    JP_UNROLL
    for (unsigned i = 0; i < 6; i++)
        words[i] = skip & 8 ? words[i + 2] : words[i];
    JP_UNROLL
    for (unsigned i = 0; i < 5 && Unit < 8; i++)
        words[i] = skip & 4 ? words[i + 1] : words[i];
    JP_UNROLL
    for (unsigned i = 0; i < 4; i++)
        low.words[i] = Unit < 4 ? u32((u64(words[i + 1]) << 32 | words[i]) >> skip % 4 * 8) : words[i];
    return low;
}

// All lanes call it, with full rows as in rows.h. Each store takes the end of a run and the start of the
// next.
template <class T, unsigned Rows, unsigned Run>
JP_DEVICE void store_realigned(T *to, const T (&items)[Rows][Run])
{
    unsigned lane = lane_id(), skip = -u64(to) % 16;
    bool is_first = lane == 0, is_last = lane == wave_size - 1;
    chunk<16> *vectors = (chunk<16> *)((char *)to + skip) + lane;
    JP_UNROLL
    for (unsigned row = 0; row < Rows; row++) {
        chunk<16> own = bits_as<chunk<16>>(items[row]), next = bits_as<chunk<16>>(items[(row + 1) % Rows]);
        JP_UNROLL
        for (unsigned i = 0; i < 4; i++)
            next.words[i] =
                word_from_any_lane(is_first ? next.words[i] : own.words[i], (lane + 1) % wave_size);
        if (row + 1 < Rows || !is_last)
            vectors[row * wave_size] = straddling<alignof(T)>(own, next, skip);
    }
    JP_UNROLL
    for (unsigned i = 0; i < Run; i++) {
        if (is_first)
            to[i] = items[0][i];
        if (is_last)
            to[(Rows * wave_size - 1) * Run + i] = items[Rows - 1][i];
    }
}
}
