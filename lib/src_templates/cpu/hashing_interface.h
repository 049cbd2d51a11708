/* Plain C, shared with the host library: the CPU's grouping and joins. */
#pragma once

#include "expansion_interface.h"

/* The most that a table of n keys grows to. */
#define JP_MOST_KEY_SLOTS(n) ((n) < 1 << 18 ? 4 * (n) + 1 : (n) + (n) / 2 + (5 << 17))

struct JP_BY_NAME jp_numbered_keys {
    jp_u64 n;
    jp_device_address slots;
    jp_device_address firsts; /* 4 bytes for each key */
};

JP_KERNEL_ARGS(group_keys)
{
    struct jp_numbered_keys keys;
};

JP_KERNEL_ARGS(join_keys)
{
    struct jp_numbered_keys keys;
    struct jp_piece_expansion expansion;
    jp_device_address groups, ranks, members; /* 4 bytes for each item of b */
    jp_device_address starts;                 /* the same, and 4 more */
};
