/* jp_transpose, and the reductions and scans of its columns, which are mostly read row by row. */
#include "t/harness/harness.h"

struct matrices {
    size_t count, rows, columns;
};

static size_t items_in(struct matrices shape)
{
    return shape.count * shape.rows * shape.columns;
}

/* Where each item lies, once it is stored row after row. */
static uint32_t *by_rows(struct matrices shape)
{
    uint32_t *places = room(items_in(shape) * sizeof *places), *next = places;
    for (size_t matrix = 0; matrix < shape.count; matrix++)
        for (size_t row = 0; row < shape.rows; row++)
            for (size_t column = 0; column < shape.columns; column++)
                *next++ = (matrix * shape.columns + column) * shape.rows + row;
    return places;
}

TEST(reads_and_writes_each_matrix_by_columns, SPREAD)
{
    jp_view in = jp_transpose(jp_counting(0, JP_U8), 2, 3), out = output(JP_U8, 12);
    MUST(jp_copy(ctx, in, jp_transpose(out, 1, 1), 12));
    EXPECT_ITEMS(out, uint8_t, 0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11);
    erase(out);
    MUST(jp_copy(ctx, jp_transpose(jp_counting(0, JP_U8), 1, 9), jp_transpose(out, 3, 2), 8));
    EXPECT_ITEMS(out, uint8_t, 0, 3, 1, 4, 2, 5, 6, UNWRITTEN, 7, UNWRITTEN, UNWRITTEN, UNWRITTEN);
}

TEST(is_checked_by_whole_matrices, ON_CPU)
{
    jp_view all = output(JP_U8, 20), out = jp_discard(JP_U8);
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_transpose(all, 2, 3), jp_array(address(all) + 11, JP_U8), 7),
          "out overlaps in");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_transpose(all, 2, 3), all, 6), "must be identical");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_transpose(jp_counting(0, JP_U8), 2, 200), out, 2),
          "range of u8");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_transpose(jp_reverse(all, 11), 2, 3), out, 7), "12 are used");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_reverse(jp_transpose(jp_reverse(all, 11), 2, 3), 7), out, 1),
          "12 are used");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_transpose(all, 0, 3), out, 1), "jp_copy: in", "0 rows");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_transpose(all, 1UL << 32, 1UL << 32), out, 1), "jp_transpose");
    FAILS(JP_ERROR_ARGUMENT, jp_copy(ctx, jp_transpose(jp_counted(all, count_on_device(1)), 2, 3), out, 6),
          "counted", "transposed");
    MUST(jp_copy(ctx, jp_transpose(all, 0, 0), out, 0));
}

static const struct combining {
    const char *name;
    enum { REDUCE, INCLUSIVE, EXCLUSIVE } form;
    struct operation operation;
} cases[] = {{"reduce 8 bytes", REDUCE, INTERVALS(8, true)},
             {"reduce f32", REDUCE, BUILTIN(max, F32, false)},
             {"reduce 12 bytes", REDUCE, INTERVALS(12, false)},
             {"reduce 40 bytes", REDUCE, INTERVALS(40, true)},
             {"inclusive 40 bytes", INCLUSIVE, INTERVALS(40, false)},
             {"inclusive u16", INCLUSIVE, BUILTIN(sum, U16, true)},
             {"exclusive f64", EXCLUSIVE, BUILTIN(sum, F64, false)}};

/* A scan's output has `out_shape`. The segments need not be the columns of either. */
static void check(const struct combining *c, struct matrices shape, struct matrices out_shape, size_t length,
                  size_t count)
{
    size_t n = items_in(shape), deferred = deferred_count();
    struct operands items = random_operands_of(c->operation, n);
    const jp_type *type = items.type;
    struct layout layout = {jp_fixed(length, count), count, room(count * sizeof *layout.spans)};
    for (size_t s = 0; s < count; s++)
        layout.spans[s] = (struct span){s * length, (s + 1) * length};
    jp_view in = jp_transpose(input(type, gathered(type, items.items, by_rows(shape), n), n), shape.rows,
                              shape.columns);
    jp_view out = output(type, c->form == REDUCE ? count : n);
    void *wanted = contents(out);
    if (c->form == REDUCE) {
        MUST(jp_segmented_reduce(ctx, in, out, n, layout.segments, items.combine, items.init));
        reduce_spans(&items, layout, wanted);
    } else {
        MUST((c->form == INCLUSIVE ? jp_segmented_inclusive_scan : jp_segmented_exclusive_scan)(
            ctx, in, jp_transpose(out, out_shape.rows, out_shape.columns), n, layout.segments, items.combine,
            items.init));
        scan_spans(&items, layout, c->form == INCLUSIVE, wanted);
        wanted = gathered(type, wanted, by_rows(out_shape), n);
    }
    EXPECT(out, wanted);
    run_deferred(deferred);
}

static void check_columns(const struct combining *c, struct matrices shape)
{
    check(c, shape, shape, shape.rows, shape.count * shape.columns);
}

