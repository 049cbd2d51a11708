/* Everyday C in snippets, on every compiler. The host's own C compiler supplies the right answers. */
#include <float.h>
#include <limits.h>

#include "t/harness/harness.h"

#define ALL_COMPILERS (ON_CPU | ON_EMULATOR | ON_GPU | ON_COMPILERS)

/* Defines `double name(double)` here, and keeps its text for the device. Names of macros stay unexpanded. */
#define SNIPPET(name, ...) __VA_ARGS__ static const char name##_source[] = #__VA_ARGS__;

// clang-format off
// NOLINTBEGIN(bugprone-integer-division,performance-type-promotion-in-math-fn)
SNIPPET(helpers,
    static const int primes[] = {2, 3, 5, 7};
    static const struct { const char *name; double weight; } units[2] = {{"g", 1}, {"kg", 1000}};
    static double twice(double);
    static inline int clamp(int x, int high) { return x < 0 ? 0 : x > high ? high : x; }
    static double helpers(double a)
    {
        static const unsigned char squares[2][2] = {{0, 1}, {4, 9}};
        int i = clamp((int)a, 3);
        return twice(primes[i] + squares[i / 2][i % 2] + units[i & 1].weight + units[i & 1].name[0]);
    }
    static double twice(double x) { return 2 * x; })

SNIPPET(keywords,
    enum mode { SLOW, FAST = 4 };
    struct range { int low, high; };
    _Static_assert(sizeof(struct range) == 8, "two ints");
    static void widen(struct range *restrict range, const int *restrict by) { range->high += *by; }
    static double keywords(double a)
    {
        struct range range = {1, 2};
        _Bool positive = a > 0;
        bool always = true;
        register int by = FAST;
        int copy = by;
        widen(&range, &copy);
        switch ((int)a) {
        case 0: goto done;
        default: range.low += _Alignof(double);
        }
    done:
        return range.low + range.high + positive + always;
    })

SNIPPET(literals,
    typedef struct { double x, y; } vector;
    struct box { vector low, high; int count; };
    static double dot(vector a, vector b) { return a.x * b.x + a.y * b.y; }
    static vector scaled(vector v, double k) { return (vector){.x = v.x * k, .y = v.y * k}; }
    static double literals(double a)
    {
        int whole = (int)a;
        struct box box = {.high = {.y = a}, .count = 2}, zero = {0};
        vector narrowed = {whole, a > 0};
        if (a > 1) { box = (struct box){(vector){1, 2}, scaled((vector){3, a}, 2), a}; }
        while (whole < 0) { whole++; }
        return dot(box.high, (vector){1, 10}) + box.count + zero.low.x + narrowed.x + (vector){a, 7}.y + whole;
    })

SNIPPET(designators,
    typedef struct { double x, y, z; } place;
    struct trip { place from; int stops[2]; place to; };
    static const place home = {.z = 3, .x = 1};
    static double weigh(place p) { return p.x + 10 * p.y + 100 * p.z; }
    static double designators(double a)
    {
        struct trip trip = {.to = {.z = fmin(a, 2), .y = 5,}, .stops = {7, 8}, .from = (place){.y = a, .x = 4}};
        place list[] = {{.y = 1, .x = 2}, {.x = trip.to.y, .z = 6, .y = home.z}};
        return weigh(home) + 2 * weigh(trip.from) + 3 * weigh(trip.to) + trip.stops[1] + weigh(list[0]) - weigh(list[1]);
    })

SNIPPET(strings,
    static double strings(double a)
    {
        uint64_t bits;
        char word[8], other[8] = "(T){;";
        memcpy(&bits, &a, sizeof bits);
        memset(word, 0, sizeof word);
        strcpy(word, "/* \"x");
        memmove(word + 1, word, 6);
        return (double)(bits >> 48) + strlen(word) + 10 * strlen(other) + (memcmp(word, other, 2) > 0) +
               (strcmp(word, "//") > 0) + (strchr(other, '{') - other) + '\'';
    })

