/* Plain C, shared with the host library: unions, intersections and differences of sorted inputs. */
#pragma once

#include "tiles_interface.h"

JP_SETTINGS(set_operation, thread_items, stages_keys /* in shared memory */
);

enum { JP_KEEPS_A_ALONE = 1, JP_KEEPS_B_ALONE = 2, JP_KEEPS_PAIRS = 4 };

/* The longest that a result can be. */
JP_FOR_BOTH jp_u64 jp_most_kept(jp_u64 keeps, jp_u64 na, jp_u64 nb)
{
    return keeps & JP_KEEPS_B_ALONE ? na + nb : keeps & JP_KEEPS_A_ALONE || na < nb ? na : nb;
}

/* The inputs are the items [0, na) and [na, n). */
JP_KERNEL_ARGS(cut_sets)
{
    jp_u64 na, n, tiles;
    jp_u64 tile_items;      /* one fewer than a block holds, since a cut parts no pair */
    jp_device_address cuts; /* two words for each tile */
    jp_u64 keeps, most_kept;
    jp_zeroed_scratch tile_states;
};
JP_SAME_ARGS(combine_sets, cut_sets);
