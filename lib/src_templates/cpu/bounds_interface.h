/* Plain C, shared with the host library: the CPU's binary searches. */
#pragma once

#include "../device/bounds_interface.h"

JP_KERNEL_ARGS(place_in_groups)
{
    jp_u64 n, m;
    jp_device_address index_items; /* as many as jp_index_room gives */
};
