/* Plain C, shared with the host library. A kernel's one argument is this header and then the call's
 * values: the pointers, strides, constants and state of its views and operators. */
#pragma once

enum { JP_MOST_ARGS_BYTES = 120, JP_INLINE_VALUE_BYTES = 3584 };

struct jp_launch_header {
    unsigned long long first_block, blocks; /* a large grid takes several launches */
    unsigned long long staged_values;       /* their address, when they cannot follow the header */
    char args[JP_MOST_ARGS_BYTES];          /* the kernel's own struct */
};
