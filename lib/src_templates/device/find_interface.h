/* Plain C, shared with the host library: the searches that give one index. */
#pragma once

#include "kernel_interface.h"

enum jp_sought {
    JP_PASSING_ITEM,
    JP_ADJACENT_PAIR,
    JP_ANY_KEY,
    JP_FIRST_OCCURRENCE,
    JP_LAST_OCCURRENCE, /* the first, in views that are reversed */
    JP_REPEATED_VALUE
};

JP_SETTINGS(search, sought);

enum {
    JP_MOST_SEARCH_BLOCKS = 1024,
    JP_BATCH_KEYS = 256,
    JP_MOST_CHECKS_OF_AN_ITEM = 16 /* by the tickets before its own */
};

/* Counts where a match could begin. Without keys or a pattern, m is 1. */
JP_FOR_BOTH jp_u64 jp_search_places(unsigned sought, jp_u64 n, jp_u64 m)
{
    if (m == 0)
        return sought == JP_ANY_KEY || sought == JP_LAST_OCCURRENCE ? 0 : n + 1;
    jp_u64 length = sought == JP_ADJACENT_PAIR ? 2 : sought == JP_ANY_KEY ? 1 : m;
    return length > n ? 0 : n - length + 1;
}

/* Each ticket may check a whole pattern, so it gets as many places, if that leaves enough tickets. */
JP_FOR_BOTH jp_u64 jp_ticket_tiles(unsigned sought, jp_u64 places, jp_u64 m, jp_u64 tile_items)
{
    jp_u64 share = places / JP_MOST_SEARCH_BLOCKS, least = m / JP_MOST_CHECKS_OF_AN_ITEM;
    jp_u64 worth = m < share ? m : least > share ? least : share;
    return sought == JP_REPEATED_VALUE || worth == 0 ? 1 : (worth - 1) / tile_items + 1;
}

/* What `match` is the address of, below. */
struct jp_earliest_match {
    jp_u64 position, tickets;
};

/* In a counted call, n and m are capacities, and each kernel works out the other numbers again. */

JP_KERNEL_ARGS(begin_search)
{
    jp_device_address match;
    jp_u64 position; /* `places`, unless a match is already known */
    jp_u64 n, m;
};

JP_KERNEL_ARGS(find_in_tiles)
{
    jp_device_address match;
    jp_u64 places, m, batches, n;
};

JP_KERNEL_ARGS(search_tiles)
{
    jp_device_address match;
    jp_u64 places, m, ticket_tiles, n;
};

JP_KERNEL_ARGS(report_match)
{
    jp_device_address match;
    jp_u64 places, n, m;
};
