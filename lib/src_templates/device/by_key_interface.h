/* Plain C, shared with the host library: scans and reductions over runs. */
#pragma once

#include "tiles_interface.h"

JP_KERNEL_ARGS(scan_by_key)
{
    jp_u64 n;
    jp_zeroed_scratch tile_states;
    jp_device_address saved_heads; /* 0 unless it works in place */
};

JP_KERNEL_ARGS(reduce_by_key)
{
    jp_u64 n;
    jp_zeroed_scratch tile_states;
};
