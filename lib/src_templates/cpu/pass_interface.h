/* Plain C, shared with the host library: the CPU's copies, scans and other single passes. */
#pragma once

#include "../device/kernel_interface.h"

JP_KERNEL_ARGS(copy_pieces)
{
    jp_u64 n;
};
JP_SAME_ARGS(for_each_piece, copy_pieces);
JP_SAME_ARGS(scan_pieces, copy_pieces);

JP_KERNEL_ARGS(difference_pieces)
{
    jp_u64 n, piece_items;
    jp_device_address edges; /* in place, an item for each piece but one; else 0 */
    unsigned in_place;
};
