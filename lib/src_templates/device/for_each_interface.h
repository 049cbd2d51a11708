/* Plain C, shared with the host library: running an operator on each item. */
#pragma once

#include "kernel_interface.h"

JP_SETTINGS(for_each, held_items); /* that a thread reads at once, or 0 to take them one by one */

JP_KERNEL_ARGS(for_each_item)
{
    jp_u64 n;
};
