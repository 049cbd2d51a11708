/* What a context and a process keep in memory does not grow without bound. */
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include "t/harness/harness.h"
#include "t/harness/vendor.h"
#include "t/tap.h"

static const jp_type *const types[] = {JP_U8, JP_U16, JP_U32, JP_U64};

static void limit_modules(const char *count)
{
    set_variable("JITPRIM_LOADED_MODULES", count);
    set_variable("JITPRIM_LOG", "1");
    capture_stderr();
    reopen_context();
}

/* Copies with the kernels for one of the types, and gives whether they had to be loaded. */
static bool loads(size_t type)
{
    const void *items = random_items(types[type], 100);
    jp_view out = output(types[type], 100);
    captured_stderr();
    MUST(jp_copy(ctx, input(types[type], items, 100), out, 100));
    EXPECT(out, items);
    return strstr(captured_stderr(), "jp_copy");
}

TEST(the_least_recently_used_module_is_unloaded, ON_CPU | ON_EMULATOR | ON_GPU)
{
    limit_modules("2");
    CHECK(loads(0) && loads(1) && !loads(0));
    CHECK(loads(2) && !loads(0) && !loads(2));
    CHECK(loads(1) && !loads(2) && loads(0));
}

TEST(queued_work_outlives_its_module, ON_EMULATOR | ON_GPU)
{
    const void *items = random_items(JP_U64, 5000);
    jp_view in = input(JP_U64, items, 5000), outs[COUNT(types)];
    limit_modules("1");
    use_new_stream();
    for (size_t i = 0; i < COUNT(types); i++)
        outs[i] = output(JP_U64, 5000);
    for (size_t i = 0; i < COUNT(types); i++)
        MUST(jp_copy(ctx, jp_array(address(in), types[i]), jp_array(address(outs[i]), types[i]),
                     5000 * sizeof(uint64_t) / types[i]->size));
    for (size_t i = 0; i < COUNT(types); i++)
        EXPECT(outs[i], items);
}

TEST(a_graph_keeps_its_module, ON_EMULATOR | ON_GPU)
{
    const void *items = random_items(types[0], 100);
    jp_view in = input(types[0], items, 100), out = output(types[0], 100);
    limit_modules("1");
    void *stream = use_new_stream();
    CHECK(loads(0));
    begin_capture(stream);
    MUST(jp_copy(ctx, in, out, 100));
    void *graph = end_capture(stream);
    CHECK(loads(1) && !loads(1) && loads(2) && loads(3) && loads(1));
    replay(graph, stream);
    EXPECT(out, items);
    CHECK(!loads(0));
}

struct churner {
    pthread_t thread;
    size_t number;
    bool right;
};

static void *churn(void *pointer)
{
    struct churner *churner = pointer;
    churner->right = true;
    for (size_t round = 0; round < 5; round++) {
        jp_context *own;
        churner->right &= jp_context_create(&own, device.name) == JP_OK;
        for (size_t i = 0; i < 8 && churner->right; i++) {
            const jp_type *type = types[(churner->number + i) % COUNT(types)];
            uint64_t sum = 0, one = 1, n = 300007;
            churner->right =
                !jp_reduce(own, jp_constant(&one, type), jp_result(&sum, type), n, JP_SUM, JP_NONE) &&
                !memcmp(&sum, &n, type->size);
        }
        if (!churner->right)
            diag("%s", jp_last_error());
        jp_context_destroy(own);
    }
    return NULL;
}

TEST(sixteen_threads_load_unload_and_evict, ON_CPU)
{
    static struct churner churners[16];
    set_variable("JITPRIM_LOADED_MODULES", "2");
    set_variable("JITPRIM_CACHE_SIZE", "150K");
    use_empty_cache();
    for (size_t i = 0; i < COUNT(churners); i++) {
        churners[i].number = i;
        SAME(pthread_create(&churners[i].thread, NULL, churn, &churners[i]), 0);
    }
    for (size_t i = 0; i < COUNT(churners); i++)
        pthread_join(churners[i].thread, NULL);
    for (size_t i = 0; i < COUNT(churners); i++)
        CHECK(churners[i].right);
}

static size_t resident_bytes(void)
{
    char line[256] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    CHECK(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    return strtoul(strchrnul(line, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void call_warm(jp_view out, int64_t calls)
{
    for (int64_t i = 0; i < calls; i++)
        MUST(jp_reduce(ctx, jp_counting(i, JP_I64), out, 1 + i % 3,
                       jp_bind(jp_expr("a + b + s - s"), &i, JP_I64), JP_NONE));
    EXPECT_ITEMS(out, int64_t, calls - 1);
}

TEST(a_million_warm_calls_do_not_grow_memory, ON_CPU)
{
    jp_view out = output(JP_I64, 1);
    call_warm(out, 1000);
    size_t resident = resident_bytes(), heap = mallinfo2().uordblks;
    call_warm(out, 1000000);
    /* Less than a byte for each call. */
    CHECK(mallinfo2().uordblks < heap + (16 << 10));
    CHECK(resident_bytes() < resident + (512 << 10));
}
