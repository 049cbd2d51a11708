/* Plain C, shared with the host library: binary searches. */
#pragma once

#include "kernel_interface.h"

JP_SETTINGS(bounds, upper,
            flags, /* the answer is the upper bound, or whether the needle is there; else the lower bound */
            lane_needles, /* that step together */
            indexed       /* the items are small enough for an index */
);

/* An entry is the last of 2^shift items. Without an index there are none. */
struct JP_BY_NAME jp_search_index {
    jp_device_address items;
    jp_u64 entries, shift;
};

JP_KERNEL_ARGS(gather_index)
{
    struct jp_search_index index;
};

JP_KERNEL_ARGS(place_needles)
{
    jp_u64 n, m, per_block;
    struct jp_search_index index;
};
