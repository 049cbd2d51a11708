// Sharing out a count that is on the device among the workers that were launched for its capacity.
#pragma once

#include "../platform/platform.h"

namespace jp
{
// The items for each: at least `least`, and a multiple of `unit`.
JP_DEVICE u64 thinner_share(u64 count, u64 workers, u64 least, u64 unit)
{
    u64 share = (count + workers - 1) / workers;
    return ((share > least ? share : least) + unit - 1) / unit * unit;
}
}
