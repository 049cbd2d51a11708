/* Plain C, shared with the host library: the searches that give one index. */
#pragma once

#include "kernel_interface.h"

JP_SETTINGS(find, adjacent, backwards, batch_keys);
JP_SETTINGS(search, repeats, backwards);

/* What `match` is the address of, below. */
struct jp_earliest_match {
    jp_u64 position, tickets;
};

/* `places` counts where a match could begin. */

JP_KERNEL_ARGS(begin_search)
{
    jp_device_address match;
    jp_u64 position; /* `places`, unless a match is already known */
};

JP_KERNEL_ARGS(find_in_tiles)
{
    jp_device_address match;
    jp_u64 places, m, batches;
};

JP_KERNEL_ARGS(search_tiles)
{
    jp_device_address match;
    jp_u64 places, m, ticket_tiles;
};

JP_KERNEL_ARGS(report_match)
{
    jp_device_address match;
    jp_u64 places, n;
};
