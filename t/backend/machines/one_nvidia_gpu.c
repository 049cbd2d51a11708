/* With runtime.c, just enough of a driver for a device to open. */
#include <stdio.h>

#include "lib/backend/vendor_api.h"

#define SUCCEEDING(name, parameters, action) \
    int name parameters; \
    int name parameters \
    { \
        action; \
        return 0; \
    }

SUCCEEDING(cuInit, (unsigned flags), (void)flags)
SUCCEEDING(cuDeviceGetCount, (int *count), *count = 1)
SUCCEEDING(cuDeviceGet, (int *device, int ordinal), *device = ordinal)
SUCCEEDING(cuDeviceGetName, (char *name, int size, int device), snprintf(name, size, "Mock %d", device))
SUCCEEDING(cuDeviceGetAttribute, (int *value, int which), *value = which == JPI_CUDA_MAJOR ? 9 : 0)
SUCCEEDING(cuDevicePrimaryCtxRetain, (void **context), *context = context)
