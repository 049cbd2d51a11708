/* Plain C, shared with the host library: scans of a whole input. */
#pragma once

#include "tiles_interface.h"

JP_KERNEL_ARGS(scan_tiles)
{
    jp_u64 n;
    jp_zeroed_scratch tile_states;
};
