/* Sizes on the device: what all algorithms share. Each family tests its other sizes and its own paths. */
#include "t/harness/harness.h"
#include "t/harness/vendor.h"

TEST_ALGORITHMS(does_what_it_would_with_n_as_the_count, SPREAD | ON_COMPILERS)
{
    if (row->traits & USES_N)
        skip_test("its family has a test of its own");
    const size_t capacities[] = {many(4), 300};
    for (size_t i = 0; i < COUNT(capacities); i++) {
        size_t capacity = capacities[i], out_count = output_count(row, capacity);
        FOR_COUNTS (count, capacity) {
            const uint32_t *items = random_items(JP_U32, count);
            uint32_t *expected = unwritten(JP_U32, out_count);
            apply_reference(row, items, expected, count);
            jp_view out = output(JP_U32, out_count);
            MUST(row->call(counted_input(JP_U32, items, count, capacity), out, capacity));
            check_array(text("%zu of %zu", count, capacity), out, expected, SIZE_MAX);
        }
    }
}

/* How many of `capacity` a call takes from this view. */
static uint64_t items_in(jp_view view, size_t capacity)
{
    uint64_t items = -1;
    MUST(jp_reduce(ctx, jp_map(view, jp_expr("1"), JP_U64), jp_result(&items, JP_U64), capacity, JP_SUM,
                   JP_NONE));
    return items;
}

#define NUMBERS jp_counting(0, JP_U32)
#define FIRST(count) jp_counted(NUMBERS, count_on_device(count))

TEST(a_count_is_cut_to_lie_within_the_capacity, SPREAD)
{
    SAME(items_in(jp_counted(NUMBERS, INPUT(JP_I8, int8_t, -1)), 300), 0);
    SAME(items_in(jp_counted(NUMBERS, INPUT(JP_I8, int8_t, 100)), 300), 100);
    SAME(items_in(jp_counted(NUMBERS, INPUT(JP_I8, int8_t, 100)), 99), 99);
    SAME(items_in(jp_counted(NUMBERS, INPUT(JP_I8, int8_t, 100)), 0), 0);
    SAME(items_in(jp_counted(NUMBERS, INPUT(JP_I128, __int128, ((__int128)1 << 64) + 5)), 300), 300);
}

TEST(a_count_is_any_view_of_integers, SPREAD)
{
    jp_view last = jp_reverse(INPUT(JP_U32, uint32_t, 1, 2, 30), 3);
    SAME(items_in(jp_counted(NUMBERS, jp_map(last, jp_expr("a + 1"), JP_U64)), 300), 31);
    SAME(items_in(jp_counted(NUMBERS, jp_constant(&(int){7}, JP_I32)), 300), 7);
}

TEST(the_least_of_several_counts_holds, SPREAD)
{
    for (size_t least = 0; least < 3; least++) {
        jp_view twice = jp_counted(FIRST(least == 0 ? 5 : 50), count_on_device(least == 1 ? 5 : 60));
        jp_view fields[] = {jp_indexed(twice), NUMBERS, jp_permute(NUMBERS, FIRST(least == 2 ? 5 : 70))};
        SAME(items_in(jp_zip(fields, COUNT(fields), NULL), 300), 5);
    }
}

TEST(an_output_and_what_is_permuted_are_their_plain_views, SPREAD)
{
    SAME(items_in(jp_permute(FIRST(2), NUMBERS), 9), 9);
    jp_view out = output(JP_U32, 3);
    MUST(jp_copy(ctx, NUMBERS, jp_counted(jp_permute(out, FIRST(2)), count_on_device(1)), 3));
    EXPECT_ITEMS(out, uint32_t, 0, 1, 2);
}

TEST(a_result_stays_as_it_was_where_nothing_is_written, SPREAD)
{
    uint32_t result = 77;
    MUST(jp_reduce(ctx, FIRST(0), jp_result(&result, JP_U32), many(4), jp_expr("a + b"), JP_NONE));
    SAME(result, 77);
}

/* An upload would wait for the stream. */
TEST(a_gpu_gets_that_result_by_a_launch, ON_GPU | ON_EMULATOR)
{
    const jp_type *type = blob_type(7, 1);
    void *before = random_items(type, 1), *result = memcpy(room(type->size), before, type->size);
    jp_view none = counted_input(type, before, 0, 1);
    uint64_t first = launches();
    MUST(jp_copy(ctx, none, jp_result(result, type), 1));
    SAME(launches() - first, 2);
    CHECK(memcmp(result, before, type->size) == 0);
}

