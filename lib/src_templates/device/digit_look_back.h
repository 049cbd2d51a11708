// Onesweep's decoupled look-back: how many keys with a digit lie in the earlier tiles of a launch. One thread
// looks back for each digit.
#pragma once

#include "../platform/platform.h"

namespace jp
{
// A state is a count of 30 bits above a code of 2. Every launch has as many tiles and leaves all states
// complete, and the codes turn with each launch, so the states are cleared only before the first.
template <unsigned Digits> class digit_look_back
{
    static constexpr unsigned in_flight = 4;

    u32 *states;
    unsigned tile;
    u32 partial, complete;

public:
    JP_DEVICE digit_look_back(u32 *states, unsigned tile, u64 launch)
        : states(states), tile(tile), partial((2 * launch + 1) % 4), complete((2 * launch + 2) % 4)
    {
    }

    JP_DEVICE void publish(unsigned digit, u32 count) const
    {
        device_store(states + tile * Digits + digit, count << 2 | (tile ? partial : complete));
    }

    // Comes after publish, with the same count.
    JP_DEVICE u32 before_tile(unsigned digit, u32 count) const
    {
        u32 before = 0;
        for (int next = int(tile) - 1; next >= 0;) {
            u32 seen[in_flight];
            JP_UNROLL
            for (int i = 0; i < int(in_flight); i++)
                seen[i] = device_load(states + (next > i ? next - i : 0) * Digits + digit);
            bool going = true;
            JP_UNROLL
            for (u32 state : seen) {
                if (going && (state % 4 == partial || state % 4 == complete)) {
                    before += state >> 2;
                    next = state % 4 == complete ? -1 : next - 1;
                }
                going = going && state % 4 == partial;
            }
            if (!going && next >= 0)
                pause();
        }
        device_store(states + tile * Digits + digit, (before + count) << 2 | complete);
        return before;
    }
};
}