SNIPPET(limits,
    typedef struct { char tag; int64_t wide; } padded;
    static double limits(double a)
    {
        const void *nothing = NULL;
        uint8_t wrapped = UINT8_MAX + (int)a;
        ptrdiff_t offset = offsetof(padded, wide);
        return wrapped + offset + !nothing + CHAR_BIT + INT_MAX / 1e6 + (double)(UINT64_C(1) << 40) / LONG_MAX +
               (INT64_MIN < INT32_MIN) + SIZE_MAX / 0x1p60 + FLT_EPSILON * 1e7 + DBL_MAX / 1e308 + FLT_MIN * 1e38;
    })

SNIPPET(double_math,
    static double double_math(double a)
    {
        int exponent;
        double fraction = frexp(a, &exponent);
        return sqrt(2) + fmin(a, 1.5f) + sin(a) + exp(a) + log(fabs(a) + 1) + pow(2, a) + atan2(a, 2) + floor(a) +
               fmod(a, 2) + fraction + exponent + lround(a) + M_PI + abs((int)a) + !!isnan(a) + !!signbit(a) +
               !!isinf(INFINITY) + !isfinite(NAN) + fma(a, a, 1);
    })

SNIPPET(float_math,
    static double float_math(double a)
    {
        float x = a;
        return sqrtf(fabsf(x)) + cosf(x) + expf(x) + log2f(x * x + 1) + powf(2, x) + fmaxf(x, 1) + tanhf(x) +
               roundf(x) + copysignf(1, x) + sizeof sqrt(x);
    })

/* The vendors' headers have all of these names. */
SNIPPET(common_names,
    typedef struct { float x, y; } float2;
    typedef unsigned int uint;
    static int min(int a, int b) { return a < b ? a : b; }
    static float max(float a, float b) { return a > b ? a : b; }
    static float rsqrtf(float x) { return x + 1; }
    static double common_names(double a)
    {
        float2 half = {0.5f, 2};
        uint warpSize = 3, load = 4, u64 = 5;
        return min((int)a, 1) + max(a, half.x) + rsqrtf(half.y) + warpSize + load + u64;
    })
// NOLINTEND(bugprone-integer-division,performance-type-promotion-in-math-fn)
// clang-format on

static double plus_six(double a)
{
    return a + 6;
}

#define TWIN(name, tolerance) \
    { \
#name, name##_source, name, tolerance \
    }
static const struct {
    const char *name, *source;
    double (*host)(double);
    double tolerance;
} functions[] = {
    TWIN(helpers, 0),
    TWIN(keywords, 0),
    TWIN(literals, 0),
    TWIN(designators, 0),
    TWIN(strings, 0),
    TWIN(limits, 0),
    TWIN(double_math, 1e-14),
    TWIN(float_math, 1e-6),
    TWIN(common_names, 0),
    {"preprocessor",
     "#ifndef GUARD_H\n#define GUARD_H\n"
     "#include <math.h>\n#include <stdint.h>\n#include <stddef.h>\n#include <stdbool.h>\n"
     "#include <float.h>\n#include <limits.h>\n  #  include <string.h> // it's for memcpy\n"
     "/* #include <stdio.h>\n   (T){ \" */\n"
     "#define ADD(x, y) \\\n    ((x) + (y))\n#define PAIR(x) (pair){x, 6}\n#define T double\n"
     "typedef struct { T first, second; } pair;\n"
     "#if INT_MAX > 32767 && defined(ADD)\n"
     "T preprocessor(T a) { pair p = PAIR(a); return ADD(p.first, p.second); }\n"
     "#else\n#error too small\n#endif\n#endif // no newline follows",
     plus_six, 0},
    {"a_shared_header",
     "#pragma once\n#include <stdlib.h>\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
     "#define NAME(name) lib_##name\n#define NEGATE(T) static T NAME(T)(T x) { return -x; }\n"
     "NEGATE(int)\nstatic int NAME(twice)(int x) { return 2 * x; }\n"
     "typedef struct { char tag; int _Alignas(8) count; } spaced;\n"
     "_Static_assert(offsetof(spaced, count) == 8 && __STDC_VERSION__ >= 201112L, \"\");\n"
     "double a_shared_header(double a) { return a + lib_twice(abs(lib_int(__builtin_popcount(7)))); }\n"
     "#ifdef __cplusplus\n}\n#endif\n",
     plus_six, 0},
    {"lookalike_structs",
     "struct rgb { int r, g, b; }; typedef struct { int b, g, r; } bgr;\n"
     "struct __attribute__((packed)) best { float value; int index; };\n"
     "struct tagged { int kind; union { int whole; float real; }; };\n"
     "static int green(const struct rgb *color) { return color->g; }\n"
     "double lookalike_structs(double a) {\n"
     "    bgr one = {.r = 1, .b = 0}; struct best two = {.index = 2, .value = 0};\n"
     "    struct tagged three = {.whole = 3, .kind = 0};\n"
     "    return a + one.r + two.index + three.whole + green(&(struct rgb){.b = 9, .g = 0}); }",
     plus_six, 0},
    {"every_case_returns",
     "enum side { LEFT, RIGHT };\n"
     "static int weigh(enum side side) { switch (side) { case LEFT: return 2; case RIGHT: return 4; } }\n"
     "double every_case_returns(double a) { return a + weigh(LEFT) + weigh(RIGHT); }",
     plus_six, 0},
    {"missing_types",
     "double missing_types(double a) { jp_f16 h = a; jp_bf16 b = 2; jp_i128 w = (jp_i128)3 << 70; jp_u128 u "
     "= -1;"
     " h += b; return h + (double)(w >> 70) + (int)(u >> 127); }",
     plus_six, 0},
};