/* The first tile overwrites the count long before the last one starts. */
TEST(a_count_may_lie_in_an_output, EVERYWHERE)
{
    size_t capacity = many(4), count = capacity - 5;
    uint32_t *items = room(capacity * sizeof *items), *sums = room(capacity * sizeof *sums);
    for (size_t i = 0; i < capacity; i++) {
        items[i] = i ? 1 : count;
        sums[i] = i >= count ? 1 : i ? count + i - 1 : 0;
    }
    MUST(jp_set_reserving(ctx, true));
    jp_view absent = jp_array(NULL, JP_U32);
    MUST(jp_exclusive_scan(ctx, jp_counted(absent, absent), absent, capacity, JP_SUM, JP_NONE));
    MUST(jp_set_reserving(ctx, false));
    size_t reserved = jp_scratch_size(ctx);
    jp_view all = input(JP_U32, items, capacity);
    MUST(jp_exclusive_scan(ctx, jp_counted(all, all), all, capacity, JP_SUM, JP_NONE));
    EXPECT(all, sums);
    SAME(jp_scratch_size(ctx), reserved);
}

TEST(so_may_the_last_item_of_a_view_with_large_state, SPREAD)
{
    static const jp_type large = {
        .name = "large", .source = "typedef struct { int v[1000]; } large;", .size = 4000, .align = 4};
    int *state = room(large.size);
    state[999] = 10;
    jp_view all = INPUT(JP_U32, uint32_t, 1, 2, 3, 2), count = jp_reverse(all, 4);
    MUST(jp_transform(ctx, jp_counted(NUMBERS, count), count, 4,
                      jp_bind(jp_expr("a + s.v[999]"), state, &large)));
    EXPECT_ITEMS(all, uint32_t, 1, 2, 11, 10);
}

/* As when it appends to the queue that it reads. */
TEST(an_operator_may_change_the_count, ON_FIBERS | ON_EMULATOR | ON_GPU | IN_TURN)
{
    size_t capacity = many(4), count = capacity / 2;
    jp_view length = count_on_device(count), marks = output(JP_U8, capacity);
    jp_view places = jp_counted(jp_counting((int64_t)address(marks), JP_U64), length);
    jp_op mark_and_empty = jp_expr("(*(uint8_t *)a = 1, __atomic_store_n(s, 0, __ATOMIC_RELAXED))");
    MUST(jp_for_each(ctx, places, capacity, jp_bind_array(mark_and_empty, address(length), JP_U32)));
    EXPECT(marks, memset(unwritten(JP_U8, capacity), 1, count));
    EXPECT_ITEMS(length, uint32_t, 0);
}

/* So large a capacity takes zeroed scratch for the scan. */
TEST(a_small_count_of_a_large_capacity, EVERYWHERE)
{
    const size_t capacity = 3 << 20, counts[] = {0, 1, many(4) / 4, 1};
    jp_view sums = output(JP_U64, counts[2]), ones = jp_map(NUMBERS, jp_expr("1"), JP_U64);
    uint64_t *expected = unwritten(JP_U64, counts[2]);
    for (size_t i = 0; i < COUNT(counts); i++) {
        SAME(items_in(FIRST(counts[i]), capacity), counts[i]);
        for (size_t k = 0; k < counts[i]; k++)
            expected[k] = k + 1;
        jp_view open_ended = jp_permute(sums, NUMBERS); /* whose end the host cannot know */
        MUST(jp_inclusive_scan(ctx, jp_counted(ones, count_on_device(counts[i])), open_ended, capacity,
                               JP_SUM, JP_NONE));
        EXPECT(sums, expected);
    }
}

TEST(differences_work_in_place, SPREAD)
{
    size_t capacity = many(4);
    FOR_COUNTS (count, capacity) {
        uint32_t *items = random_items(JP_U32, capacity);
        jp_view all = input(JP_U32, items, capacity);
        MUST(jp_adjacent_difference_right(ctx, jp_counted(all, count_on_device(count)), all, capacity,
                                          JP_MINUS));
        for (size_t i = 0; i + 1 < count; i++)
            items[i] -= items[i + 1];
        EXPECT(all, items);
    }
}

