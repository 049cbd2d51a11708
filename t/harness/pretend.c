#include "harness.h"

enum { SPACING_BITS = 44 };

static void *pretend_to_allocate(void *user, size_t bytes, void *stream)
{
    (void)user, (void)bytes, (void)stream;
    return (void *)((uintptr_t)1 << SPACING_BITS);
}

static void pretend_to_release(void *user, void *memory, size_t bytes)
{
    (void)user, (void)memory, (void)bytes;
}

void start_pretending(void)
{
    MUST(jp_set_allocator(ctx,
                          &(jp_allocator){.allocate = pretend_to_allocate, .release = pretend_to_release}));
    MUST(jp_set_reserving(ctx, true));
}

jp_view real_array(const jp_type *type, size_t n)
{
    return output(type, n);
}

jp_view pretend_array(const jp_type *type, size_t n)
{
    static uintptr_t made;
    CHECK(n * type->size >> SPACING_BITS == 0);
    return jp_array((void *)((16 + made++ % 64) << SPACING_BITS), type);
}

size_t pretend_count(size_t item_size)
{
    return item_size <= 64 ? INT32_MAX : ((size_t)1 << 37) / item_size;
}

void check_little_scratch(const char *where, size_t input_bytes)
{
    size_t held = jp_scratch_size(ctx);
    if (held > input_bytes / 50 + (16 << 20))
        fail("%s: the scratch is %.1f%% of the input", where, 100 * (double)held / (double)input_bytes);
    MUST(jp_set_reserving(ctx, false));
    use_dirty_scratch();
}
