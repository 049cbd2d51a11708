/* jp_sort and jp_sort_pairs with JP_LESS and JP_GREATER on numbers. */
#include "t/harness/sorting.h"

enum { DESCENDING = 4 }; /* beside KEYS_IN_PLACE and VALUES_IN_PLACE */

/* With no `value_type` this is jp_sort. */
static void check_sort(const jp_type *type, const void *keys, const jp_type *value_type, size_t n, int how)
{
    struct order order = by_number(type, how & DESCENDING);
    check_sorting(&order, keys, value_type, n, NULL, how);
}

static void check_sizes(const jp_type *type, const jp_type *value_type, int direction)
{
    FOR_SIZES (n, type->size + 4)
        check_sort(type, awkward_keys(type, n), value_type, n, direction);
    /* The plain CPU has one launch, and sorts up to 2^16 numbers as one piece. */
    size_t few = device.kind == ON_CPU ? 1 << 16 : first_switch(), most = many(type->size + 4);
    for (size_t n = few; n <= few + 1; n++)
        check_sort(type, awkward_keys(type, n), value_type, n, direction | KEYS_IN_PLACE | VALUES_IN_PLACE);
    for (int in_place = KEYS_IN_PLACE; in_place <= (value_type ? VALUES_IN_PLACE : KEYS_IN_PLACE);
         in_place++) {
        check_sort(type, awkward_keys(type, few), value_type, few, direction | in_place);
        check_sort(type, awkward_keys(type, most), value_type, most, direction | in_place);
    }
}

TEST(sorts_keys_at_every_size, EVERYWHERE)
{
    check_sizes(JP_U32, NULL, 0);
}

TEST(sorts_pairs_at_every_size, EVERYWHERE)
{
    check_sizes(JP_F32, JP_U32, 0);
}

/* A sort is the dearest compile, so only a real GPU tries each type in both directions and both forms. */
TEST_EACH(sorts_every_number, SPREAD, numbers)
{
    for (int form = 0; form < 4; form++)
        if (device.kind == ON_GPU || form == (row - numbers) % 4)
            check_sizes(row->type, form / 2 ? NULL : JP_U32, form % 2 ? DESCENDING : 0);
}

static const struct {
    const char *name;
    uint32_t mask, step;
} patterns[] = {{"all equal", 0, 0},
                {"sorted", 0, 1},
                {"reversed", 0, -1},
                {"two values", 1 << 17, 0},
                {"only the low byte", 0xff, 0},
                {"only the high byte", 0xff000000, 0},
                {"a constant byte in the middle", 0xffff00ff, 0}};

TEST_EACH(is_stable_on_uneven_keys, SPREAD, patterns)
{
    size_t n = many(8);
    uint32_t *keys = random_items(JP_U32, n);
    for (size_t i = 0; i < n; i++)
        keys[i] = (keys[i] & row->mask) + (uint32_t)i * row->step;
    check_sort(JP_F32, keys, JP_U32, n, 0);
    check_sort(JP_U32, keys, NULL, n, KEYS_IN_PLACE);
}

TEST(ties_the_zeros_and_ranks_nan_last, EVERYWHERE)
{
    jp_view keys = INPUT(JP_F32, float, 0.0f, -0.0f, 0.0f, -1), values = INPUT(JP_U32, uint32_t, 0, 1, 2, 3);
    MUST(jp_sort_pairs(ctx, keys, values, keys, values, 4, JP_LESS));
    EXPECT_ITEMS(keys, float, -1, 0.0f, -0.0f, 0.0f);
    EXPECT_ITEMS(values, uint32_t, 3, 0, 1, 2);
    refill(keys, (float[]){NAN, INFINITY, -NAN, -INFINITY});
    MUST(jp_sort_pairs(ctx, keys, values, keys, values, 4, JP_LESS));
    EXPECT_ITEMS(keys, float, -INFINITY, INFINITY, NAN, -NAN);
    EXPECT_ITEMS(values, uint32_t, 2, 0, 3, 1);
}

