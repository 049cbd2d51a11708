/* Plain C, shared with the host library: copies of many ranges. */
#pragma once

#include "zeroed_interface.h"

JP_SETTINGS(batch_copy, slice_bytes, depth, /* chunks that a lane has in flight */
            least_bulk                      /* pieces of one range that are worth a wave's whole attention */
);
/* Of a copy with no operator. */
JP_SETTINGS(plain_copy, item_size);

/* The ranges from `first` to `end`, and the list of their groups that have more than one slice. */
struct JP_BY_NAME jp_batch {
    jp_u64 first, end;
    jp_zeroed_scratch list_head;
    jp_device_address list;
};

JP_KERNEL_ARGS(fill_first_slices)
{
    struct jp_batch batch;
    jp_u64 groups_per_wave;
};

JP_KERNEL_ARGS(fill_listed_slices)
{
    struct jp_batch batch;
};