TEST_EACH(a_function_does_what_c_does, ALL_COMPILERS, functions)
{
    double values[] = {-2.5, 0, 1, 2.25, 3};
    jp_view out = output(JP_F64, COUNT(values));
    MUST(jp_transform(ctx, input(JP_F64, values, COUNT(values)), out, COUNT(values),
                      jp_function(row->name, row->source)));
    const double *got = fetch(out);
    for (size_t i = 0; i < COUNT(values) && device.kind != ON_COMPILERS; i++)
        if (!(fabs(got[i] - row->host(values[i])) <= row->tolerance * fabs(row->host(values[i]))))
            fail("of %g it gives %.17g, not %.17g", values[i], got[i], row->host(values[i]));
}

TEST(a_function_sees_all_of_a_member_array, ALL_COMPILERS)
{
    jp_view out = output(JP_U32, 1);
    MUST(jp_transform(ctx, INPUT(JP_U32, uint32_t, 7), out, 1,
                      jp_function("run", "typedef struct { unsigned words[3]; } triple;\n"
                                         "__attribute__((noinline)) static unsigned sum(const triple *t)\n"
                                         "{\n"
                                         "    unsigned total = t->words[0] + t->words[1];\n"
                                         "    for (size_t i = 2; i < 3; i++) total += t->words[i];\n"
                                         "    return total;\n"
                                         "}\n"
                                         "unsigned run(unsigned a) { return sum(&(triple){{a, a, a}}); }")));
    EXPECT_ITEMS(out, uint32_t, 21);
}

TEST(an_expression_may_have_comments_and_lines, ALL_COMPILERS)
{
    jp_view out = output(JP_I32, 1);
    MUST(jp_transform(ctx, INPUT(JP_I32, int32_t, 16), out, 1,
                      jp_expr("sqrt(a) /* four */\n + INT8_MAX // and no more")));
    EXPECT_ITEMS(out, int32_t, 131);
}

TEST(designators_follow_a_types_source_and_work_in_macros, ALL_COMPILERS)
{
    jp_type pair = {
        .name = "pair", .source = "typedef struct { int first, second; } pair;", .size = 8, .align = 4};
    const char *source = "#define PAIR(x, y) \\\n    (pair){.second = (y), .first = (x)}\n"
                         "pair f(int a) { return PAIR(a, 2 * a); }";
    jp_view in = jp_map(INPUT(JP_I32, int32_t, 5), jp_function("f", source), &pair), out = output(&pair, 1);
    MUST(jp_transform(ctx, in, out, 1, jp_expr("(pair){.second = a.second + 1, .first = -a.first}")));
    EXPECT_ITEMS(out, int32_t, -5, 11);
}

