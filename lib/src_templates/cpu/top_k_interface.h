/* Plain C, shared with the host library: the CPU's top-k and selection by rank. */
#pragma once

#include "../device/kernel_interface.h"

/* Keys that are `by_number` have 8 bytes at most, and a built-in order. */
JP_SETTINGS(scores, holds_keys, by_number, descending, entry_bytes);
/* Top-k writes nothing of the rest. */
JP_SETTINGS(partition, only_top);

enum {
    /* A shortlist for k has room for JP_LIST_RATIO * k + JP_LIST_SLACK entries. */
    JP_LIST_RATIO = 3,
    JP_LIST_SLACK = 96,
    /* A piece of a long segment has this many times k items, or more. */
    JP_PIECE_RATIO = 128,
    JP_MOST_PIECES = 128
};

JP_KERNEL_ARGS(top_of_segments)
{
    jp_u64 n, k, segments;
    jp_device_address lists;
    jp_u64 list_count, list_room;
    jp_device_address pool; /* k entries for each piece */
};

JP_KERNEL_ARGS(partition_at_rank)
{
    jp_u64 n, rank;
    jp_device_address entries;
    jp_u64 room;
    jp_device_address staged;      /* for the keys, in place or in place of a discard; else 0 */
    jp_device_address front_count; /* unless it is 0, gets rank + 1, cut to the count */
};
