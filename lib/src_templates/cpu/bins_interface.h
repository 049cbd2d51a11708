/* Plain C, shared with the host library: the CPU's reduction by index, and its histograms. */
#pragma once

#include "../device/histogram_interface.h"

JP_SETTINGS(into_bins, has_neutral /* a built-in operator on numbers, whose totals need no flags */
);

JP_KERNEL_ARGS(reduce_into_bins)
{
    jp_u64 n, bins;
    jp_device_address totals; /* the output, if it is a plain array of them */
    jp_device_address filled; /* with no neutral value, a bool for each bin */
};

JP_KERNEL_ARGS(count_into_bins)
{
    struct jp_pixels image;
    jp_u64 window;             /* the most bins of a channel that are counted at once */
    jp_device_address scratch; /* that many totals, for outputs that cannot hold their own */
};