TEST_EACH(combines_columns_in_order, ON_CPU | ON_GPU, cases)
{
    const struct matrices shapes[] = {{1, 1, 1},     {1, 1, 5},     {2, 9, 1},     {1, 0, 4},
                                      {3, 5, 0},     {1, 70001, 3}, {2, 530, 700}, {2, 6, 4099},
                                      {30011, 3, 4}, {1, 257, 2049}};
    check_columns(row, shapes[0]);
    uint64_t modules = modules_fetched();
    for (size_t i = 1; i < COUNT(shapes); i++)
        check_columns(row, shapes[i]);
    for (size_t round = 0; round < 30; round++)
        check_columns(row, (struct matrices){1 + random_below(3), 1 + random_below(1 << random_below(10)),
                                             1 + random_below(1 << random_below(10))});
    SAME(modules_fetched(), modules);
}

TEST_EACH(combines_segments_that_are_not_the_columns, ON_CPU, cases)
{
    const struct matrices shape = {2, 6, 10};
    check(row, shape, shape, 4, 30);
    check(row, shape, shape, 6, 15);
    check(row, shape, shape, 6, 10);
    check(row, shape, (struct matrices){4, 6, 5}, 6, 20);
    check(row, shape, (struct matrices){1, 12, 10}, 6, 20);
}

TEST_EACH(combines_columns_on_any_device, SPREAD, cases)
{
    const struct matrices shapes[] = {{3, 37, 21}, {1, 1, 5}, {2, 16, 300}, {1, many(8) + 1, 2}, {2, 259, 9}};
    for (size_t i = 0; i < COUNT(shapes); i++)
        check_columns(row, shapes[i]);
    check(row, shapes[0], shapes[0], 21, 100);
}

TEST(takes_columns_through_maps_and_zips, ON_CPU)
{
    jp_view bytes = jp_transpose(INPUT(JP_U8, uint8_t, 200, 1, 100, 2, 50, 3), 3, 2);
    jp_view weights[] = {bytes, jp_constant(&(int){2}, JP_I32)};
    jp_view fields[] = {bytes, jp_map_n(weights, 2, JP_PRODUCT, JP_I32)};
    jp_view sums = output(JP_U32, 6), doubled = output(JP_I32, 6);
    jp_view outs[] = {jp_transpose(sums, 3, 2), jp_transpose(doubled, 3, 2)};
    MUST(jp_segmented_inclusive_scan(ctx, jp_zip(fields, 2, NULL), jp_zip(outs, 2, NULL), 6, jp_fixed(3, 2),
                                     JP_SUM, JP_NONE));
    EXPECT_ITEMS(sums, uint32_t, 200, 1, 300, 3, 350, 6);
    EXPECT_ITEMS(doubled, int32_t, 400, 2, 600, 6, 700, 12);
}

TEST(maps_each_item_of_short_columns_once, ON_FIBERS | IN_TURN)
{
    enum { ROWS = 3, COLUMNS = 50, N = ROWS * COLUMNS };
    jp_view calls = output(JP_U32, 1);
    MUST(jp_copy(ctx, jp_counting(0, JP_U32), calls, 1));
    jp_op noted = jp_bind_array(jp_expr("(__atomic_fetch_add((uint32_t *)s, 1, __ATOMIC_RELAXED), a)"),
                                address(calls), JP_U32);
    jp_view in = jp_map(jp_transpose(jp_counting(0, JP_U32), ROWS, COLUMNS), noted, JP_U32);
    MUST(jp_segmented_reduce(ctx, in, jp_discard(JP_U32), N, jp_fixed(ROWS, COLUMNS), JP_SUM, JP_NONE));
    EXPECT_ITEMS(calls, uint32_t, N);
}

TEST(a_column_keeps_its_first_nan_or_zero, ON_CPU | ON_GPU)
{
    const uint32_t nan = 0x7fc00001, other_nan = 0xffc00002, minus_zero = 0x80000000, one = 0x3f800000;
    const uint32_t items[] = {one, one, 0,         minus_zero, nan, minus_zero, one, 0,
                              0,   one, other_nan, 0,          one, one,        one};
    jp_view out = output(JP_F32, 3);
    MUST(jp_segmented_reduce(ctx, jp_transpose(input(JP_F32, items, 15), 5, 3), out, 15, jp_fixed(5, 3),
                             JP_MIN, JP_NONE));
    EXPECT_ITEMS(out, uint32_t, minus_zero, nan, 0);
}

TEST(float_sums_of_columns_repeat_and_round_little, ON_CPU | ON_GPU)
{
    const size_t rows = 1 << 20, columns = 3, n = rows * columns;
    jp_view in = jp_transpose(input(JP_F32, mixed_magnitudes(n), n), rows, columns), out = output(JP_F32, n);
    jp_segments segments = jp_fixed(rows, columns);
    REPEATS_ITS_BITS(
        jp_segmented_inclusive_scan(ctx, in, jp_transpose(out, rows, columns), n, segments, JP_SUM, JP_NONE),
        out);
    jp_view tenths = jp_transpose(input(JP_F32, repeated(JP_F32, &(float){0.1F}, n), n), rows, columns);
    MUST(jp_segmented_reduce(ctx, tenths, out, n, segments, JP_SUM, JP_NONE));
    /* Adding them one by one is off by a hundredth. */
    CHECK(fabs(*(const float *)fetch(out) / (0.1 * rows) - 1) < 1e-4);
}
