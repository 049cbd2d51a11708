/* Operators: the built-in ones, how functions take their operands, and state. */
#include "t/harness/harness.h"

JP_STRUCT(line, { float slope, offset; });

static const struct {
    const char *name;
    const jp_op *op;
    int32_t results[3];
} builtins[] = {{"sum", &JP_SUM, {9, 10, 5}},     {"product", &JP_PRODUCT, {18, 25, -14}},
                {"minus", &JP_MINUS, {3, 0, -9}}, {"min", &JP_MIN, {3, 5, -2}},
                {"max", &JP_MAX, {6, 5, 7}},      {"and", &JP_AND, {2, 5, 6}},
                {"or", &JP_OR, {7, 5, -1}},       {"xor", &JP_XOR, {5, 0, -7}},
                {"equal", &JP_EQUAL, {0, 1, 0}},  {"not_equal", &JP_NOT_EQUAL, {1, 0, 1}},
                {"less", &JP_LESS, {0, 0, 1}},    {"greater", &JP_GREATER, {1, 0, 0}}};

TEST(each_builtin_works_as_a_constant_and_by_name, SPREAD)
{
    jp_view in[] = {INPUT(JP_I32, int32_t, 6, 5, -2), INPUT(JP_I32, int32_t, 3, 5, 7)};
    /* Four to a kernel, since compiles are the cost. */
    for (size_t first = 0; first < COUNT(builtins); first += 4)
        for (int by_name = 0; by_name < 2; by_name++) {
            jp_view results[4], out[4];
            for (size_t i = 0; i < 4; i++) {
                jp_op op = by_name ? jp_builtin_op(builtins[first + i].name) : *builtins[first + i].op;
                results[i] = jp_map_n(in, 2, op, JP_I32);
                out[i] = output(JP_I32, 3);
            }
            MUST(jp_copy(ctx, jp_zip(results, 4, NULL), jp_zip(out, 4, NULL), 3));
            for (size_t i = 0; i < 4; i++)
                check_array(builtins[first + i].name, out[i], builtins[first + i].results, SIZE_MAX);
        }
}

TEST(the_other_constants_have_functions_too, SPREAD)
{
    uint64_t result[2];
    jp_type indexed = jp_indexed_type(JP_U64);
    jp_view in = INPUT(JP_U64, uint64_t, 5, 2, 9);
    MUST(jp_reduce(ctx, in, jp_result(result, JP_U64), 3, jp_builtin_op("default"), jp_none()));
    SAME(result[0], 16);
    jp_view same = jp_map(jp_indexed(in), jp_builtin_op("identity"), &indexed);
    MUST(jp_reduce(ctx, same, jp_result(result, &indexed), 3, jp_builtin_op("arg_min"), jp_none()));
    CHECK(result[0] == 1 && result[1] == 2);
}

TEST(comparisons_are_exact_whatever_the_result_type, SPREAD)
{
    jp_view in[] = {INPUT(JP_F64, double, 0.25, 256, NAN, -0.0), INPUT(JP_I32, int32_t, 0, 0, 0, 0)};
    jp_view out = output(JP_U8, 4);
    MUST(jp_transform_n(ctx, in, 2, out, 4, JP_EQUAL));
    EXPECT_ITEMS(out, uint8_t, 0, 0, 0, 1);
}

TEST(a_predicate_can_be_negated, SPREAD)
{
    jp_view in[] = {INPUT(JP_F32, float, 1, 2, NAN), INPUT(JP_F32, float, 2, 2, 2)}, out = output(JP_I32, 3);
    jp_view answers[] = {jp_map_n(in, 2, jp_not(JP_LESS), JP_I32),
                         jp_map(in[0], jp_not(jp_expr("a - 1")), JP_I32),
                         jp_map_n(in, 2, jp_not(jp_not(jp_expr("a == b"))), JP_I32)};
    MUST(jp_transform_n(ctx, answers, 3, out, 3, jp_expr("100 * a + 10 * b + c")));
    EXPECT_ITEMS(out, int32_t, 10, 101, 100);
}

