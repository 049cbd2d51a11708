/* Plain C, shared with the host library: reducing integers by index, where their order cannot show. */
#pragma once

#include "kernel_interface.h"

/* A bin's total is a word of 4 bytes, or of 8. A block has this many in shared memory, a power of two. */
JP_SETTINGS(by_atomics, tally_words);

JP_KERNEL_ARGS(start_bins)
{
    jp_u64 bins, per_block;
    jp_device_address totals;
};
JP_SAME_ARGS(write_bins, start_bins);

JP_KERNEL_ARGS(update_bins)
{
    jp_u64 n, per_block, bins;
    jp_device_address totals;
    jp_u64 least_per_block;
};
