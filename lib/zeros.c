#include "lib/zeros.h"

#include "lib/base/sizes.h"
#include "lib/src_templates/device/zeros_interface.h"

enum { BOTH_BYTES = 2 * JP_ZEROS_BYTES };

jp_status jpi_zeros_make(struct jpi_zeros *zeros, struct jpi_device *device)
{
    static char blank[JP_ZEROS_BYTES];
    if (zeros->memory)
        return JP_OK;
    jp_status status = device->runtime->allocate(device, &zeros->memory, (size_t)2 * BOTH_BYTES);
    uint64_t first = jpi_round_up((uintptr_t)zeros->memory, BOTH_BYTES);
    if (!status && !(status = device->runtime->upload(device, (void *)first, blank, sizeof blank)))
        *zeros = (struct jpi_zeros){zeros->memory, first, JP_ZEROS_BYTES};
    return status;
}

void jpi_zeros_free(struct jpi_zeros *zeros, struct jpi_device *device)
{
    if (zeros->memory)
        device->runtime->release(device, zeros->memory);
    *zeros = (struct jpi_zeros){0};
}

uint64_t jpi_zeros_take(struct jpi_zeros *zeros, uint64_t bytes)
{
    uint64_t area = zeros->next;
    if (!area || bytes > JP_ZEROS_BYTES)
        return 0;
    uint64_t last_word = (zeros->used - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    zeros->next ^= JP_ZEROS_BYTES;
    zeros->used = bytes;
    return area + JP_CLEARS_OTHER + last_word;
}
