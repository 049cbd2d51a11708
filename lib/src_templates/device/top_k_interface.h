/* Plain C, shared with the host library: top-k, whole and by segments. */
#pragma once

#include "zeroed_interface.h"

/* An entry stands for an item, with a copy of its key if it `holds_keys`. Selection by rank has them too. */
JP_SETTINGS(entries, holds_keys, entry_bytes, select_items);
/* A local entry's offset is within its segment. A thread has `list_items` of them, and `block_keys` keys. */
JP_SETTINGS(top_k, local_entry_bytes, local_entry_align, list_items, block_keys);
/* The entries of a wave's shortlist, and a thread's keys, in top_k_of_rows.h. */
JP_SETTINGS(rows, wave_list, row_keys);

enum {
    JP_LONGEST_FOR_TOP_K = 0x7fffffff, /* segment, whose offsets take 32 bits */
    JP_LEAST_PIECE_ITEMS = 1 << 11,
    JP_LEAST_LISTED_ITEMS = 4 * JP_LEAST_PIECE_ITEMS, /* since most listed pieces go unused */
    JP_MOST_EVEN_ITEMS = 1 << 22, /* beyond which equal shares could leave a long segment too few blocks */
    JP_MOST_SAMPLING_PIECES = 256 /* each of which takes the whole sample itself */
};

/* A segment that several blocks share. Each has a copy in the list of pieces, from `first` on. */
struct jp_cut {
    unsigned long segment, place; /* of its entries in the pool */
    unsigned first, pieces;       /* no pieces in an unused slot */
    unsigned long passed;         /* counted in the first copy */
};

/* Every segment has `blocks_each` blocks and `pool_each` entries, and is cut if it has `shortest` keys or
 * more. Or `list` is given, and has the cut segments' pieces. */
struct JP_BY_NAME jp_cutting {
    jp_u64 n, k, shortest, blocks_each, pool_each;
    /* Of a list's pieces and the pool's entries; else of what passes in each segment. */
    jp_zeroed_scratch counters;
    jp_device_address list, pool;
};

JP_KERNEL_ARGS(sample_widely)
{
    struct jp_cutting cutting;
};

JP_KERNEL_ARGS(filter_pieces)
{
    struct jp_cutting cutting;
    jp_u64 wide; /* sample_widely has run */
};

JP_KERNEL_ARGS(top_k_by_blocks)
{
    struct jp_cutting cutting;
    jp_u64 count, skipped, piece_items;
};

/* Below, `count` is that of the segments. */

JP_KERNEL_ARGS(sort_short_segments)
{
    jp_u64 n, k, count, per_block;
};

JP_KERNEL_ARGS(rows_by_waves)
{
    jp_u64 n, k, count, longest;
    jp_u64 per_wave; /* segments; rows_by_blocks takes one to a block */
};
JP_SAME_ARGS(rows_by_blocks, rows_by_waves);

JP_KERNEL_ARGS(select_by_rank)
{
    jp_u64 n, k, count, shortest;
    jp_device_address scratch;
    jp_u64 room;
};
