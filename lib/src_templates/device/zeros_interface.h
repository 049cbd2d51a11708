/* Plain C, shared with the host library. A context has two neighbouring areas of this size, aligned to both.
 * A kernel that is given one's address with JP_CLEARS_OTHER added finds it zeroed, and zeroes the other. */
#pragma once

enum { JP_ZEROS_BYTES = 32 << 10, JP_CLEARS_OTHER = 1 };
