/* Plain C, shared with the host library. A context has two neighbouring areas of this size, aligned to both.
 * A kernel that is given one's address, plus JP_CLEARS_OTHER, plus the offset of the other's last word in
 * use, finds the first zeroed, and zeroes the other that far. */
#pragma once

enum { JP_ZEROS_BYTES = 32 << 10, JP_CLEARS_OTHER = 1 };

/* Any other address stays as it is. */
#define JP_ZEROED_ADDRESS(given) \
    ((given)&JP_CLEARS_OTHER ? (given) & -(unsigned long)JP_ZEROS_BYTES : (given))