/* These move one by one, leave their totals to a second kernel, and in place wait in scratch, for two
 * launches. */
TEST(large_items_keep_to_the_count, ON_FIBERS | ON_GPU | IN_TURN)
{
    const jp_type *type = blob_type(256, 16);
    const size_t capacity = 34000, counts[] = {capacity - 7, 700, 1};
    unsigned char(*items)[256] = random_items(type, capacity);
    for (size_t i = 0; i < COUNT(counts); i++) {
        jp_view count = count_on_device(counts[i]), out = output(type, capacity), last = output(type, 1);
        MUST(jp_copy(ctx, counted_input(type, items, counts[i], capacity), out, capacity));
        MUST(jp_reduce(ctx, jp_counted(out, count), last, capacity, jp_expr("b"), JP_NONE));
        EXPECT(last, items[counts[i] - 1]);
        MUST(jp_select(ctx, jp_counted(out, count), out, count, capacity, jp_expr("a.bytes[0] & 1")));
        unsigned char(*wanted)[256] = memcpy(unwritten(type, capacity), items, counts[i] * sizeof *items);
        uint32_t kept = 0;
        for (size_t k = 0; k < counts[i]; k++)
            if (items[k][0] & 1)
                memcpy(wanted[kept++], items[k], sizeof *items);
        EXPECT(out, wanted);
        EXPECT(count, &kept);
    }
}

TEST(a_graph_replays_with_another_count, ON_EMULATOR | ON_GPU)
{
    need_capture();
    void *stream = use_new_stream();
    size_t capacity = many(4);
    jp_view count = count_on_device(3), in = jp_counted(NUMBERS, count);
    MUST(jp_reduce(ctx, in, count, capacity, JP_MAX, JP_NONE));
    EXPECT_ITEMS(count, uint32_t, 2);
    begin_capture(stream);
    MUST(jp_reduce(ctx, in, count, capacity, JP_MAX, JP_NONE));
    void *graph = end_capture(stream);
    for (uint32_t given = 9; given < capacity; given *= 50) {
        refill(count, &given);
        replay(graph, stream);
        EXPECT_ITEMS(count, uint32_t, given - 1);
    }
}

TEST(what_cannot_be_counted_is_refused, ON_CPU)
{
    jp_view out = output(JP_U32, 9), three = count_on_device(3);
    FAILS(JP_ERROR_TYPE, jp_copy(ctx, jp_counted(NUMBERS, INPUT(JP_F32, float, 3)), out, 9), "in:", "count",
          "f32");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_counted(NUMBERS, jp_array(NULL, JP_U32)), out, 9),
          "in:", "NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_counted(NUMBERS, JP_NONE), out, 9), "in:", "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_reverse(jp_indexed(FIRST(3)), 9), jp_discard(JP_U32), 9),
          "in:", "reversed");
    FAILS(JP_ERROR_ARGUMENT, jp_reduce(ctx, NUMBERS, out, 9, JP_SUM, FIRST(3)), "init:", "counted");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_counted(NUMBERS, jp_permute(out, three)), out, 9), "overlaps");
    FAILS(JP_ERROR_ARGUMENT,
          jp_segmented_reduce(ctx, NUMBERS, out, 9, jp_offsets(FIRST(3), 5), JP_SUM, JP_NONE), "offsets",
          "jp_counted_segments");
    FAILS(JP_ERROR_ARGUMENT,
          jp_segmented_inclusive_scan(ctx, NUMBERS, out, 9,
                                      jp_counted_segments(jp_head_flags(NUMBERS), three), JP_SUM, JP_NONE),
          "head flags");
    FAILS(JP_ERROR_ARGUMENT,
          jp_segmented_reduce(ctx, NUMBERS, out, 9, jp_counted_segments(jp_fixed(3, 3), (jp_view){{0}}),
                              JP_SUM, JP_NONE),
          "segments:", "all zero");
    jp_kernel kernel = {.name = "f", .source = "void f(jp_view in) {}", .block = {.x = 1}};
    FAILS(JP_ERROR_ARGUMENT,
          jp_launch(ctx, &kernel, (jp_dim){.x = 1}, (jp_argument[]){jp_input(FIRST(3), 9)}, 1),
          "arguments[0]:", "no length");
    /* By the capacity. */
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_counted(jp_counting(0, JP_U8), three), jp_discard(JP_U8), 300),
          "range");
}
