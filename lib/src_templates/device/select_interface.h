/* Plain C, shared with the host library: select, partition and unique. */
#pragma once

#include "tiles_interface.h"

/* `out_rest` is then `out` reversed, from its capacity. */
JP_SETTINGS(select, rest_reversed);

JP_KERNEL_ARGS(select_tiles)
{
    jp_u64 n, tiles;
    jp_zeroed_scratch tile_states;
    jp_device_address saved_heads, key_spill, value_spill; /* for work in place, or else 0 */
    jp_u64 first_tile;                                     /* of this launch */
};
