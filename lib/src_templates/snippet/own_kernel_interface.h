/* Plain C, shared with the host library. The caller's arguments are all members of the call. */
#pragma once

#include "../device/kernel_interface.h"

JP_KERNEL_ARGS(own_kernel){};
