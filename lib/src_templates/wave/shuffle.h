// Moving items between lanes. All lanes call these, or those `among` a mask.
#pragma once

#include "../thread/words.h"

namespace jp
{
template <class T, class Move> JP_DEVICE T shuffle(const T &item, Move move)
{
    if constexpr (sizeof(T) == sizeof(u32)) {
        return __builtin_bit_cast(T, move(__builtin_bit_cast(u32, item))); // the same, and quicker to compile
    } else {
        words_of<T> moved(item);
        moved.each([&](unsigned, u32 &word) { word = move(word); });
        return moved.item();
    }
}

// What a scan adds at this distance, in the lanes for which scan_step_takes holds.
template <class T> JP_DEVICE T from_scan_step(const T &item, unsigned distance, lane_mask among)
{
    return shuffle(item, [=](u32 word) { return scan_step_word(word, distance, among); });
}

// `lane` is the same in all lanes.
template <class T> JP_DEVICE T from_lane(const T &item, unsigned lane)
{
    return shuffle(item, [=](u32 word) { return word_from_lane(word, lane); });
}

// wave_id(), in a form from which NVIDIA's compiler can tell that a branch does not diverge.
JP_DEVICE unsigned whole_wave_id()
{
    return from_lane(wave_id(), 0);
}

// Each lane names its own.
template <class T> JP_DEVICE T from_any_lane(const T &item, unsigned lane, lane_mask among = all_lanes)
{
    return shuffle(item, [=](u32 word) { return word_from_any_lane(word, lane, among); });
}

// The lanes whose labels agree with this lane's `wanted` in their low bits.
JP_DEVICE lane_mask lanes_with(unsigned label, unsigned wanted, unsigned bits, lane_mask among = all_lanes)
{
    lane_mask agreeing = among;
    for (unsigned bit = 0; bit < bits; bit++) {
        lane_mask set = ballot(label >> bit & 1, among);
        agreeing &= wanted >> bit & 1 ? set : ~set;
    }
    return agreeing;
}

// The last lane gets junk.
template <class T> JP_DEVICE T from_next_lane(const T &item)
{
    return shuffle(item, [](u32 word) { return word_from_next_lane(word); });
}

// Lane 0 gets junk.
template <class T> JP_DEVICE T from_previous_lane(const T &item)
{
    return shuffle(item, [](u32 word) { return word_from_previous_lane(word); });
}
}
