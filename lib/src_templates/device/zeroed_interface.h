/* Plain C, shared with the host library. A context has two neighbouring areas of this size, aligned to both.
 * A kernel that is given one's address, plus JP_CLEARS_OTHER, plus the offset of the other's last word in
 * use, finds the first zeroed, and zeroes the other that far. */
#pragma once

#include "kernel_interface.h"

enum { JP_ZEROED_BUFFER_BYTES = 32 << 10, JP_CLEARS_OTHER = 1 };

/* Such a word, or the plain address of scratch that `clear` has zeroed. The host's jpi_zeroed gives it. */
typedef jp_u64 jp_zeroed_scratch;

JP_KERNEL_ARGS(clear)
{
    jp_device_address words;
    jp_u64 count, per_block;
    jp_u64 one_for_each_item; /* so a counted call clears only as many */
};

/* Any other address stays as it is. */
#define JP_ZEROED_ADDRESS(given) \
    ((given)&JP_CLEARS_OTHER ? (given) & -(unsigned long)JP_ZEROED_BUFFER_BYTES : (given))