TEST(a_function_takes_values_or_pointers_and_may_widen, SPREAD)
{
    const char *source = "double at(const line *l, line m, int64_t x, const float *y)"
                         "{ return l->slope * x + m.offset + *y; }";
    jp_view lines = INPUT(&line_type, line, {2, 0.5f}, {-1, 3}), out = output(JP_F64, 2);
    jp_view in[] = {lines, lines, INPUT(JP_I8, int8_t, -3, 100), INPUT(JP_F32, float, 10, 20)};
    MUST(jp_transform_n(ctx, in, 4, out, 2, jp_function("at", source)));
    EXPECT_ITEMS(out, double, 4.5, -77);
}

TEST(a_function_must_fit_its_operands, SPREAD | ON_COMPILERS)
{
    jp_view in = output(JP_I64, 1), out = output(JP_I64, 1);
    FAILS(JP_ERROR_TYPE,
          jp_transform(ctx, in, out, 1, jp_function("narrow", "long narrow(int a) { return a; }")), "narrow",
          "i64", "i32");
    FAILS(JP_ERROR_TYPE,
          jp_transform(ctx, in, out, 1, jp_function("two", "long two(long a, long b) { return a; }")), "two");
    FAILS(JP_ERROR_TYPE, jp_transform(ctx, in, output(&line_type, 1), 1, jp_expr("a")), "jp_transform: f",
          "line");
}

TEST(operands_and_results_have_type_names, SPREAD)
{
    const char *source = "jp_type_result weigh(jp_type_a a, const jp_type_b *b)"
                         "{ jp_type_result r = {a.value * b->f1, a.index + b->f0}; return r; }";
    jp_view values = INPUT(JP_I16, int16_t, 3, 4), out = output(&line_type, 2);
    jp_view in[] = {jp_indexed(values), jp_zip((jp_view[]){jp_counting(10, JP_U8), values}, 2, NULL)};
    MUST(jp_transform_n(ctx, in, 2, out, 2, jp_function("weigh", source)));
    EXPECT_ITEMS(out, line, {9, 10}, {16, 12});
}

TEST(an_operator_can_use_other_types, SPREAD)
{
    const jp_type *uses[] = {&line_type, NULL};
    jp_view out = output(JP_F32, 1);
    jp_op f = jp_function("f", "float f(float x) { line l = {2, 1}; return l.slope * x + l.offset; }");
    MUST(jp_transform(ctx, INPUT(JP_F32, float, 4), out, 1, jp_using(f, uses)));
    EXPECT_ITEMS(out, float, 9);
}

TEST(state_is_copied_by_each_call_and_never_compiles, EVERYWHERE)
{
    enum { CALLS = 100 };
    use_empty_cache();
    line state;
    float init, wanted[CALLS];
    jp_view out = output(JP_F32, CALLS);
    jp_view in = jp_map(jp_counting(0, JP_I32),
                        jp_bind(jp_expr("s.slope * a + s.offset"), &state, &line_type), JP_F32);
    for (int n = 0; n < CALLS; n++) {
        state = (line){(float)n, -3};
        init = (float)(7 * n);
        wanted[n] = init + state.slope * (float)(n * (n - 1)) / 2 + state.offset * (float)n;
        MUST(jp_reduce(ctx, in, jp_array(address(out) + 4 * n, JP_F32), n, JP_SUM,
                       jp_constant(&init, JP_F32)));
    }
    EXPECT(out, wanted);
    SAME(jp_count(ctx, JP_COUNT_COMPILES), 1);
}

