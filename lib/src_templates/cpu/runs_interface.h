/* Plain C, shared with the host library: the CPU's selecting, and its passes over runs. */
#pragma once

#include "../device/kernel_interface.h"

JP_KERNEL_ARGS(select_pieces)
{
    jp_u64 n;
};
JP_SAME_ARGS(measure_pieces, select_pieces);
JP_SAME_ARGS(reduce_keyed_pieces, select_pieces);
JP_SAME_ARGS(scan_keyed_pieces, select_pieces);
