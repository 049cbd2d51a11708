/* Plain C, shared with the host library: the CPU's algorithms whose items each make any number of outputs. */
#pragma once

#include "../device/kernel_interface.h"

enum { JP_EXPANDED_PIECE_ITEMS = 4096, JP_COPIED_PIECE_RANGES = 1024 };

struct JP_BY_NAME jp_piece_expansion {
    jp_u64 n, room, largest_count;
    jp_device_address starts; /* if there are several pieces, a word for each and one more */
};

JP_KERNEL_ARGS(expand_pieces)
{
    struct jp_piece_expansion expansion;
};

JP_KERNEL_ARGS(copy_ranges)
{
    jp_u64 count;
    jp_device_address starts;
};
