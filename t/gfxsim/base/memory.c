#include "memory.h"

#include "chance.h"
#include "stop.h"

#include <stdlib.h>
#include <string.h>

/* Linux, and the address sanitizer, leave this range alone. */
#define FIRST_DEVICE_ADDRESS 0x200000000000ull
#define END_OF_DEVICE_ADDRESSES 0x400000000000ull

enum { PAGE = 4096, GAP = 1 << 20 };

static struct region **regions; /* by address */
static size_t region_count;
static uint64_t next_address = FIRST_DEVICE_ADDRESS + GAP;

static size_t count_starting_by(uint64_t address)
{
    size_t low = 0, high = region_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (regions[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t take_addresses(uint64_t size)
{
    uint64_t address = next_address;
    next_address += (size + GAP) / PAGE * PAGE;
    if (next_address > END_OF_DEVICE_ADDRESSES)
        stop("the device addresses are used up");
    return address;
}

struct region *region_create(enum region_kind kind, int device, uint64_t size)
{
    struct region **grown = reallocarray(regions, region_count + 1, sizeof *regions);
    if (!grown)
        return NULL;
    regions = grown;
    void *bytes;
    if (posix_memalign(&bytes, 256, size) != 0)
        return NULL;
    fill_with_junk(bytes, size);

    struct region *region = allocate(sizeof *region);
    uint64_t address = kind == REGION_HOST ? (uintptr_t)bytes : take_addresses(size);
    *region = (struct region){address, size, bytes, kind, device};
    size_t at = count_starting_by(address);
    memmove(regions + at + 1, regions + at, (region_count++ - at) * sizeof *regions);
    regions[at] = region;
    return region;
}

void region_destroy(struct region *region)
{
    if (!region)
        return;
    size_t after = count_starting_by(region->address);
    memmove(regions + after - 1, regions + after, (region_count-- - after) * sizeof *regions);
    free(region->bytes);
    free(region);
}

void regions_destroy_all(enum region_kind kind, int device)
{
    for (size_t i = region_count; i-- > 0;)
        if (regions[i]->kind == kind && regions[i]->device == device)
            region_destroy(regions[i]);
}

uint64_t regions_total_size(enum region_kind kind, int device)
{
    uint64_t total = 0;
    for (size_t i = 0; i < region_count; i++)
        if (regions[i]->kind == kind && regions[i]->device == device)
            total += regions[i]->size;
    return total;
}

struct region *region_below(uint64_t address)
{
    size_t count = count_starting_by(address);
    return count ? regions[count - 1] : NULL;
}

struct region *region_holding(uint64_t address, uint64_t size)
{
    struct region *region = region_below(address);
    return region && region_holds(region, address, size) ? region : NULL;
}

bool is_device_address(uint64_t address)
{
    return address >= FIRST_DEVICE_ADDRESS && address < END_OF_DEVICE_ADDRESSES;
}
