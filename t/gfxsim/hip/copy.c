/* Copies and fills. As in the real runtime, the addresses decide a copy's direction. */
#include "../base/memory.h"
#include "../base/stop.h"
#include "queue.h"

static bool is_usable(const void *pointer, size_t size)
{
    uint64_t address = (uintptr_t)pointer;
    bool is_managed_here = is_device_address(address) || region_holding(address, 1);
    return pointer && (!is_managed_here || region_holding(address, size));
}

static bool is_pageable(const void *pointer)
{
    return !region_holding((uintptr_t)pointer, 1);
}

static hipError_t copy(void *to, const void *from, size_t size, struct stream *stream, bool waits)
{
    if (!stream)
        return hipErrorInvalidHandle;
    if (size == 0)
        return hipSuccess;
    if (!is_usable(to, size) || !is_usable(from, size))
        return hipErrorInvalidValue;

    /* Pageable memory is done with when the call returns, except in a graph. */
    struct work work = {WORK_COPY, .to = (uintptr_t)to, .from = (uintptr_t)from, .size = size};
    waits |= is_pageable(to) && !stream->capture;
    if (is_pageable(from) && !stream->capture && !waits) {
        work.payload = duplicate(from, size);
        work.payload_size = size;
    }
    hipError_t status = stream_submit(stream, work);
    return status == hipSuccess && waits ? stream_synchronize(stream) : status;
}

static hipError_t fill(void *to, int byte, size_t size, struct stream *stream)
{
    if (!stream)
        return hipErrorInvalidHandle;
    if (size == 0)
        return hipSuccess;
    if (!region_holding((uintptr_t)to, size))
        return hipErrorInvalidValue;
    return stream_submit(stream, (struct work){WORK_FILL, .to = (uintptr_t)to, .size = size, .byte = byte});
}

static bool is_copy_kind(int kind)
{
    return kind >= hipMemcpyHostToHost && kind <= hipMemcpyDefault;
}

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, int kind, hipStream_t stream)
{
    return API_CALL(is_copy_kind(kind) ? copy(to, from, size, stream_of(stream), true)
                                       : hipErrorInvalidValue);
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, int kind, hipStream_t stream)
{
    return API_CALL(is_copy_kind(kind) ? copy(to, from, size, stream_of(stream), false)
                                       : hipErrorInvalidValue);
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, int kind)
{
    return hipMemcpyWithStream(to, from, size, kind, NULL);
}

#define DIRECTED_COPIES(direction, kind) \
    hipError_t hipMemcpy##direction(void *to, const void *from, size_t size) \
    { \
        return hipMemcpy(to, from, size, kind); \
    } \
    hipError_t hipMemcpy##direction##Async(void *to, const void *from, size_t size, hipStream_t stream) \
    { \
        return hipMemcpyAsync(to, from, size, kind, stream); \
    }
DIRECTED_COPIES(HtoD, hipMemcpyHostToDevice)
DIRECTED_COPIES(DtoH, hipMemcpyDeviceToHost)
DIRECTED_COPIES(DtoD, hipMemcpyDeviceToDevice)

hipError_t hipMemsetAsync(void *to, int byte, size_t size, hipStream_t stream)
{
    return API_CALL(fill(to, byte, size, stream_of(stream)));
}

hipError_t hipMemsetD8Async(void *to, unsigned char byte, size_t size, hipStream_t stream)
{
    return hipMemsetAsync(to, byte, size, stream);
}

/* A fill of device memory need not be finished when this returns. */
hipError_t hipMemset(void *to, int byte, size_t size)
{
    hipError_t status = hipMemsetAsync(to, byte, size, NULL);
    return status != hipSuccess || is_device_address((uintptr_t)to) ? status : hipStreamSynchronize(NULL);
}
