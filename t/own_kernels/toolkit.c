/* Runs the kernels in toolkit/, which check the device toolkit against plain loops. */
#include "t/harness/harness.h"

#define EMBED(name) \
    __asm__(".pushsection .rodata\n" #name "_source: .incbin \"t/own_kernels/toolkit_kernels/" #name \
            ".h\"\n.byte 0\n.popsection"); \
    extern const char name##_source[] __attribute__((visibility("hidden")))
EMBED(checks);
EMBED(intrinsics);
EMBED(thread);
EMBED(transfers);
EMBED(exchanges);
EMBED(scans);
EMBED(sorts);

enum { WHOLE_WAVE, ITEM_WORDS = 3 };

static const struct block_shape {
    const char *name;
    jp_dim block;
    int items, lanes;
    bool wide;
} shapes[] = {
    {"whole waves of words", {128, 1, 1}, 4, WHOLE_WAVE, false},
    {"a short last wave, in 3-D, of structs", {5, 7, 2}, 3, 8, true},
    {"less than a wave, with warps of 6", {20, 1, 1}, 1, 6, true},
    {"the largest block, with warps of 21", {32, 32, 1}, 1, 21, false},
};

/* Gives the line of a check that failed, or 0. */
static uint32_t failed_line(const struct block_shape *shape, const char *function, const char *source)
{
    int threads = (int)(shape->block.x * shape->block.y * shape->block.z);
    jp_definition definitions[] = {{"THREADS", NULL, threads},
                                   {"ITEMS", NULL, shape->items},
                                   {"LANES", NULL, shape->lanes ? shape->lanes : (int)jp_wave_size(ctx)},
                                   {"WIDE", NULL, shape->wide}};
    jp_kernel kernel = {"run",
                        text("%s\n#line 1\n%s\nvoid run(unsigned *results, void *memory)"
                             "{ checker t{results, results + 1, (item *)memory}; %s(t); t.finish(); }",
                             checks_source, source, function),
                        shape->block,
                        definitions,
                        COUNT(definitions),
                        .cplusplus = true};
    jp_view results = INPUT(JP_U32, uint32_t, 0, 0),
            memory = output(JP_U32, (size_t)(threads * shape->items + 1) * (shape->wide ? ITEM_WORDS : 1));
    MUST(jp_launch(ctx, &kernel, (jp_dim){.x = 1},
                   (jp_argument[]){jp_pointer(address(results), JP_U32), jp_pointer(address(memory), JP_U32)},
                   2));
    fetch(memory);
    const uint32_t *seen = fetch(results);
    CHECK(seen[1] >= (uint32_t)threads);
    return seen[0];
}

/* The plain CPU runs these as cpu:wave32 does. The largest block is slow on any CPU, so devices take turns at
 * it. */
#define WITH_WAVES (ON_FIBERS | ON_EMULATOR | ON_GPU)
#define TEST_FILE(name) \
    static void run_file_##name(const struct block_shape *shape) \
    { \
        uint32_t line = failed_line(shape, "test_" #name, name##_source); \
        if (line) \
            fail("t/own_kernels/toolkit_kernels/" #name ".h:%u", line); \
    } \
    TEST_ROWS(checks_##name, WITH_WAVES, shapes, COUNT(shapes) - 1) \
    { \
        run_file_##name(row); \
    } \
    TEST(checks_##name##_in_the_largest_block, SPREAD) \
    { \
        run_file_##name(&shapes[COUNT(shapes) - 1]); \
    }
TEST_FILE(intrinsics)
TEST_FILE(thread)
TEST_FILE(transfers)
TEST_FILE(exchanges)
TEST_FILE(scans)
TEST_FILE(sorts)

TEST(a_check_that_fails_in_one_thread_is_seen, WITH_WAVES)
{
    SAME(failed_line(&shapes[1], "planted", "void planted(checker &t)\n{ CHECK(t.thread != 69); }"), 2);
}
