// What the searches share. Blocks take their work in rising order, and stop once it lies past a known match.
#pragma once

#include "../block/least.h"
#include "kernel.h"

namespace jp
{
struct earliest_match {
    u64 position, tickets;

    JP_DEVICE void offer(u64 found)
    {
        if (thread_in_block() == 0)
            device_min(&position, found);
    }
};

// A block's place in the work. It lives in shared memory.
struct assignment {
    u64 ticket, known_match;

    // All threads call it, with a barrier since they last did. The ticket changes only if `take`. One
    // barrier.
    JP_DEVICE assignment update(earliest_match *match, bool take)
    {
        if (thread_in_block() == 0) {
            u64 known = device_load(&match->position);
            if (take)
                ticket = device_add(&match->tickets, 1);
            known_match = known;
        }
        block_barrier();
        return *this;
    }
};

// `position` is the count of places where a match could begin, unless one is already known.
template <class Call> JP_DEVICE void begin_search(const Call &, grid, earliest_match *match, u64 position)
{
    if (thread_in_block() == 0)
        *match = {position, 0};
}

template <class Call>
JP_DEVICE void report_match(const Call &call, grid, const earliest_match *match, u64 places, u64 n)
{
    u64 position = match->position;
    if (thread_in_block() == 0)
        call.out_index.write(0, position >= places ? n : Call::backwards ? places - 1 - position : position);
}
}
