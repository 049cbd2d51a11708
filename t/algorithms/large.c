/* Sizes past 32 bits (rule 2). The device makes and checks the data; single items are checked on the host. */
#include "t/harness/harness.h"

static const size_t n = ((size_t)1 << 32) + 3;

static void free_memory(void *memory)
{
    MUST(jp_free(ctx, memory));
}

static char *device_bytes(size_t bytes)
{
    void *memory;
    skip_if_light();
    MUST(jp_set_allocator(ctx, NULL));
    jp_status status = jp_malloc(ctx, &memory, bytes);
    if (status == JP_ERROR_MEMORY)
        skip_test("the device has too little memory");
    MUST(status);
    defer(free_memory, memory);
    return memory;
}

static jp_view by_index(const char *expression)
{
    return jp_map(jp_counting(0, JP_U64), jp_expr(expression), JP_U8);
}

static void check_all(const char *array, const char *expression, uint8_t last)
{
    uint64_t right = 0;
    uint8_t seen = 0;
    jp_view both[] = {jp_array(array, JP_U8), by_index(expression)};
    MUST(jp_reduce(ctx, jp_map_n(both, 2, JP_EQUAL, JP_U64), jp_result(&right, JP_U64), n, JP_SUM, JP_NONE));
    SAME(right, n);
    MUST(jp_download(ctx, &seen, array + n - 1, 1));
    SAME(seen, last);
}

TEST(reduces_a_count, ON_CPU | ON_GPU)
{
    skip_if_light();
    uint64_t sum = 0;
    MUST(jp_reduce(ctx, jp_counting(1, JP_U64), jp_result(&sum, JP_U64), n, JP_SUM, JP_NONE));
    CHECK(sum == n * ((n + 1) / 2));
}

TEST(copies_and_reduces_an_array, ON_GPU)
{
    char *first = device_bytes(n), *second = device_bytes(n);
    MUST(jp_copy(ctx, by_index("a % 251"), jp_array(first, JP_U8), n));
    MUST(jp_copy(ctx, jp_array(first, JP_U8), jp_array(second, JP_U8), n));
    check_all(second, "a % 251", (n - 1) % 251);

    uint64_t result[2];
    jp_type indexed = jp_indexed_type(JP_U8);
    MUST(jp_upload(ctx, second + n - 2, &(uint8_t){255}, 1));
    MUST(jp_reduce(ctx, jp_indexed(jp_array(second, JP_U8)), jp_result(result, &indexed), n, JP_ARG_MAX,
                   JP_NONE));
    SAME(result[0], n - 2);
}

TEST(selects_the_zeros_and_partitions, ON_GPU)
{
    uint64_t count = 0;
    char *out = device_bytes(n);
    jp_view array = jp_array(device_bytes(n), JP_U8), result = jp_result(&count, JP_U64);
    MUST(jp_copy(ctx, by_index("a"), array, n));
    MUST(jp_select(ctx, array, jp_array(out, JP_U8), result, n, jp_expr("a == 0")));
    SAME(count, 16777217);
    MUST(jp_partition_flagged(ctx, by_index("a % 251"), by_index("a >= 2"), jp_array(out, JP_U8), result, n));
    SAME(count, n - 2);
    check_all(out, "a <= 1ul << 32 ? (a + 2) % 251 : a % 2", 0);
}

/* The last two items keep their places. */
TEST(keeps_more_runs_than_32_bits_count_in_place, ON_GPU)
{
    uint64_t count = 0;
    char *memory = device_bytes(n);
    jp_view array = jp_array(memory, JP_U8);
    MUST(jp_copy(ctx, by_index("a < 2 ? 2 : a % 251"), array, n));
    MUST(jp_unique(ctx, array, array, jp_result(&count, JP_U64), n, JP_EQUAL));
    SAME(count, n - 2);
    check_all(memory, "(a <= 1ul << 32 ? a + 2 : a) % 251", (n - 1) % 251);
}

