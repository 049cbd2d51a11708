/* Plain C, shared with the host library: what a sort or a merge moves, and where it lies. */
#pragma once

#include "zeroed_interface.h"

/* What moves while the order is found. */
enum jp_carrying { JP_CARRY_ITEMS, JP_CARRY_KEYS_AND_INDICES, JP_CARRY_INDICES };

JP_SETTINGS(columns, carrying, gather_items);
/* Of device/extracted_keys.h: the items' radix order, and how many a block gathers. */
JP_SETTINGS(extraction, item_descending, item_by_bits, item_fields, item_radix_bytes, items_gathered);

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
    jp_u64 index_shift; /* as below */
    jp_device_address low_bits;
};

JP_KERNEL_ARGS(put_back)
{
    jp_u64 first, end;
    jp_device_address filled;
    struct jp_places from;
};

JP_KERNEL_ARGS(extract_keys)
{
    jp_u64 n, per_block;
    unsigned first_bit, bits;
    jp_u64 index_shift; /* the bits that the order lacks, which complete_indices leaves in `low_bits` */
    jp_device_address keys, order, low_bits;
};
JP_SAME_ARGS(complete_indices, extract_keys);
