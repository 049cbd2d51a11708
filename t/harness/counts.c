#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

struct mapping {
    char *start;
    size_t bytes;
};

static void unmap(void *pointer)
{
    const struct mapping *mapping = pointer;
    munmap(mapping->start, mapping->bytes);
}

jp_view partly_filled(const jp_type *type, const void *items, size_t count, size_t capacity)
{
    size_t filled = count * type->size, page = sysconf(_SC_PAGESIZE), open = (filled / page + 1) * page;
    if (!(device.kind & (ON_CPU | ON_FIBERS))) {
        void *all = random_items(type, capacity);
        memcpy(all, items, filled);
        return input(type, all, capacity);
    }
    struct mapping *mapping = room(sizeof *mapping);
    mapping->bytes = open + capacity * type->size + page;
    mapping->start = mmap(NULL, mapping->bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mapping->start != MAP_FAILED);
    defer(unmap, mapping);
    CHECK(mprotect(mapping->start, open, PROT_READ | PROT_WRITE) == 0);
    memcpy(mapping->start + open - filled, items, filled);
    CHECK(mprotect(mapping->start, open, PROT_READ) == 0);
    return jp_array(mapping->start + open - filled, type);
}

jp_view count_on_device(size_t count)
{
    return INPUT(JP_U32, uint32_t, count);
}

jp_view counted_input(const jp_type *type, const void *items, size_t count, size_t capacity)
{
    return jp_counted(partly_filled(type, items, count, capacity), count_on_device(count));
}

bool pick_count(size_t *count, size_t round, size_t capacity)
{
    const size_t counts[] = {capacity / 8 * 4, 0, 1, 21, capacity - 1, capacity};
    if (round == COUNT(counts))
        return false;
    *count = counts[round] < capacity ? counts[round] : capacity;
    return true;
}
