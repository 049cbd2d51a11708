// Hoare's quickselect on one item in each lane. All lanes call these.
#pragma once

#include "scan.h"

namespace jp
{
// One of a mask's lanes, of which there is at least one. As a pivot, the middle one suits sorted items too.
JP_DEVICE unsigned middle_lane(lane_mask lanes)
{
    unsigned middle = (trailing_zeros(lanes) + highest_lane(lanes)) / 2;
    return middle + trailing_zeros(lanes >> middle);
}

// Gives an item of the `active` lanes whose rank, counted from 1, is between `least` and `most`. There must
// be `least` such lanes. It ends whatever `before` answers.
template <class T, class Before>
JP_DEVICE T quickselect_in_wave(const T &own, lane_mask active, unsigned least, unsigned most,
                                const Before &before)
{
    JP_ROLLED
    for (unsigned settled = 0;;) {
        unsigned lane = middle_lane(active);
        T pivot = from_lane(own, lane);
        active ^= lane_mask(1) << lane;
        lane_mask ahead = ballot(before(own, pivot)) & active;
        unsigned rank = settled + count_bits(ahead) + 1;
        if (rank >= least && rank <= most)
            return pivot;
        active = rank < least ? active ^ ahead : ahead;
        settled = rank < least ? rank : settled;
    }
}
}
