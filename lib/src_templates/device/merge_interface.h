/* Plain C, shared with the host library: merges, in place too. */
#pragma once

#include "../thread/pages_interface.h"
#include "merge_sort_interface.h"

JP_SETTINGS(merge, carrying, sort_items, /* that a thread holds */
            short_items                  /* the same in merge_short_inputs, or 0 if that is not used */
);

/* The runs are the items [0, na) and [na, n). */
struct JP_BY_NAME jp_merge_shape {
    jp_u64 na, n, tile_items;
};

JP_KERNEL_ARGS(partition_inputs)
{
    struct jp_merge_shape shape;
    jp_zeroed_scratch starts;
    jp_u64 tiles, by_waves;
};

JP_KERNEL_ARGS(merge_inputs)
{
    struct jp_merge_shape shape;
    jp_device_address starts;
};
JP_SAME_ARGS(merge_short_inputs, merge_inputs);

JP_KERNEL_ARGS(plan_pages)
{
    struct jp_merge_shape shape;
    jp_device_address starts, plan;
    jp_u64 page_tiles, pages, spare_pages;
    jp_u64 round_pages; /* that each launch of merge_pages takes */
};

JP_KERNEL_ARGS(merge_pages)
{
    struct jp_merge_shape shape;
    jp_device_address starts, plan;
    jp_u64 page_tiles;
    jp_device_address spare;
    jp_u64 first_page;
};

JP_KERNEL_ARGS(move_pages)
{
    jp_u64 n;
    jp_device_address plan;
    jp_u64 page_items;
    jp_device_address spare;
    jp_u64 slice_items;
};
