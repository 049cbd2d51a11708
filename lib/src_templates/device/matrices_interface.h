/* Plain C, shared with the host library: reducing the columns of matrices. */
#pragma once

#include "kernel_interface.h"

enum { JP_BATCHED_ROWS = 16 }; /* the most whose loads overlap */

JP_KERNEL_ARGS(fold_bands)
{
    jp_u64 count;         /* of all the matrices' columns */
    jp_u64 rows, columns; /* of one matrix */
    jp_u64 bands, band_rows;
    jp_device_address from, to; /* totals in scratch, or 0 for the call's input and output */
};
