/* Plain C, shared with the host library: the merge sort, whole and by segments. */
#pragma once

#include "../thread/sort_interface.h"
#include "sort_columns_interface.h"

enum {
    JP_SORT_WAYS = 4,         /* runs that a pass merges into one */
    JP_MOST_CUTTING_WAVES = 4 /* in a block; they wait for memory, so many small blocks are the quicker */
};

/* Of merge_tiles.h's tile_start. */
#define JP_TILE_START_BYTES(ways) (((ways) + 1) * sizeof(jp_u64))

JP_SETTINGS(merge_sort, sort_items, sort_tile, /* the most that a thread holds, and a block */
            sorts_integers                     /* alone, and in a built-in order */
);
/* Of device/sort.h. Keys `by_numbers` are ordered as small unsigned numbers are. */
JP_SETTINGS(sort, segmented, by_numbers);

/* The tile with this index in a segment. */
struct jp_segment_tile {
    jp_u64 begin, length, index;
};

/* Starts as zeros. */
struct jp_list_totals {
    jp_u64 tiles; /* past the list's room, if segments overlap */
    unsigned needs_pass[30];
};

/* The long segments' tiles, which their starts follow. A whole input has only `room`, its number of tiles. */
struct JP_BY_NAME jp_tile_list {
    jp_u64 room;
    jp_device_address tiles, totals;
};

JP_KERNEL_ARGS(sort_tiles)
{
    jp_u64 n, thread_items, tile_items;
    jp_device_address starts;
    struct jp_places from, to;
    struct jp_places spare, second, last; /* from which a counted call picks its `to` */
};

JP_KERNEL_ARGS(partition_runs)
{
    jp_u64 n;
    struct jp_tile_list list;
    jp_u64 tile_items, by_waves;
    jp_device_address starts;
    jp_u64 pass;
    jp_device_address spare_keys, second_keys;
};

JP_KERNEL_ARGS(merge_runs)
{
    jp_u64 n;
    struct jp_tile_list list;
    jp_u64 thread_items, tile_items;
    jp_device_address starts; /* 0 has each block find its own, which only segments of numbers can */
    jp_u64 pass;
    struct jp_places spare, second, to;
};

JP_KERNEL_ARGS(sort_segments)
{
    jp_u64 n, segments;            /* with no segments, it sorts the listed tiles */
    unsigned per_group, per_block; /* segments; a block's groups lie far apart */
    unsigned thread_items;
    unsigned finding_blocks; /* the last ones, which find a long segment's tile each, with no list */
    jp_u64 room;
    jp_device_address tiles;
    jp_zeroed_scratch totals;
    struct jp_route route;
};

JP_KERNEL_ARGS(merge_by_ranks)
{
    struct jp_tile_list list;
    struct jp_places from, to;
};