TEST(a_file_from_windows_is_the_same_snippet, ALL_COMPILERS)
{
    const char *windows =
        "\xEF\xBB\xBF#define STEP \\\r\n    2\r\nint f(int a) // caf\xC3\xA9\r\n{ return a + STEP; }\r\n";
    const char *plain = "#define STEP \\\n    2\nint f(int a) // caf\xC3\xA9\n{ return a + STEP; }\n";
    jp_view item = INPUT(JP_I32, int32_t, 1);
    MUST(jp_transform(ctx, item, item, 1, jp_function("f", windows)));
    uint64_t modules = modules_fetched();
    MUST(jp_transform(ctx, item, item, 1, jp_function("f", plain)));
    EXPECT_ITEMS(item, int32_t, 5);
    SAME(modules_fetched(), modules);
}

TEST(two_operators_may_use_the_same_names, ALL_COMPILERS)
{
    const char *form = "#define K %d\nstruct pair { int x[K]; };\nstatic const int table[] = {K};\n"
                       "static int helper(void) { return table[0] + sizeof(struct pair); }\n"
                       "int f(int a) { return 100 * a + helper(); }";
    jp_view out = output(JP_I32, 1),
            in = jp_map(INPUT(JP_I32, int32_t, 7), jp_function("f", text(form, 1)), JP_I32);
    in = jp_map(in, jp_function("g", "int g(int K) { return K; }"), JP_I32);
    MUST(jp_transform(ctx, in, out, 1, jp_function("f", text(form, 2))));
    EXPECT_ITEMS(out, int32_t, 70510);
}

TEST(one_file_may_hold_a_type_and_its_functions, ALL_COMPILERS)
{
    const char *file = "struct stats { int count, sum; };\n"
                       "struct stats of(int a) { return (struct stats){1, a}; }\n"
                       "struct stats add(struct stats a, struct stats b)\n"
                       "{ return (struct stats){a.count + b.count, a.sum + b.sum}; }\n";
    jp_type stats = {.name = "struct stats", .source = file, .size = 8, .align = 4};
    jp_view in = jp_map(INPUT(JP_I32, int32_t, 4, 5, 6), jp_function("of", text("%s", file)), &stats);
    jp_view out = output(&stats, 1);
    MUST(jp_reduce(ctx, in, out, 3, jp_function("add", file), JP_NONE));
    EXPECT_ITEMS(out, int32_t, 3, 15);
}

static const jp_type box = {
    .name = "box",
    .source =
        "#define K 2\ntypedef struct { int x; } box;\nstatic int scale(box b, int k) { return b.x * k; }",
    .size = 4,
    .align = 4};

TEST(an_operators_names_hide_a_types_for_that_operator_alone, ALL_COMPILERS)
{
    jp_op own =
        jp_function("f", "#undef K\n#define K 100\n#define M_PI 3\n#ifndef M_E\n#define M_E 0\n#endif\n"
                         "static int scale(box b, long k) { return b.x + k; }\n"
                         "box f(box b) { return (box){scale(b, K) + M_PI + (int)M_E}; }");
    jp_op plain = jp_expr("(box){scale(a, K) + (int)(10 * M_PI)}");
    jp_view out = output(&box, 1), in = jp_map(jp_map(INPUT(&box, int32_t, 1), plain, &box), own, &box);
    MUST(jp_transform(ctx, in, out, 1, jp_expr("(box){scale(a, K) + (int)(100 * M_PI)}")));
    EXPECT_ITEMS(out, int32_t, (2 + 31 + 100 + 3 + 2) * 2 + 314);
}

