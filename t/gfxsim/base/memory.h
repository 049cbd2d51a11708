/* The address space that kernels see. Device addresses are unmapped on the host and never used twice, so a
 * stale pointer, or a device pointer followed by the host, cannot work by luck. */
#ifndef GFXSIM_MEMORY_H
#define GFXSIM_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum region_kind {
    REGION_DEVICE,    /* from hipMalloc */
    REGION_HOST,      /* pinned: at its host address, and open to every device */
    REGION_CODE,      /* a loaded code object */
    REGION_ARGUMENTS, /* read-only, and gone when the launch ends */
};

struct region {
    uint64_t address, size;
    uint8_t *bytes;
    enum region_kind kind;
    int device;
};

/* Full of junk, and aligned to 256 bytes or more. NULL if the host has no room. */
struct region *region_create(enum region_kind kind, int device, uint64_t size);
void region_destroy(struct region *region);
void regions_destroy_all(enum region_kind kind, int device);
uint64_t regions_total_size(enum region_kind kind, int device);

/* The last region that starts at or below the address, or NULL. */
struct region *region_below(uint64_t address);
/* The region that holds all of the range, or NULL. */
struct region *region_holding(uint64_t address, uint64_t size);
bool is_device_address(uint64_t address);

static inline bool region_holds(const struct region *region, uint64_t address, uint64_t size)
{
    return size <= region->size && address - region->address <= region->size - size;
}

static inline uint8_t *region_bytes_at(const struct region *region, uint64_t address)
{
    return region->bytes + (address - region->address);
}

#endif
