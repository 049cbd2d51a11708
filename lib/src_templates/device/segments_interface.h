/* Plain C, shared with the host library: segmented reductions and scans. */
#pragma once

#include "tiles_interface.h"

JP_SETTINGS(segments, scans,      /* else it reduces */
            piece_rows, piece_run /* of what a lane takes from a short segment */
);

/* The layout of long_segments.h's list. */
enum { JP_LIST_HEADER_WORDS = 64, JP_LIST_ENTRY_WORDS = 2 };

/* Of a word that counts entries. They also hold one failed attempt for each thread that runs. */
enum { JP_LIST_ENTRY_BITS = 24 };

/* A block takes no more than this fraction of a long input by itself. */
enum { JP_BUDGETS_IN_INPUT = 768 };

JP_KERNEL_ARGS(combine_segments)
{
    jp_u64 n, count;
    jp_u64 per_wave, group_bits; /* a wave's segments, which come in groups of 2^group_bits neighbours */
    jp_u64 owners;               /* blocks that share out the segments; any others are helpers */
    jp_u64 longest_for_wave, longest_for_block;
    jp_zeroed_scratch list; /* of the segments that are longer still, or 0 */
    jp_u64 capacity, most_further_chunks;
    jp_u64 never_listed; /* what longest_for_block falls to, if the count is small */
};
