/* jp_result_type. */
#include <complex.h>

#include "t/harness/harness.h"

JP_STRUCT(point, { float x, y; });
static const jp_type *const tagged_uses[] = {&point_type, NULL};
JP_STRUCT_USING(tagged, tagged_uses, {
    point at;
    int16_t tag;
});

static const char *result_of(jp_op f, const jp_type *a, const jp_type *b, bool untyped_state)
{
    const jp_type *result = NULL;
    MUST(jp_result_type(ctx, (jp_view[]){jp_array(NULL, a), jp_array(NULL, b)}, b ? 2 : 1, f, untyped_state,
                        &result));
    return result ? result->name : "none";
}

static void is(const char *found, const jp_type *wanted, const char *about)
{
    MENTIONS(text("%s is <%s>", about, found), text("<%s>", wanted->name));
}

TEST(an_expression_has_an_array_librarys_type, ON_CPU)
{
    static const struct {
        const char *expression;
        const jp_type *result, *a, *b;
    } rows[] = {{"a + 1", JP_U8, JP_U8, NULL},
                {"a + 300", JP_I32, JP_U8, NULL},
                {"a * -1", JP_I32, JP_U8, NULL},
                {"a * 1000L", JP_I64, JP_I32, NULL},
                {"a * 0x9e3779b97f4a7c15 >> 7", JP_U64, JP_I64, NULL},
                {"a * 0.5", JP_F32, JP_F32, NULL},
                {"a * 0.5", JP_F64, JP_I8, NULL},
                {"a * 1e300", JP_F64, JP_F32, NULL},
                {"-a * 2 + 0.5", JP_F16, JP_F16, NULL},
                {"a * 1e5f", JP_F32, JP_F16, NULL},
                {"a + b", JP_I64, JP_I8, JP_I64},
                {"a + b", JP_I16, JP_I8, JP_U8},
                {"a - b", JP_F64, JP_I64, JP_U64},
                {"a ^ b", JP_U64, JP_I64, JP_U64},
                {"a * b", JP_F64, JP_I32, JP_F32},
                {"a * b", JP_F32, JP_F16, JP_BF16},
                {"a << b", JP_U8, JP_U8, JP_I64},
                {"(int)a + b", JP_I32, JP_U8, JP_U8},
                {"(int)(a + b)", JP_I32, JP_U8, JP_U8},
                {"(float)a", JP_F32, JP_F16, NULL},
                {"a < b", JP_BOOL, JP_F32, JP_F32},
                {"(a > 0) & !isnan(b)", JP_BOOL, JP_I32, JP_F32},
                {"isinf(a)", JP_BOOL, JP_F32, NULL},
                {"a + b", JP_I64, JP_BOOL, JP_BOOL},
                {"a > 0 ? a : 0", JP_I16, JP_I16, NULL},
                {"a > 0 ? 1 : -1", JP_I64, JP_F32, NULL},
                {"a + (b ? 1 : 300)", JP_I32, JP_U8, JP_BOOL},
                {"min(abs(a), 9)", JP_I8, JP_I8, NULL},
                {"sqrt(a)", JP_F64, JP_I8, NULL},
                {"pow(a, 2) * sqrt(2)", JP_F32, JP_F32, NULL},
                {"sqrt((double)a)", JP_F64, JP_F32, NULL},
                {"sqrtf(a)", JP_F32, JP_F64, NULL},
                {"a * a / 2.0 - 1", JP_C64, JP_C64, NULL},
                {"a * b", JP_C128, JP_C64, JP_F64},
                {"#include <complex.h>\ncabs(a) + a.real", JP_F32, JP_C64, NULL},
                {"a.tag + 1", JP_I16, &tagged_type, NULL},
                {"a.at", &point_type, &tagged_type, NULL},
                {"(jp_type_result){a.y, b}", &point_type, &point_type, JP_F32},
                {"({ short twice = 2 * a; twice; })", JP_I16, JP_U8, NULL}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        is(result_of(jp_expr(rows[i].expression), rows[i].a, rows[i].b, false), rows[i].result,
           rows[i].expression);
}

TEST(state_has_its_type_or_counts_as_a_literal, ON_CPU)
{
    jp_op times = jp_expr("a * s");
    is(result_of(jp_bind(times, &(double){0.5}, JP_F64), JP_F32, NULL, false), JP_F64, "a typed double");
    is(result_of(jp_bind(times, &(double){0.5}, JP_F64), JP_F32, NULL, true), JP_F32, "0.5");
    is(result_of(jp_bind(times, &(int64_t){255}, JP_I64), JP_U8, NULL, true), JP_U8, "255");
    is(result_of(jp_bind(times, &(int64_t){256}, JP_I64), JP_U8, NULL, true), JP_I64, "256");
    is(result_of(jp_bind(times, &(double complex){I}, JP_C128), JP_F32, NULL, true), JP_C64, "i");
    is(result_of(jp_bind_array(jp_expr("s[a]"), NULL, JP_F16), JP_I64, NULL, true), JP_F16, "a table");
}

TEST(functions_and_built_in_operators_have_types, ON_CPU)
{
    is(result_of(jp_function("f", "double f(int a) { return a; }"), JP_U8, NULL, false), JP_F64, "declared");
    is(result_of(JP_MAX, JP_I8, JP_U16, false), JP_I32, "JP_MAX");
    is(result_of(JP_AND, JP_BOOL, JP_BOOL, false), JP_BOOL, "JP_AND");
    is(result_of(JP_LESS, JP_F32, JP_F32, false), JP_BOOL, "JP_LESS");
    is(result_of(jp_not(jp_expr("a.x")), &point_type, NULL, false), JP_BOOL, "jp_not");
    is(result_of(JP_IDENTITY, &point_type, NULL, false), &point_type, "JP_IDENTITY");
    const jp_type *result = JP_U8;
    jp_view indexed = jp_indexed(jp_array(NULL, JP_F32));
    MUST(jp_result_type(ctx, &indexed, 1, JP_IDENTITY, false, &result));
    CHECK(!result);
}

TEST(what_has_no_type_is_refused, ON_CPU)
{
    const jp_type *result;
    jp_view in = jp_array(NULL, JP_F32);
    GIVES(JP_ERROR_COMPILE, jp_result_type(ctx, &in, 1, jp_expr("a + z"), false, &result), "line 1", "'z'");
    GIVES(JP_ERROR_TYPE, jp_result_type(ctx, &in, 1, jp_expr("(void)a"), false, &result), "gives 'void'");
    GIVES(JP_ERROR_ARGUMENT, jp_result_type(ctx, &in, 0, JP_SUM, false, &result), "count is 0");
    GIVES(JP_ERROR_LIMIT, jp_result_type(ctx, &in, 17, JP_SUM, false, &result), "count is 17");
    GIVES(JP_ERROR_ARGUMENT, jp_result_type(ctx, &in, 1, JP_DEFAULT, false, &result), "JP_DEFAULT");
    GIVES(JP_ERROR_ARGUMENT, jp_result_type(ctx, &in, 1, JP_SUM, false, NULL), "result is NULL");
}
