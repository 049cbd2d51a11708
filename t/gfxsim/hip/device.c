#include "../base/memory.h"
#include "queue.h"

static const struct target *targets[MAX_DEVICES];
static _Thread_local int current;

int device_count(void)
{
    static int count = -1;
    if (count < 0)
        count = targets_from_environment(targets);
    return count;
}

int current_device(void)
{
    return current;
}

const struct target *device_target(int device)
{
    return device >= 0 && device < device_count() ? targets[device] : NULL;
}

static hipError_t give(int *to, int value)
{
    if (!to)
        return hipErrorInvalidValue;
    *to = value;
    return device_count() ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipInit(unsigned flags)
{
    return API_CALL(flags ? hipErrorInvalidValue : device_count() ? hipSuccess : hipErrorNoDevice);
}

hipError_t hipGetDeviceCount(int *count)
{
    return API_CALL(give(count, device_count()));
}

hipError_t hipGetDevice(int *device)
{
    return API_CALL(give(device, current));
}

hipError_t hipSetDevice(int device)
{
    return API_CALL(device_target(device) ? give(&current, device) : hipErrorInvalidDevice);
}

hipError_t hipDeviceSynchronize(void)
{
    return API_CALL(device_synchronize(current));
}

static hipError_t reset(void)
{
    hipError_t status = device_synchronize(current);
    if (status != hipSuccess)
        return status;
    events_reset(current);
    streams_reset(current);
    modules_reset(current);
    regions_destroy_all(REGION_DEVICE, current);
    regions_destroy_all(REGION_HOST, current);
    return hipSuccess;
}

hipError_t hipDeviceReset(void)
{
    return API_CALL(reset());
}