TEST(measures_and_sums_a_run_past_32_bits, ON_GPU)
{
    skip_if_light();
    jp_view keys = by_index("a > 1ul << 32"), first = output(JP_U64, 2), second = output(JP_U64, 2);
    jp_view no_keys = jp_discard(JP_U8), no_count = jp_discard(JP_U64);
    MUST(jp_run_length_encode(ctx, keys, no_keys, first, no_count, n, JP_EQUAL));
    EXPECT_ITEMS(first, uint64_t, n - 2, 2);
    MUST(jp_non_trivial_runs(ctx, keys, first, second, no_count, n, JP_EQUAL));
    EXPECT_ITEMS(first, uint64_t, 0, n - 2);
    EXPECT_ITEMS(second, uint64_t, n - 2, 2);
    MUST(jp_reduce_by_key(ctx, keys, by_index("3"), no_keys, first, no_count, n, JP_SUM, JP_EQUAL));
    EXPECT_ITEMS(first, uint64_t, 3 * (n - 2), 6);
}

TEST(works_in_segments_past_32_bits, ON_GPU)
{
    char *memory = device_bytes(n);
    jp_view sums = output(JP_U64, 2), array = jp_array(memory, JP_U8);
    jp_segments two = jp_offsets(INPUT(JP_U64, uint64_t, 0, n - 2, n), 2);
    MUST(jp_segmented_reduce(ctx, by_index("3"), sums, n, two, JP_SUM, JP_NONE));
    EXPECT_ITEMS(sums, uint64_t, 3 * (n - 2), 6);
    MUST(jp_segmented_inclusive_scan(ctx, by_index("3"), array, n, two, JP_SUM, JP_NONE));
    check_all(memory, "3 * (a <= 1ul << 32 ? a + 1 : a - (1ul << 32))", 6);
    MUST(jp_segmented_reduce(ctx, by_index("a % 251"), array, n, jp_offsets(jp_counting(0, JP_U64), n),
                             JP_SUM, JP_NONE));
    check_all(memory, "a % 251", (n - 1) % 251);
}

TEST(reduces_many_segments_of_one_item, ON_CPU | ON_GPU)
{
    size_t count = heavy_or(1 << 26, 1 << 20) + 1;
    const uint8_t *sevens = repeated(JP_U8, &(uint8_t){7}, count);
    jp_view in = input(JP_U8, sevens, count), out = output(JP_U8, count);
    MUST(
        jp_segmented_reduce(ctx, in, out, count, jp_offsets(jp_counting(0, JP_I32), count), JP_SUM, JP_NONE));
    EXPECT(out, sevens);
}

TEST(scans_by_equal_keys_over_them, ON_CPU | ON_GPU)
{
    size_t count = heavy_or(1 << 24, 1 << 20);
    jp_view keys = input(JP_U32, room(4 * count), count), ones = jp_constant(&(uint32_t){1}, JP_U32);
    MUST(jp_inclusive_scan_by_key(ctx, keys, ones, keys, count, JP_SUM, JP_EQUAL, JP_NONE));
    EXPECT(keys, counted(1, count));
}

TEST(scans_and_takes_differences_in_place, ON_GPU)
{
    char *memory = device_bytes(n);
    jp_view array = jp_array(memory, JP_U8), ones = jp_constant(&(uint8_t){1}, JP_U8);
    MUST(jp_exclusive_scan(ctx, ones, jp_map_output(array, jp_expr("a % 251"), JP_U64), n, JP_SUM, JP_NONE));
    check_all(memory, "a % 251", (n - 1) % 251);
    MUST(jp_adjacent_difference(ctx, array, array, n, JP_MINUS));
    check_all(memory, "a == 0 ? 0 : a % 251 ? 1 : -250", 1);
    MUST(jp_inclusive_scan(ctx, array, array, n, JP_SUM, JP_NONE));
    check_all(memory, "a % 251", (n - 1) % 251);
}

