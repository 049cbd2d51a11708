// Leaves out a large radix sort's passes for digits that are the same in every key.
#pragma once

#include "onesweep.h"

namespace jp
{
// One block. Each of the host's passes has its own buffers, so they are left out in pairs, and never the
// first or the last.
template <class Call> JP_DEVICE void plan_passes(const Call &, grid, jp_plan_passes_args args)
{
    if (thread_in_block() > 0 || (args.condition && !*global<u32>(args.condition)))
        return;
    jp_radix_plan *plan = args.plan;
    u32 places = 0;
    JP_ROLLED
    for (unsigned place = 0; place < args.counted_places; place++)
        places += plan->is_constant[place] ? 0 : 1 << place;
    while (count_bits(places) < 2 || (args.passes - count_bits(places)) % 2)
        places |= places + 1;
    JP_ROLLED
    for (unsigned turn = 0; places; turn++, places &= places - 1)
        plan->passes[count_bits(places) == 1 ? args.passes - 1 : turn] = {true, u8(turn),
                                                                          u8(trailing_zeros(places))};
}
}
