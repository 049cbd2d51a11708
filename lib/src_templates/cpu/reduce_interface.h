/* Plain C, shared with the host library: the CPU's reduction. */
#pragma once

#include "../device/kernel_interface.h"

/* The pieces follow from n alone, so floats have the same bits for any number of threads. */
enum { JP_LEAST_REDUCED_ITEMS = 1 << 14, JP_MOST_REDUCED_PIECES = 1024 };

JP_KERNEL_ARGS(reduce_pieces)
{
    jp_u64 n;
    jp_device_address totals; /* one for each piece, if there are several */
};