/* Each key comes 2^24 times, and the last three once more. The values say where each was. */
TEST(sorts_pairs, ON_GPU)
{
    char *keys = device_bytes(n), *values = device_bytes(n);
    jp_view key_array = jp_array(keys, JP_U8);
    MUST(jp_copy(ctx, by_index("255 - a"), key_array, n));
    MUST(jp_sort_pairs(ctx, key_array, by_index("(a >> 8) % 251"), key_array, jp_array(values, JP_U8), n,
                       JP_LESS));
    check_all(keys, "a < 253ul << 24 ? a >> 24 : 253 + (a - (253ul << 24)) / 0x1000001", 255);
    check_all(values, "(a < 253ul << 24 ? a % 0x1000000 : (a - (253ul << 24)) % 0x1000001) % 251",
              0x1000000 % 251);
}

/* So that one digit's count alone passes 32 bits. */
TEST(sorts_keys_that_are_nearly_all_equal, ON_GPU)
{
    char *keys = device_bytes(n);
    MUST(jp_sort(ctx, by_index("a == 5 ? 9 : a == 1ul << 32 ? 1 : 7"), jp_array(keys, JP_U8), n, JP_LESS));
    check_all(keys, "a == 0 ? 1 : a == (1ul << 32) + 2 ? 9 : 7", 9);
}

/* Enough tiles that a pass takes several launches. Every key comes equally often. */
TEST(sorts_in_several_passes_of_several_launches, ON_CPU | ON_GPU)
{
    size_t count = 3 << 26;
    uint64_t right = 0;
    jp_view keys = jp_array(device_bytes(2 * count), JP_U16), places = jp_counting(0, JP_U64);
    MUST(jp_sort(ctx, jp_map(places, jp_expr("a * 40503"), JP_U16), keys, count, JP_LESS));
    jp_view in_place = jp_map_n((jp_view[]){keys, places}, 2, jp_expr("a == b / (3 << 10)"), JP_U64);
    MUST(jp_reduce(ctx, in_place, jp_result(&right, JP_U64), count, JP_SUM, JP_NONE));
    SAME(right, count);
}

/* With nothing in memory, n can be so large that one launch would have more threads than AMD allows. */
TEST(no_launch_has_more_threads_than_32_bits_count, ON_CPU | ON_GPU)
{
    const char *source = "int mark(uint64_t i, struct marks m)"
                         "{ return i >> m.shift << m.shift == i ? m.counts[i >> m.shift] += 1 : 0; }";
    const jp_type type = {
        "struct marks", "struct marks { uint32_t *counts; uint64_t shift; };", 16, 8, NULL, {0}};
    jp_view counts = input(JP_U32, counted(0, 65), 65);
    uint64_t marks[] = {(uintptr_t)address(counts), heavy_or(32, 10)}, count = (UINT64_C(64) << marks[1]) + 1;
    jp_view out =
        jp_map_output(jp_discard(JP_I32), jp_bind(jp_function("mark", source), marks, &type), JP_U64);
    capture_stderr();
    MUST(jp_set_debug(ctx, true));
    MUST(jp_copy(ctx, jp_counting(0, JP_U64), out, count));
    MUST(jp_exclusive_scan(ctx, jp_constant(&(uint64_t){1}, JP_U64), out, count, JP_SUM, JP_NONE));
    EXPECT(counts, counted(2, 65));

    uint64_t seen = 0;
    for (const char *log = captured_stderr(); (log = strstr(log, " blocks of ")); log++, seen++) {
        const char *blocks = log;
        while (blocks[-1] != ' ')
            blocks--;
        CHECK(strtoull(blocks, NULL, 10) * strtoull(log + strlen(" blocks of "), NULL, 10) <= UINT32_MAX);
    }
    SAME(seen, launches());
}
