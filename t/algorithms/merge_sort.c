/* jp_sort and jp_sort_pairs with a comparator that has no key, or too wide a one. */
#include "t/harness/sorting.h"

TEST(sorts_keys_at_every_size, EVERYWHERE)
{
    struct order order = by_top_byte();
    FOR_SIZES (n, 4)
        check_sorting(&order, random_items(JP_U32, n), NULL, n, NULL, any_places());
}

/* Each number of passes starts in another buffer, and ends with another number of runs. */
TEST(sorts_pairs_in_any_number_of_tiles, EVERYWHERE)
{
    struct order order = by_top_byte();
    for (size_t n = 300; n < heavy_or(3000000, many(device.kind == ON_CPU ? 4 : 8)); n += n / 2 + 1) {
        size_t deferred = deferred_count();
        check_sorting(&order, random_items(JP_U32, n), JP_U32, n, NULL, any_places());
        run_deferred(deferred);
    }
}

TEST(is_stable_on_uneven_keys, SPREAD)
{
    struct order order = by_top_byte();
    size_t n = many(8);
    for (int pattern = 0; pattern < 5; pattern++) {
        uint32_t *keys = random_items(JP_U32, n);
        for (size_t i = 0; i < n; i++) {
            uint32_t tops[] = {7, i * 256 / n, 255 - i * 256 / n, keys[i] >> 31, 255 / (1 + (keys[i] >> 24))};
            keys[i] = tops[pattern] << 24 | (keys[i] & 0xffffff);
        }
        check_sorting(&order, keys, NULL, n, NULL, any_places());
    }
}

static const struct {
    const char *name;
    size_t key, key_align, value, value_align;
} layouts[] = {
    {"keys of 3 bytes, values of 1", 3, 1, 1, 1},       {"keys of 16 bytes", 16, 4, 0, 0},
    {"the largest that are carried", 32, 32, 47, 1},    {"the smallest values by index", 17, 1, 33, 1},
    {"the smallest keys by index", 33, 1, 0, 0},        {"values of 64 KiB", 1, 1, 65536, 4},
    {"keys of 4 KiB, values of 2 bytes", 4096, 8, 2, 2}};

/* Two types cannot share a name, so the values' is another. */
static const jp_type *value_type(size_t bytes, size_t align)
{
    jp_type *type = room(sizeof *type);
    *type = (jp_type){"load", text("typedef struct { _Alignas(%zu) char bytes[%zu]; } load;", align, bytes),
                      bytes, .align = align};
    return type;
}

TEST_EACH(sorts_items_of_any_size, SPREAD, layouts)
{
    struct order order = by_last_byte(row->key, row->key_align);
    const jp_type *value = row->value ? value_type(row->value, row->value_align) : NULL;
    FOR_FEW_SIZES (n, row->key + row->value) {
        check_sorting(&order, random_items(order.key, n), value, n, NULL, 0);
        check_sorting(&order, random_items(order.key, n), value, n, NULL, 1 + (int)random_below(3));
    }
}

TEST(sorts_structs_that_are_only_as_aligned_as_their_type, SPREAD)
{
    struct order order = by_last_byte(16, 4);
    size_t n = many(16), words = 4 * n + 1;
    uint32_t *items = random_items(JP_U32, words);
    jp_view array = input(JP_U32, items, words);
    for (size_t skipped = 0; skipped < 2; skipped++) {
        jp_view keys = jp_array(address(array) + 4 * skipped, order.key);
        MUST(jp_sort(ctx, keys, keys, n, order.less));
        memcpy(items + skipped, in_order(&order, items + skipped, n), 16 * n);
        EXPECT(array, items);
    }
}

TEST(large_values_move_once, ON_FIBERS | IN_TURN)
{
    const jp_type *value = blob_type(100, 4);
    size_t n = 100000;
    jp_view keys = input(JP_U32, random_items(JP_U32, n), n);
    for (int merging = 0; merging < 2; merging++) {
        jp_view values = input(value, random_items(value, n), n), out = output(value, n);
        MUST(jp_sort_pairs(ctx, keys, values, jp_discard(JP_U32), out, n,
                           merging ? jp_expr("max(a, b) != a") : JP_LESS));
        EXPECT(out, gathered(value, fetch(values), sorting_order(JP_U32, fetch(keys), n, false), n));
        CHECK(jp_scratch_size(ctx) < n * value->size / 2); /* so they cannot have stopped on the way */
    }
}

struct mixed {
    float real;
    int16_t whole;
};

