/* Plain C, shared with the host library: copies and transforms. */
#pragma once

#include "kernel_interface.h"

JP_SETTINGS(copy, item_by_item);

JP_KERNEL_ARGS(copy_tiles)
{
    jp_u64 n, tile_items;
};
