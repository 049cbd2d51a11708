/* Plain C, shared with the host library: the tiles of the algorithms that make one pass. */
#pragma once

#include "zeroed_interface.h"

/* Each lane holds `rows` runs of `run` neighbouring items. */
JP_SETTINGS(tile, rows, run);
/* The same for block/column.h. Large items go `by_index`, and may then be fewer than a wave's lanes. */
JP_SETTINGS(column_tile, rows, run, by_index, wave_items);
/* The words that each tile has for what it publishes. */
JP_SETTINGS(look_back, slot_words);

/* Of the scans, whole, by key or by segments. */
JP_SETTINGS(scan, exclusive);

JP_KERNEL_ARGS(save_heads)
{
    jp_u64 tiles, tile_items;
    jp_device_address saved; /* a bool for each tile */
    jp_u64 n;
};
