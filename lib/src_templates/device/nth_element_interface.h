/* Plain C, shared with the host library: selection by rank. */
#pragma once

#include "sort_columns_interface.h"

enum { JP_LEVEL_BYTES = 128 }; /* of narrowing.h's level */

JP_SETTINGS(split, split_rows, split_run, /* of a lane's keys */
            indirect                      /* indices are arranged and sorted in place of the keys */
);
JP_SETTINGS(narrowing, samples, deviations);
/* Top-k writes nothing of the rest. */
JP_SETTINGS(arrange, only_top);

/* Below, `entries` is what the level before kept, or 0 at the first. */

JP_KERNEL_ARGS(choose)
{
    jp_u64 n, rank;
    jp_device_address level, entries;
    jp_u64 room; /* that the entries had */
    jp_device_address samples;
};

JP_KERNEL_ARGS(split)
{
    jp_device_address level;
    jp_u64 tile_items;
    jp_device_address entries, kept;
    jp_u64 room; /* for those kept */
};

JP_KERNEL_ARGS(arrange)
{
    jp_u64 n, limit;
    jp_device_address last_level;
    jp_zeroed_scratch tile_states;
    struct jp_places to;
    jp_device_address front_to;
};

JP_KERNEL_ARGS(deliver)
{
    jp_u64 count;
    jp_device_address last_level;
    struct jp_places from;
};

JP_KERNEL_ARGS(follow_indices)
{
    jp_u64 count, per_block;
    jp_device_address indices, keys_to;
};
