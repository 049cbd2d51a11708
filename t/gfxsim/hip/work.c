#include "work.h"

#include "../base/memory.h"
#include "../base/stop.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct work *work_append(struct work_list *list, struct work work)
{
    work.next = NULL;
    struct work *kept = duplicate(&work, sizeof work);
    *(list->first ? &list->last->next : &list->first) = kept;
    return list->last = kept;
}

struct work work_copy(const struct work *work)
{
    struct work copy = *work;
    if (work->payload)
        copy.payload = duplicate(work->payload, work->payload_size);
    return copy;
}

void work_drop_first(struct work_list *list)
{
    struct work *work = list->first;
    list->first = work->next;
    free(work->payload);
    free(work);
}

static void *bytes_at(uint64_t address, uint64_t size)
{
    if (!is_device_address(address))
        return (void *)(uintptr_t)address;
    const struct region *region = region_holding(address, size);
    if (!region)
        stop("a queued copy or fill of %" PRIu64 " bytes at %#" PRIx64 " outlived its allocation", size,
             address);
    return region_bytes_at(region, address);
}

void work_perform(const struct work *work)
{
    if (work->kind == WORK_LAUNCH)
        launch_run(&work->launch, work->payload);
    else if (work->kind == WORK_COPY)
        memmove(bytes_at(work->to, work->size),
                work->payload ? work->payload : bytes_at(work->from, work->size), work->size);
    else if (work->kind == WORK_FILL)
        memset(bytes_at(work->to, work->size), work->byte, work->size);
}
