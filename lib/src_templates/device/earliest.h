// What the searches share. Blocks take their work in rising order, and stop once it lies past a known match.
#pragma once

#include "../block/least.h"
#include "../thread/two_sizes.h"
#include "find_interface.h"
#include "kernel.h"

namespace jp
{
struct earliest_match : jp_earliest_match {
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

// Also cuts args.n and args.m to their counts.
template <class Call, class Args> JP_DEVICE u64 counted_places(const Call &call, Args &args)
{
    args.n = counted(call.counts, args.n);
    args.m = counted(call.other_counts, args.m);
    return jp_search_places(Call::sought, args.n, args.m);
}

template <class Call> JP_DEVICE void begin_search(const Call &call, grid, jp_begin_search_args args)
{
    if constexpr (has_either_count<Call>) {
        u64 places = counted_places(call, args);
        args.position = args.m ? places : 0;
    }
    earliest_match *match = args.match;
    if (thread_in_block() == 0)
        *match = {{args.position, 0}};
}

template <class Call> JP_DEVICE void report_match(const Call &call, grid, jp_report_match_args args)
{
    if constexpr (has_either_count<Call>)
        args.places = counted_places(call, args);
    const earliest_match *match = args.match;
    u64 position = match->position;
    if (thread_in_block() == 0)
        call.out_index.write(0, position >= args.places              ? args.n
                                : Call::sought == JP_LAST_OCCURRENCE ? args.places - 1 - position
                                                                     : position);
}
}
