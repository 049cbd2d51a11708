/* Plain C, shared with the host library: binary searches. */
#pragma once

#include "kernel_interface.h"

JP_SETTINGS(bounds, upper,
            flags, /* the answer is the upper bound, or whether the needle is there; else the lower bound */
            lane_needles, /* that step together */
            least_entries /* for an index to be worth gathering; 0 if the items are too large for one */
);

enum {
    JP_MOST_INDEX_BYTES = 8 << 20,
    JP_NEEDLES_FOR_AN_ENTRY = 8, /* which pay for gathering it */
    JP_LEAST_INDEX_SHIFT = 4
};

/* An entry is the last of 2^shift items. Without an index there are none. */
struct JP_BY_NAME jp_search_index {
    jp_device_address items;
    jp_u64 entries, shift;
};

/* The most entries for n items of `size` bytes and m needles. It never falls as those grow. */
JP_FOR_BOTH jp_u64 jp_index_room(jp_u64 n, jp_u64 m, jp_u64 size, jp_u64 least_entries)
{
    jp_u64 paid = m / JP_NEEDLES_FOR_AN_ENTRY, fitting = JP_MOST_INDEX_BYTES / size;
    jp_u64 room = paid < fitting ? paid : fitting, useful = n >> JP_LEAST_INDEX_SHIFT;
    return least_entries == 0 || room < least_entries ? 0 : room < useful ? room : useful;
}

JP_FOR_BOTH struct jp_search_index jp_fit_index(jp_device_address items, jp_u64 n, jp_u64 room)
{
    unsigned shift = JP_LEAST_INDEX_SHIFT;
    while (n >> shift > room)
        shift++;
    struct jp_search_index index = {.items = items, .entries = n >> shift, .shift = shift};
    return index;
}

JP_KERNEL_ARGS(gather_index)
{
    struct jp_search_index index;
    jp_u64 n, m;
};

JP_KERNEL_ARGS(place_needles)
{
    jp_u64 n, m, per_block;
    struct jp_search_index index;
};