static const struct {
    const char *name;
    size_t bytes, align;
} value_layouts[] = {{"1 byte", 1, 1},    {"3 bytes", 3, 1},       {"16 bytes", 16, 16},
                     {"24 bytes", 24, 8}, {"1000 bytes", 1000, 1}, {"64 KiB", 65536, 4}};

TEST_EACH(carries_values_of_any_size, SPREAD, value_layouts)
{
    const jp_type *value_type = blob_type(row->bytes, row->align);
    FOR_FEW_SIZES (n, row->bytes + 2)
        check_sort(JP_I16, awkward_keys(JP_I16, n), value_type, n, (int)random_below(4));
    check_sort(JP_I16, (int16_t[]){3, 1, 2}, value_type, 3, 0);
    if (row->bytes <= 1000)
        check_sort(JP_I16, awkward_keys(JP_I16, many(8)), value_type, many(8), VALUES_IN_PLACE);
}

TEST(keys_and_values_may_change_places, SPREAD)
{
    FOR_FEW_SIZES (n, 8) {
        void *keys = awkward_keys(JP_U8, n), *values = random_items(JP_U8, n);
        jp_view first = input(JP_U8, keys, n), second = input(JP_U8, values, n);
        MUST(jp_sort_pairs(ctx, first, second, second, first, n, JP_LESS));
        EXPECT(second, gathered(JP_U8, keys, sorting_order(JP_U8, keys, n, false), n));
        EXPECT(first, gathered(JP_U8, values, sorting_order(JP_U8, keys, n, false), n));
    }
}

TEST(gives_the_order_alone, SPREAD)
{
    FOR_FEW_SIZES (n, 8) {
        void *keys = awkward_keys(JP_I32, n);
        jp_view order = output(JP_U32, n);
        MUST(jp_sort_pairs(ctx, input(JP_I32, keys, n), jp_counting(0, JP_U32), jp_discard(JP_I32), order, n,
                           JP_GREATER));
        EXPECT(order, sorting_order(JP_I32, keys, n, true));
    }
}

TEST(converts_keys_only_exactly, SPREAD)
{
    jp_view keys = INPUT(JP_I16, int16_t, 3, -32768, 32767), out = output(JP_F32, 3);
    MUST(jp_sort(ctx, keys, out, 3, JP_LESS));
    EXPECT_ITEMS(out, float, -32768, 3, 32767);
    FAILS(JP_ERROR_TYPE, jp_sort(ctx, output(JP_I32, 3), out, 3, JP_LESS), "jp_sort", "i32", "f32");
    FAILS(JP_ERROR_TYPE, jp_sort(ctx, keys, output(JP_F16, 3), 3, JP_LESS), "i16", "f16");
    FAILS(JP_ERROR_TYPE, jp_sort_pairs(ctx, keys, output(JP_I64, 3), keys, output(JP_I32, 3), 3, JP_LESS),
          "values", "i64", "i32");
}

TEST(refuses_bad_arguments_by_name, SPREAD)
{
    jp_view keys = INPUT(JP_I32, int32_t, 3, 1, 2), blobs = output(blob_type(4, 4), 3),
            out = output(JP_I32, 3);
    FAILS(JP_ERROR_ARGUMENT, jp_sort(ctx, keys, keys, 3, JP_SUM), "jp_sort: less", "sum", "no ordering");
    FAILS(JP_ERROR_ARGUMENT, jp_sort(ctx, keys, keys, 3, (jp_op){0}), "less", "all zero");
    FAILS(JP_ERROR_TYPE, jp_sort(ctx, blobs, blobs, 3, JP_LESS), "less", "blob", "jp_expr");
    FAILS(JP_ERROR_ARGUMENT, jp_sort_pairs(ctx, keys, JP_NONE, out, JP_NONE, 3, JP_LESS), "values",
          "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT, jp_sort_pairs(ctx, keys, output(JP_I32, 3), out, out, 3, JP_LESS), "out_keys",
          "out_values", "overlap");
    FAILS(JP_ERROR_ARGUMENT, jp_sort_pairs(ctx, keys, jp_array(NULL, JP_I32), keys, out, 3, JP_LESS),
          "values", "NULL");
}
