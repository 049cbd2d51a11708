/* Plain C, shared with the host library: a reduction's settings and kernels. */
#pragma once

#include "zeroed_interface.h"

JP_SETTINGS(reduce, guarded_run, /* items that a lane takes at once, where a row is not whole */
            slot_words           /* in which a block publishes its total; 0 if that is too large */
);

JP_KERNEL_ARGS(reduce_tiles)
{
    jp_u64 n, items_per_wave;
    jp_zeroed_scratch slots; /* for a counter and for each block; 0 leaves the totals to reduce_totals */
    jp_device_address block_totals;
};

JP_KERNEL_ARGS(reduce_totals)
{
    jp_u64 count;
    jp_device_address block_totals;
    jp_u64 n; /* as reduce_tiles had it */
};
