/* Plain C, shared with the host library: items that each make any number of outputs. */
#pragma once

#include "tiles_interface.h"

JP_SETTINGS(expansion, lane_items, /* in a share, which is what a wave expands at once */
            summed_shares,         /* by each wave, at most its lanes */
            least_path             /* of items and outputs, for a block that writes */
);

struct JP_BY_NAME jp_expansion {
    jp_u64 n, shares, room, largest_count;
    jp_device_address starts; /* of each share's outputs, and last their end; none is past the room */
    jp_zeroed_scratch tile_states;
};

JP_KERNEL_ARGS(sum_sizes)
{
    struct jp_expansion expansion;
};
JP_SAME_ARGS(expand_items, sum_sizes);
