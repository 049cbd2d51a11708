/* Plain C, shared with the host library: the CPU's searches that give one index. */
#pragma once

#include "../device/find_interface.h"

JP_KERNEL_ARGS(find_earliest)
{
    jp_u64 n, m;
};
