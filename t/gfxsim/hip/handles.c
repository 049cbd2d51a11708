#include "../base/stop.h"
#include "runtime.h"

#include <stdlib.h>
#include <uthash.h>

static struct entry {
    const void *handle;
    enum handle_kind kind;
    int device;
    UT_hash_handle hh;
} * entries;

static struct entry *find(const void *handle)
{
    struct entry *entry;
    HASH_FIND_PTR(entries, &handle, entry);
    return entry;
}

void handle_add(const void *handle, enum handle_kind kind, int device)
{
    if (find(handle))
        return;
    struct entry *entry = allocate(sizeof *entry);
    *entry = (struct entry){.handle = handle, .kind = kind, .device = device};
    HASH_ADD_PTR(entries, handle, entry);
}

void handle_remove(const void *handle)
{
    struct entry *entry = find(handle);
    if (entry)
        HASH_DEL(entries, entry);
    free(entry);
}

bool handle_is(const void *handle, enum handle_kind kind)
{
    const struct entry *entry = find(handle);
    return entry && entry->kind == kind;
}

void *handle_on_device(enum handle_kind kind, int device)
{
    for (const struct entry *entry = entries; entry; entry = entry->hh.next)
        if (entry->kind == kind && entry->device == device)
            return (void *)entry->handle;
    return NULL;
}