TEST(orders_zips_by_field_with_nan_highest, SPREAD)
{
    static const float few[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0f, -0.0f, 1};
    static const jp_type mixed_type = {.size = sizeof(struct mixed)};
    for (int descending = 0; descending < 2; descending++) {
        struct order order = {&mixed_type, .fields = {{JP_F32}, {JP_I16, 4}}, .options = {descending}};
        FOR_FEW_SIZES (n, 8) {
            struct mixed *keys = room(n * sizeof *keys);
            float *reals = room(n * sizeof *reals);
            int16_t *wholes = random_items(JP_I16, n);
            for (size_t i = 0; i < n; i++)
                keys[i] = (struct mixed){reals[i] = few[random_below(COUNT(few))], wholes[i] %= 5};
            jp_view columns[] = {input(JP_F32, reals, n), input(JP_I16, wholes, n)},
                    zip = jp_zip(columns, 2, NULL);
            jp_view indices = output(JP_U32, n);
            MUST(jp_sort_pairs(ctx, zip, jp_counting(0, JP_U32), zip, indices, n,
                               descending ? JP_GREATER : JP_LESS));
            const uint32_t *wanted = stable_order(&order, keys, n);
            EXPECT(indices, wanted);
            EXPECT(columns[0], gathered(JP_F32, reals, wanted, n));
            EXPECT(columns[1], gathered(JP_I16, wholes, wanted, n));
        }
    }
}

TEST(sorts_indices_by_a_table, SPREAD)
{
    FOR_FEW_SIZES (n, 8) {
        int8_t *table = random_items(JP_I8, n);
        jp_view order = output(JP_U32, n);
        MUST(jp_sort(
            ctx, jp_counting(0, JP_U32), order, n,
            jp_bind_array(jp_expr("min(s[a], s[b]) != s[a]"), address(input(JP_I8, table, n)), JP_I8)));
        EXPECT(order, sorting_order(JP_I8, table, n, true));
    }
}

static void check_bad_sort(jp_op less, size_t n)
{
    float *keys = marked_keys(n);
    jp_view out = output(JP_F32, n);
    MUST(jp_sort(ctx, input(JP_F32, keys, n), out, n, less));
    check_permutation(out, keys, n);
}

TEST(a_bad_comparator_loses_nothing_and_sees_no_junk, EVERYWHERE)
{
    jp_view switches;
    jp_op less = bad_comparator(&switches);
    for (uint32_t which = 0; which < BAD_COMPARATORS; which++) {
        refill(switches, (uint32_t[]){which, 0});
        FOR_FEW_SIZES (n, 16)
            check_bad_sort(less, n);
        /* Threads, not waves, cut so many tiles. */
        if (device.kind == ON_FIBERS)
            check_bad_sort(less, many(8));
        MUST(jp_set_config(ctx, "merge_sort", "planning_threshold", 1));
        check_bad_sort(less, device.kind == ON_GPU ? 300000 : 35000);
        MUST(jp_set_config(ctx, "merge_sort", "planning_threshold", 0));
        EXPECT_ITEMS(switches, uint32_t, which, 0);
    }
}

static void check_inside(jp_op less, size_t n)
{
    jp_view out = output(JP_U32, n);
    MUST(jp_sort(ctx, input(JP_U32, counted(0, n), n), out, n, less));
    const uint32_t *items = fetch(out);
    for (size_t i = 0; i < n; i++)
        CHECK(items[i] < n);
}

/* The counter is a race where several threads run, which the emulator would report. */
TEST(a_comparator_that_changes_its_answers_stays_inside, ON_CPU | ON_FIBERS | ON_GPU)
{
    jp_view counter = INPUT(JP_U32, uint32_t, 1);
    jp_op less = jp_bind_array(jp_expr("(*(volatile uint32_t *)s = *s * 1664525u + 1013904223u + a) >> 31"),
                               address(counter), JP_U32);
    FOR_FEW_SIZES (n, 16)
        check_inside(less, n);
    MUST(jp_set_config(ctx, "merge_sort", "planning_threshold", 1));
    check_inside(less, 100000);
    fetch(counter);
}

TEST(refuses_what_a_comparator_cannot_take, SPREAD)
{
    jp_view large = output(blob_type(4097, 1), 2), keys = INPUT(JP_I64, int64_t, 2, 1);
    FAILS(JP_ERROR_LIMIT, jp_sort(ctx, large, large, 2, jp_expr("a.bytes[0] < b.bytes[0]")), "less", "4096");
    FAILS(JP_ERROR_TYPE,
          jp_sort(ctx, keys, keys, 2, jp_function("f", "int f(int a, int b) { return a < b; }")), "less",
          "i64", "i32");
}
