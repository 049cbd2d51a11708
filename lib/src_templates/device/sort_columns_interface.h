/* Plain C, shared with the host library: what a sort or a merge moves, and where it lies. */
#pragma once

#include "zeroed_interface.h"

/* What moves while the order is found. */
enum jp_carrying { JP_CARRY_ITEMS, JP_CARRY_KEYS_AND_INDICES, JP_CARRY_INDICES };

JP_SETTINGS(columns, carrying, gather_items);

/* 0 stands for the view. */
struct jp_places {
    jp_device_address keys, values;
};

/* Stages write to `spare` and `second` in turn, but the last to `to` and the one before to `spare`. */
struct JP_BY_NAME jp_route {
    struct jp_places from, spare, second, to;
};

JP_KERNEL_ARGS(gather)
{
    jp_u64 first, end;
    jp_device_address order;
    jp_device_address filled; /* learns which places got an item, unless it is 0 */
    struct jp_places to;
};

JP_KERNEL_ARGS(put_back)
{
    jp_u64 first, end;
    jp_device_address filled;
    struct jp_places from;
};
