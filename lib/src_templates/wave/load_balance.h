// Keeping a wave's lanes busy when their jobs differ in size, as moderngpu's load-balancing search does.
#pragma once

#include "scan.h"

namespace jp
{
template <class Job> struct work_item {
    Job job;
    u32 index;           // among its job's pieces
    unsigned first_lane; // that has a piece of this job in this round
    bool real, last;     // the final round may have too few pieces
};

// All lanes call it, each with a job. Together they have under 2^31 pieces. The pieces go to the lanes in
// order, a round at a time, and in each round all lanes call f(work_item).
template <unsigned Threads, class Job, class F> JP_DEVICE void load_balance(const Job &job, u32 pieces, F f)
{
    struct offer {
        Job job;
        u32 start, end;
    };
    struct storage {
        offer offers[Threads];
        u32 offered[Threads];
    };
    offer *offers = shared<storage>().offers + wave_id() * wave_size;
    u32 *offered = shared<storage>().offered + wave_id() * wave_size;

    u32 end = wave_inclusive_sum(pieces), start = end - pieces, total = from_lane(end, wave_size - 1);
    JP_ROLLED
    for (u32 round = 0; round < total; round += wave_size) {
        offered[lane_id()] = false;
        wave_barrier();
        if (pieces && start < round + wave_size && end > round) {
            unsigned lane = start > round ? start - round : 0;
            offers[lane] = {job, start, end};
            offered[lane] = true;
        }
        wave_barrier();
        unsigned first_lane = highest_lane(through_own_lane(ballot(offered[lane_id()])));
        offer taken = offers[first_lane];
        u32 piece = round + lane_id();
        f(work_item<Job>{taken.job, piece - taken.start, first_lane, piece < total, piece + 1 == taken.end});
    }
}
}