TEST(a_guarded_file_may_hold_functions_for_different_operands, ALL_COMPILERS)
{
    const char *file = "#ifndef TOTAL_H\n#define TOTAL_H\n#define ITEM jp_type_a\n"
                       "static int weigh(ITEM a) { return a.index * a.value; }\n"
                       "typedef struct { int weigh; } total;\n"
                       "total lift(jp_type_a a) { return (total){weigh(a)}; }\n"
                       "total add(total a, total b) { return (total){a.weigh + b.weigh}; }\n"
                       "typedef jp_type_result result;\n"
                       "result drop(const jp_type_a *a) { return a->weigh; }\n#endif\n";
    jp_type total = {.name = "total", .source = file, .size = 4, .align = 4};
    jp_view in = jp_map(jp_indexed(INPUT(JP_I32, int32_t, 4, 5, 6)), jp_function("lift", file), &total);
    jp_view out = output(JP_I32, 1);
    MUST(jp_reduce(ctx, in, jp_map_output(out, jp_function("drop", file), &total), 3,
                   jp_function("add", file), JP_NONE));
    EXPECT_ITEMS(out, int32_t, 17);
}

static jp_status reduce_with(jp_op combine)
{
    return jp_reduce(ctx, output(JP_I32, 3), output(JP_I32, 1), 3, combine, JP_NONE);
}

static const struct {
    const char *name, *source, *place, *word;
} mistakes[] = {
    {"a syntax error", "int add(int a, int b)\n{\n    return a + * ;\n}\n", "line 3, column 18",
     "expected an expression"},
    {"an unknown name, after CRLF, an include and a literal",
     "#include <math.h>\r\ntypedef struct { int x; } T;\r\nint add(int a, int b) { return (T){a}.x +\r\n    "
     "oops; }",
     "line 4, column 5", "oops"},
    {"an unknown name among designators out of order",
     "typedef struct { int x, y; } T;\nint add(int a, int b) { T t = {\n    .y = oops,\n    .x = a};\n    "
     "return t.x; }",
     "line 3, column 10", "oops"},
    {"an unknown name after them",
     "typedef struct { int x, y; } T;\nint add(int a, int b) { T t = {.y = b,\n.x = a}; return oops; }",
     "line 3, column 17", "oops"},
    {"a header that we lack", "\n#include <zlib.h>\nint add(int a, int b) { return a; }", "line 2", "zlib.h"},
    {"a missing return", "int add(int a, int b) { a + b; }", "line 1", "return"},
    {"a mistake in a function named for errors",
     "int squared_error(int a)\n{ return oops; }\nint add(int a, int b) { return squared_error(a); }",
     "line 2, column 10", "oops"},
    {"no such function", "int plus(int a, int b) { return a + b; }", "", "add"},
    {"a missing brace", "int add(int a, int b)\n{\n    return a + b;\n", "line 2", "{"},
    {"a function with no body", "int absent(int);\nint add(int a, int b) { return absent(a); }", "",
     "absent"},
};

TEST_EACH(a_mistake_is_placed_in_the_users_text, ALL_COMPILERS, mistakes)
{
    FAILS(JP_ERROR_COMPILE, reduce_with(jp_function("add", row->source)), "jp_reduce", row->word);
    if (*row->place)
        MENTIONS(jp_last_error(), "jp_reduce: combine (function 'add')", row->place);
}

TEST(wide_integers_divide_and_become_floats, ON_COMPILERS)
{
    for (const char *const *expression = WORDS("a * 1.25f", "a /= a - 7"); *expression; expression++)
        MUST(jp_transform(ctx, output(JP_I128, 1), output(JP_I128, 1), 1, jp_expr(*expression)));
}

TEST(a_mistake_in_a_view_names_that_view, ALL_COMPILERS)
{
    jp_view in = jp_map(output(JP_I32, 3), jp_expr("a + oops"), JP_I32);
    FAILS(JP_ERROR_COMPILE, jp_reduce(ctx, in, output(JP_I32, 1), 3, jp_expr("a + b"), JP_NONE),
          "jp_reduce: in", "line 1, column 5", "oops");
}

TEST(a_mistake_is_reported_again_and_with_the_cache_off, ON_CPU | ON_GPU)
{
    for (int call = 0; call < 3; call++) {
        if (call == 2) {
            set_variable("JITPRIM_CACHE_DIR", "off");
            reopen_context();
        }
        FAILS(JP_ERROR_COMPILE, reduce_with(jp_function("add", mistakes[0].source)), "combine", "'add'",
              "line 3");
    }
}
