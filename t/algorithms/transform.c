/* jp_transform, jp_transform_n and jp_for_each. */
#include "t/harness/harness.h"

TEST(transforms_at_every_size, EVERYWHERE)
{
    FOR_SIZES (n, 4)
        try_algorithm(algorithm_named("jp_transform"), n);
}

TEST_EACH(does_arithmetic_on_every_number, SPREAD, numbers)
{
    const jp_type *type = row->type;
    FOR_FEW_SIZES (n, type->size) {
        void *items = room(n * type->size), *wanted = room(n * type->size);
        for (size_t i = 0; i < n; i++) {
            set_real(type, items, i, (double)random_below(11));
            set_real(type, wanted, i, real_at(type, items, i) * (real_at(type, items, i) + 2));
        }
        jp_view out = output(type, n);
        MUST(jp_transform(ctx, input(type, items, n), out, n, jp_expr("a * (a + 2)")));
        EXPECT(out, wanted);
    }
}

JP_STRUCT(planar, { float x, y; });

/* x * x is inexact, so a fused x * x - y * y would not be 0. */
TEST(vectors_do_not_fuse_complex_products, ON_CPU)
{
    enum { N = 100 };
    planar items[N], squares[N];
    for (size_t i = 0; i < N; i++) {
        items[i] = (planar){1 + 0x1p-12f, 1 + 0x1p-12f};
        squares[i] = (planar){0, 2 + 0x1p-10f};
    }
    jp_view pair[] = {input(JP_C64, items, N), input(JP_C64, items, N)}, out = output(JP_C64, N);
    MUST(jp_transform_n(ctx, pair, 2, out, N, JP_PRODUCT));
    EXPECT(out, squares);

    pair[0] = input(&planar_type, items, N);
    pair[1] = input(&planar_type, items, N);
    out = output(&planar_type, N);
    MUST(jp_transform_n(ctx, pair, 2, out, N,
                        jp_expr("(planar){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}")));
    EXPECT(out, squares);
}

static const struct {
    const char *name;
    const jp_type *from, *to;
    double values[6];
} assignments[] = {
    {"i64 to u8 wraps", JP_I64, JP_U8, {-1, 256, 257, 1e15, 255, 0}},
    {"f64 to i32 truncates", JP_F64, JP_I32, {-2.9, 2.9, 0.5, -0.5, 2147483647.5, -2147483648.5}},
    {"f32 to bool compares with zero", JP_F32, JP_BOOL, {0.25, 0, -0.0, 256, -1, NAN}},
    {"f64 to i128 keeps the high bits", JP_F64, JP_I128, {1e30, -1e30, 0x1p64, -0x1p126, -1.5, 0}},
    {"f32 to bf16 rounds to even", JP_F32, JP_BF16, {257, 259, 0x1.0101p8, 3.4e38, -1e-40, INFINITY}},
    {"f64 to f16 rounds once",
     JP_F64,
     JP_F16,
     {0x1.0020000001p0, 0x1.002p0, 65519.99, 65520, 0x1.0001p-25, -0.0}},
};

TEST_EACH(a_result_converts_as_in_an_assignment, SPREAD, assignments)
{
    size_t n = COUNT(row->values);
    void *items = reals(row->from, row->values, n);
    jp_view out = output(row->to, n);
    MUST(jp_transform(ctx, input(row->from, items, n), out, n, jp_expr("a")));
    EXPECT(out, converted(row->to, row->from, items, n));
}

TEST(takes_inputs_of_different_types, EVERYWHERE)
{
    FOR_FEW_SIZES (n, 8) {
        uint8_t *a = random_items(JP_U8, n);
        int32_t *b = random_items(JP_I32, n);
        double *c = random_operands(JP_F64, n, "sum"), *wanted = room(n * sizeof *wanted);
        for (size_t i = 0; i < n; i++)
            wanted[i] = a[i] * c[i] - b[i];
        jp_view in[] = {input(JP_U8, a, n), input(JP_I32, b, n), input(JP_F64, c, n)},
                out = output(JP_F64, n);
        MUST(jp_transform_n(ctx, in, 3, out, n, jp_expr("a * c - b")));
        EXPECT(out, wanted);
    }
}

TEST(takes_sixteen_inputs_and_no_more, SPREAD)
{
    jp_view in[17], out = output(JP_U64, 2);
    for (int i = 0; i < 17; i++)
        in[i] = INPUT(JP_U64, uint64_t, i, 15 - i);
    jp_op digits = jp_expr("a | b << 4 | c << 8 | d << 12 | e << 16 | f << 20 | g << 24 | h << 28 | i << 32 |"
                           "j << 36 | k << 40 | l << 44 | m << 48 | n << 52 | o << 56 | p << 60");
    MUST(jp_transform_n(ctx, in, 16, out, 2, digits));
    EXPECT_ITEMS(out, uint64_t, 0xfedcba9876543210, 0x0123456789abcdef);
    FAILS(JP_ERROR_LIMIT, jp_transform_n(ctx, in, 17, out, 2, digits), "jp_transform_n", "16");
    FAILS(JP_ERROR_ARGUMENT, jp_transform_n(ctx, in, 0, out, 2, digits), "jp_transform_n", "count");
    FAILS(JP_ERROR_ARGUMENT, jp_transform_n(ctx, NULL, 2, out, 2, digits), "jp_transform_n", "NULL");
}

