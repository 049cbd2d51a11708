/* Plain C, shared with the host library: histograms. */
#pragma once

#include "kernel_interface.h"

JP_SETTINGS(histogram, tally_words,
            heap_bytes, /* of shared memory, for each channel's counts and for its edges */
            ahead,      /* reads that a thread has in flight */
            is_sequence /* one row, and one channel */
);

/* The bins that one round of launches counts. */
struct JP_BY_NAME jp_bin_window {
    jp_u64 first, size;
    jp_device_address scratch; /* `size` totals for each channel */
};

JP_KERNEL_ARGS(clear_totals)
{
    struct jp_bin_window window;
    jp_u64 per_block;
};
JP_SAME_ARGS(write_totals, clear_totals);

/* A jp_image that has been checked. Rows with no gap between them have become one. */
struct JP_BY_NAME jp_pixels {
    jp_u64 width, height, channels, row_stride;
};

JP_KERNEL_ARGS(count_few)
{
    struct jp_bin_window window;
    jp_u64 per_block;
    struct jp_pixels image;
    jp_u64 unit; /* per_block is a multiple of it */
};
JP_SAME_ARGS(count_many, count_few);
