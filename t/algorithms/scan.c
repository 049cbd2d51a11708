/* jp_inclusive_scan and jp_exclusive_scan. */
#include "t/harness/combining.h"
#include "t/harness/harness.h"

static const struct form {
    const char *name;
    jp_status (*call)(jp_context *, jp_view, jp_view, size_t, jp_op, jp_view);
    bool inclusive, with_init, deterministic;
} forms[] = {{"inclusive", jp_inclusive_scan, true, false, false},
             {"exclusive from init", jp_exclusive_scan, false, true, false},
             {"deterministic inclusive from init", jp_inclusive_scan, true, true, true},
             {"deterministic exclusive from init", jp_exclusive_scan, false, true, true}},
  exclusive_from_identity = {"exclusive", jp_exclusive_scan, false, false, false};

static void check_builtin(const struct form *form, const jp_type *type, const char *op)
{
    MUST(jp_set_deterministic(ctx, form->deterministic));
    FOR_SIZES (n, type->size) {
        void *items = random_operands(type, n, op),
             *init = form->with_init ? random_operands(type, 1, op) : NULL;
        jp_view in = input(type, items, n), out = random_below(2) ? in : output(type, n);
        MUST(form->call(ctx, in, out, n, jp_builtin_op(op), init ? jp_constant(init, type) : JP_NONE));
        EXPECT(out, item_at(type, running_totals(type, items, n, op, init), form->inclusive));
    }
}

TEST(sums_around_every_tile_size, EVERYWHERE)
{
    FOR_ALL_TILES (n)
        try_algorithm(algorithm_named("jp_inclusive_scan"), n);
}

TEST_EACH(sums_every_number, SPREAD, numbers)
{
    check_builtin(&forms[(row - numbers) % COUNT(forms)], row->type, row->type == JP_BOOL ? "or" : "sum");
}

TEST_EACH(starts_from_the_identity_of_each_builtin, SPREAD, builtin_cases)
{
    check_builtin(&exclusive_from_identity, row->type, row->op);
}

static void check_intervals(const struct form *form, const jp_type *type)
{
    MUST(jp_set_deterministic(ctx, form->deterministic));
    FOR_SIZES (n, type->size) {
        void *items = unit_intervals(type, n + 1);
        jp_view in = input(type, item_at(type, items, form->with_init), n), out = output(type, n);
        MUST(
            form->call(ctx, in, out, n, join_intervals(), form->with_init ? input(type, items, 1) : JP_NONE));
        EXPECT(out, item_at(type, joined_intervals(type, n + 1), form->inclusive && form->with_init));
    }
}

TEST_EACH(keeps_order_and_sees_no_junk, EVERYWHERE, forms)
{
    check_intervals(row, interval_type(8));
}

TEST_EACH(scans_large_items, SPREAD, interval_cases)
{
    if (row->bytes > 1024)
        skip_if_light();
    check_intervals(&forms[(row - interval_cases) % COUNT(forms)], interval_type(row->bytes));
}

static const struct {
    const char *name;
    const jp_type *type;
} narrow[] = {{"u8", JP_U8}, {"u16", JP_U16}, {"u32", JP_U32}, {"u64", JP_U64}};

TEST_EACH(writes_at_every_offset_from_a_vector, ON_FIBERS | ON_GPU, narrow)
{
    const jp_type *type = row->type;
    size_t n = 1 << 15, spare = 16 / type->size;
    void *items = random_items(type, n);
    const void *sums = item_at(type, running_totals(type, items, n, "sum", NULL), 1);
    jp_view in = input(type, items, n);
    for (size_t offset = 0; offset < spare; offset++) {
        jp_view out = output(type, n + spare);
        void *wanted = unwritten(type, n + spare);
        memcpy(item_at(type, wanted, offset), sums, n * type->size);
        MUST(jp_inclusive_scan(ctx, in, jp_array(address(out) + offset * type->size, type), n, JP_SUM,
                               JP_NONE));
        EXPECT(out, wanted);
    }
}

TEST(composes_functions_left_first, SPREAD)
{
    size_t n = many(sizeof(affine));
    affine *items = random_items(&affine_type, n);
    for (size_t i = 0; i < n; i++)
        items[i].a |= 1;
    jp_view array = input(&affine_type, items, n);
    MUST(jp_inclusive_scan(ctx, array, array, n, COMPOSE_AFFINE, JP_NONE));
    for (size_t i = 1; i < n; i++)
        items[i] = (affine){items[i - 1].a * items[i].a, items[i - 1].b * items[i].a + items[i].b};
    EXPECT(array, items);
}

TEST(accumulates_in_the_type_of_the_output, EVERYWHERE)
{
    jp_view out = output(JP_U32, 3);
    MUST(jp_inclusive_scan(ctx, INPUT(JP_U8, uint8_t, 200, 100, 50), out, 3, JP_SUM, JP_NONE));
    EXPECT_ITEMS(out, uint32_t, 200, 300, 350);
    FAILS(JP_ERROR_TYPE, jp_inclusive_scan(ctx, output(JP_I64, 3), output(JP_I32, 3), 3, JP_SUM, JP_NONE),
          "jp_inclusive_scan", "i64", "i32");
}

TEST(a_nan_stays_to_the_end, SPREAD)
{
    size_t n = many(4), place = n / 3;
    float *items = random_operands(JP_F32, n, "max");
    items[place] = NAN;
    jp_view out = output(JP_F32, n);
    MUST(jp_inclusive_scan(ctx, input(JP_F32, items, n), out, n, JP_MAX, JP_NONE));
    const float *got = fetch(out);
    for (size_t i = 0; i < n; i++)
        SAME(!!isnan(got[i]), i >= place);
}

TEST(reads_init_when_its_turn_comes, SPREAD)
{
    jp_view in = INPUT(JP_U32, uint32_t, 1, 2, 3), total = output(JP_U32, 1), out = output(JP_U32, 3);
    MUST(jp_reduce(ctx, in, total, 3, JP_SUM, JP_NONE));
    MUST(jp_exclusive_scan(ctx, in, out, 3, JP_SUM, total));
    EXPECT_ITEMS(out, uint32_t, 6, 7, 9);
    EXPECT_ITEMS(total, uint32_t, 6);
}

TEST(an_exclusive_scan_by_the_users_operator_needs_init, SPREAD)
{
    FAILS(JP_ERROR_ARGUMENT,
          jp_exclusive_scan(ctx, output(JP_I32, 3), output(JP_I32, 3), 3, jp_expr("a + b"), JP_NONE),
          "jp_exclusive_scan", "init");
}