TEST(writes_over_its_second_input, SPREAD)
{
    FOR_FEW_SIZES (n, 4) {
        uint32_t *x = random_items(JP_U32, n), *y = random_items(JP_U32, n);
        jp_view in[] = {input(JP_U32, x, n), input(JP_U32, y, n)};
        MUST(jp_transform_n(ctx, in, 2, in[1], n, jp_expr("3 * a + b")));
        for (size_t i = 0; i < n; i++)
            y[i] += 3 * x[i];
        EXPECT(in[1], y);
    }
}

/* The operator's own writes show what it was given: each item once, and nothing else. */
TEST(sees_each_item_and_no_other, EVERYWHERE)
{
    const char *source = "int visit(uint32_t a, void *visits) { return ++((uint32_t *)visits)[a]; }";
    FOR_FEW_SIZES (n, 4) {
        jp_view visits = input(JP_U32, counted(0, n), n);
        char *pointer = address(visits);
        jp_op visit = jp_bind(jp_function("visit", source), &pointer, JP_POINTER);
        MUST(jp_transform(ctx, input(JP_U32, random_permutation(n), n), jp_discard(JP_I32), n, visit));
        EXPECT(visits, counted(1, n));
    }
}

TEST(has_no_default_operator, SPREAD)
{
    FAILS(JP_ERROR_ARGUMENT, jp_transform(ctx, jp_counting(0, JP_I32), output(JP_I32, 3), 3, JP_DEFAULT),
          "jp_transform: f", "JP_DEFAULT");
}

/* Unrolled like any other, this took minutes to compile, and then more stack than an AMD GPU has. */
TEST(makes_small_results_from_the_largest_operands, EVERYWHERE)
{
    enum { BYTES = 4096, N = 70 };
    const jp_type *line = &(jp_type){
        .name = "line", .source = "typedef struct { uint8_t bytes[4096]; } line;", .size = BYTES, .align = 1};
    const uint8_t *a = random_items(line, N), *b = random_items(line, N);
    uint8_t wanted[N];
    for (size_t i = 0; i < N; i++)
        wanted[i] = a[i * BYTES + b[i * BYTES] * 16] ^ b[i * BYTES + BYTES - 1];
    jp_op f = jp_function(
        "f", "int f(const line *a, const line *b) { return a->bytes[b->bytes[0] * 16] ^ b->bytes[4095]; }");
    jp_view out = output(JP_U8, N);
    MUST(jp_transform_n(ctx, (jp_view[]){input(line, a, N), input(line, b, N)}, 2, out, N, f));
    EXPECT(out, wanted);
}

TEST(makes_large_results_from_small_items, SPREAD)
{
    const jp_type *line = &(jp_type){
        .name = "line", .source = "typedef struct { uint32_t words[40]; } line;", .size = 160, .align = 4};
    jp_view out = output(line, 2);
    MUST(jp_copy(ctx, INPUT(JP_U32, uint32_t, 7, 8),
                 jp_map_output(out, jp_expr("(line){{a, 2 * a}}"), JP_U32), 2));
    EXPECT(out, ((uint32_t[80]){7, 14, [40] = 8, 16}));
}

/* A second visit would add again, and one past the end would reach the guard. */
TEST(for_each_visits_every_item_once, EVERYWHERE)
{
    const char *source = "void visit(uint32_t place, uint32_t *counts) { counts[place] += 1; }";
    FOR_SIZES (n, 4) {
        jp_view counts = input(JP_U32, counted(0, n), n), places = input(JP_U32, counted(0, n), n);
        MUST(jp_for_each(ctx, places, n,
                         jp_bind_array(jp_function("visit", source), address(counts), JP_U32)));
        EXPECT(counts, counted(1, n));
    }
}

JP_STRUCT(wide_item, { uint32_t place, unused[30], value; });

TEST(for_each_lets_an_expression_write_from_large_items, SPREAD)
{
    FOR_FEW_SIZES (n, sizeof(wide_item)) {
        wide_item *items = random_items(&wide_item_type, n);
        uint32_t *wanted = room(n * sizeof *wanted);
        for (size_t i = 0; i < n; i++)
            wanted[items[i].place = n - 1 - i] = items[i].value;
        jp_view out = output(JP_U32, n);
        jp_op scatter = jp_bind_array(jp_expr("s[a.place] = a.value"), address(out), JP_U32);
        MUST(jp_for_each(ctx, input(&wide_item_type, items, n), n, scatter));
        EXPECT(out, wanted);
    }
}

TEST(for_each_refuses_what_can_have_no_effect, ON_CPU)
{
    jp_view in = output(JP_U32, 4);
    FAILS(JP_ERROR_ARGUMENT, jp_for_each(ctx, in, 4, JP_IDENTITY), "jp_for_each: f", "JP_IDENTITY");
    FAILS(JP_ERROR_ARGUMENT, jp_for_each(ctx, in, 4, jp_not(jp_expr("a"))), "jp_for_each: f", "jp_not");
    FAILS(JP_ERROR_ARGUMENT, jp_for_each(ctx, in, 4, JP_DEFAULT), "jp_for_each: f", "JP_DEFAULT");
    FAILS(JP_ERROR_ARGUMENT, jp_for_each(ctx, jp_array(NULL, JP_U32), 4, jp_expr("a")), "jp_for_each: in",
          "NULL");
}
