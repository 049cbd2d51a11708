// A failed assertion leaves its number in the module, where the host collects it when it next waits. A trap
// would stop the thread, but on NVIDIA it ruins the process's use of the device, and on AMD ends the process.
#pragma once

#include "c_support.h"

namespace jp_c
{
JP_ON_DEVICE unsigned failure;

JP_DEVICE void fail(unsigned number)
{
    if (!jp::device_load(&failure))
        jp::device_store(&failure, number);
}

struct failure_argument {
    unsigned *to;
};
}

JP_KERNEL(jp_take_failure, 1, 1, jp_c::failure_argument)
{
    JP_KERNEL_ENTRY
    *argument.to = jp::device_load(&jp_c::failure);
    jp::device_store(&jp_c::failure, 0u);
}
