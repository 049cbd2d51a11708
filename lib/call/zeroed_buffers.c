#include "lib/call/zeroed_buffers.h"

#include "lib/base/sizes.h"
#include "lib/src_templates/device/zeroed_interface.h"

enum { BOTH_BYTES = 2 * JP_ZEROED_BUFFER_BYTES };

jp_status jpi_zeroed_buffers_make(struct jpi_zeroed_buffers *buffers, struct jpi_device *device)
{
    static char blank[JP_ZEROED_BUFFER_BYTES];
    if (buffers->memory)
        return JP_OK;
    jp_status status = device->runtime->allocate(device, &buffers->memory, (size_t)2 * BOTH_BYTES);
    uint64_t first = jpi_round_up((uintptr_t)buffers->memory, BOTH_BYTES);
    if (!status && !(status = device->runtime->upload(device, (void *)first, blank, sizeof blank)))
        *buffers = (struct jpi_zeroed_buffers){buffers->memory, first, JP_ZEROED_BUFFER_BYTES};
    return status;
}

void jpi_zeroed_buffers_free(struct jpi_zeroed_buffers *buffers, struct jpi_device *device)
{
    if (buffers->memory)
        device->runtime->release(device, buffers->memory);
    *buffers = (struct jpi_zeroed_buffers){0};
}

uint64_t jpi_zeroed_buffers_take(struct jpi_zeroed_buffers *buffers, uint64_t bytes)
{
    uint64_t area = buffers->next;
    if (!area || bytes > JP_ZEROED_BUFFER_BYTES)
        return 0;
    uint64_t last_word = (buffers->used - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    buffers->next ^= JP_ZEROED_BUFFER_BYTES;
    buffers->used = bytes;
    return area + JP_CLEARS_OTHER + last_word;
}
