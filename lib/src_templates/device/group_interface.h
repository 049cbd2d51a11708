/* Plain C, shared with the host library: numbering distinct keys. */
#pragma once

#include "key_table_interface.h"

JP_SETTINGS(group, lane_words /* of marks, in count_groups */
);

JP_KERNEL_ARGS(count_groups)
{
    jp_u64 words;
    jp_device_address marks;
    jp_zeroed_scratch tile_states;
};

JP_KERNEL_ARGS(label_items)
{
    struct jp_key_table table;
    jp_u64 n;
};
