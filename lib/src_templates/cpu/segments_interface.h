/* Plain C, shared with the host library: the CPU's segmented reductions and scans. */
#pragma once

#include "../device/kernel_interface.h"

JP_KERNEL_ARGS(combine_groups)
{
    jp_u64 n, count;
    jp_u64 columns; /* unless 0, the segments are the columns of matrices that have so many */
};