TEST(each_operator_of_a_call_has_its_own_state, SPREAD)
{
    const jp_type *table_type = blob_type(4096, 1);
    uint8_t *table = random_items(table_type, 1), step = 3;
    uint64_t modulus = 1000003;
    jp_op add =
        jp_function("add", "uint64_t add(uint64_t a, uint64_t b, uint64_t m) { return (a + b) % m; }");
    jp_op look_up =
        jp_function("look_up", "int look_up(size_t i, const blob *t) { return t->bytes[i % 4096]; }");
    FOR_FEW_SIZES (n, 8) {
        uint64_t *wanted = room(8 * n);
        for (size_t i = 0, sum = 0; i < n; i++)
            wanted[i] = (sum += table[i * step % 4096]) % modulus;
        jp_view places = jp_map(jp_counting(0, JP_U64), jp_bind(jp_expr("a * s"), &step, JP_U8), JP_U64);
        jp_view in = jp_map(places, jp_bind(look_up, table, table_type), JP_U64), out = output(JP_U64, n);
        MUST(jp_inclusive_scan(ctx, in, out, n, jp_bind(add, &modulus, JP_U64), JP_NONE));
        EXPECT(out, wanted);
    }
}

TEST(state_can_be_an_array_on_the_device, SPREAD)
{
    jp_view lines = INPUT(&line_type, line, {1, 2}, {3, 4}), out = output(JP_F32, 3);
    jp_op slope = jp_function("slope", "float slope(int i, const line *lines) { return lines[i].slope; }");
    jp_view which = INPUT(JP_I32, int32_t, 1, 0, 1);
    jp_view in[] = {jp_map(which, jp_bind_array(slope, address(lines), &line_type), JP_F32), which};
    MUST(jp_transform_n(ctx, in, 2, out, 3,
                        jp_bind_array(jp_expr("10 * a + s[b].offset"), address(lines), &line_type)));
    EXPECT_ITEMS(out, float, 34, 12, 34);
    FAILS(JP_ERROR_TYPE,
          jp_transform(
              ctx, which, out, 3,
              jp_using(jp_bind_array(slope, address(lines), JP_F32), (const jp_type *[]){&line_type, NULL})),
          "slope", "f32");
}

TEST(items_can_be_pointers, SPREAD)
{
    char *word = address(input(JP_U8, "kernel", 7));
    jp_view pointers = INPUT(JP_POINTER, void *, word, word + 4), out = output(JP_U64, 2);
    MUST(jp_transform(ctx, pointers, out, 2,
                      jp_function("length", "size_t length(void *p) { return strlen((char *)p); }")));
    EXPECT_ITEMS(out, uint64_t, 6, 2);
}

TEST(a_bad_operator_is_reported_by_the_call, SPREAD)
{
    int32_t state = 1;
    jp_view in = output(JP_I32, 1), out = output(JP_I32, 1);
    jp_op bad[] = {{{0}},
                   jp_expr(NULL),
                   jp_function(NULL, "int f(int a) { return a; }"),
                   jp_function("f", NULL),
                   jp_function("f(0); g", "int f(int a) { return a; }"),
                   jp_builtin_op("average"),
                   jp_builtin_op(NULL),
                   jp_bind(jp_expr("s"), NULL, JP_I32),
                   jp_bind(jp_expr("s"), &state, NULL),
                   jp_bind(JP_IDENTITY, &state, JP_I32),
                   jp_not((jp_op){{0}})};
    for (size_t i = 0; i < COUNT(bad); i++)
        FAILS(JP_ERROR_ARGUMENT, jp_transform(ctx, in, out, 1, bad[i]), "jp_transform: f");
    const jp_type *large = blob_type(4097, 1);
    FAILS(JP_ERROR_LIMIT, jp_transform(ctx, in, out, 1, jp_bind(jp_expr("a"), room(large->size), large)),
          "jp_transform: f");
    FAILS(JP_ERROR_LIMIT, jp_transform(ctx, output(large, 1), out, 1, jp_expr("a.bytes[0]")), "jp_transform");
    FAILS(JP_ERROR_TYPE,
          jp_transform_n(ctx, (jp_view[]){output(&line_type, 1), output(&line_type, 1)}, 2, out, 1, JP_LESS),
          "jp_transform_n: f", "line");
}
