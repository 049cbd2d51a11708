#include "../base/memory.h"
#include "../base/settings.h"
#include "queue.h"

static uint64_t room_left(void)
{
    return settings()->memory_bytes - regions_total_size(REGION_DEVICE, current_device());
}

static hipError_t obtain(void **pointer, size_t size, enum region_kind kind)
{
    if (!pointer)
        return hipErrorInvalidValue;
    *pointer = NULL;
    hipError_t status = device_count() ? check_no_capture() : hipErrorNoDevice;
    if (status != hipSuccess || size == 0)
        return status;
    uint64_t limit = kind == REGION_DEVICE ? room_left() : settings()->memory_bytes;
    const struct region *region = size <= limit ? region_create(kind, current_device(), size) : NULL;
    if (!region)
        return hipErrorOutOfMemory;
    *pointer = (void *)(uintptr_t)region->address;
    return hipSuccess;
}

static hipError_t release(const void *pointer)
{
    if (!pointer)
        return hipSuccess;
    struct region *region = region_below((uintptr_t)pointer);
    if (!region || region->address != (uintptr_t)pointer || region->kind > REGION_HOST)
        return hipErrorInvalidValue;
    hipError_t status = device_synchronize(region->device);
    if (status == hipSuccess)
        region_destroy(region);
    return status;
}

static hipError_t get_sizes(size_t *free_bytes, size_t *total_bytes)
{
    if (free_bytes)
        *free_bytes = room_left();
    if (total_bytes)
        *total_bytes = settings()->memory_bytes;
    return hipSuccess;
}

hipError_t hipMalloc(void **pointer, size_t size)
{
    return API_CALL(obtain(pointer, size, REGION_DEVICE));
}

hipError_t hipHostMalloc(void **pointer, size_t size, unsigned flags)
{
    (void)flags;
    return API_CALL(obtain(pointer, size, REGION_HOST));
}

hipError_t hipMallocManaged(void **pointer, size_t size, unsigned flags)
{
    return hipHostMalloc(pointer, size, flags);
}

hipError_t hipFree(void *pointer)
{
    return API_CALL(release(pointer));
}

hipError_t hipHostFree(void *pointer)
{
    return API_CALL(is_device_address((uintptr_t)pointer) ? hipErrorInvalidValue : release(pointer));
}

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    return API_CALL(get_sizes(free_bytes, total_bytes));
}
