/* Plain C, shared with the host library: reducing by index, with each bin's values in their order. */
#pragma once

#include "kernel_interface.h"

JP_SETTINGS(in_order, band_bits, /* a band is 2^band_bits neighbouring bins, which a wave's table holds */
            carries_values       /* the sort moved the values, and not their positions */
);

enum { JP_JOINED_CHUNKS = 32, JP_JOINS_TRIED = 4 /* by a block */ };

/* The items are in order of band, and are cut into chunks. A chunk has a table of partial totals, for the
 * band in which it starts. */
struct JP_BY_NAME jp_banded_items {
    jp_u64 n, bins, chunk_items, least_chunk_items;
    jp_u64 table_bins; /* in use */
    jp_u64 band_mask;  /* of the bits that were sorted by. If it is 0, the next three are unused. */
    jp_device_address indices, values, band_starts;
    jp_device_address partials, filled;
};

JP_KERNEL_ARGS(note_count)
{
    jp_u64 n;
    jp_device_address count; /* for the sort */
};

JP_KERNEL_ARGS(find_bands)
{
    struct jp_banded_items items;
};
JP_SAME_ARGS(fold_chunks, find_bands);
JP_SAME_ARGS(finish_bands, find_bands);

JP_KERNEL_ARGS(join_chunks)
{
    struct jp_banded_items items;
    jp_u64 stride; /* between the chunks that are left to join */
};
