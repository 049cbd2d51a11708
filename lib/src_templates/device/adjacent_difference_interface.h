/* Plain C, shared with the host library: differences of neighbours. */
#pragma once

#include "kernel_interface.h"

JP_SETTINGS(difference, right);

JP_KERNEL_ARGS(save_edges)
{
    jp_u64 count;
    jp_device_address edges;
    jp_u64 n;
};

JP_KERNEL_ARGS(difference_tiles)
{
    jp_u64 n, in_place;
    jp_device_address edges;
};
