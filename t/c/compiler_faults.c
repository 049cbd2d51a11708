/* What some vendor's compiler gets wrong if it is left to itself. t/c/expressions.c looks for more. */
#include <float.h>

#include "t/harness/harness.h"

#define INTEGER_ROWS(X) \
    X(distance_u8, uint8_t, JP_U8, a > b ? a - b : b - a) \
    X(distance_i16, int16_t, JP_I16, a > b ? a - b : b - a) \
    X(scaled_product, int8_t, JP_I8, (a * b / 255) ^ (a * b / 127) ^ (a * b % 251)) \
    X(all_ones_divided_u32, uint32_t, JP_U32, \
      UINT32_MAX / (a % 256 + 1) + (uint32_t)(int8_t)a % (b % 256 + 1)) \
    X(all_ones_divided_u64, uint64_t, JP_U64, \
      UINT64_MAX / (a % 256 + 1) + UINT32_MAX / (b % 256 + 1) + (a | ~0xfful) / 7) \
    X(wide_division, jp_i128, JP_I128, \
      (a | 1) / (b >> (a & 127) | 1) ^ (a | 1) % (b >> (a & 63) | 1) ^ \
          (jp_u128)UINT64_MAX / ((a & 255) + 1)) \
    X(unsigned_product, uint64_t, JP_U64, \
      (uint8_t)a *UINT64_C(0xffffffff) ^ (uint64_t)(uint32_t)(int16_t)b * 12345) \
    X(wide_carry, jp_u128, JP_U128, ((a | UINT64_MAX) + 10) ^ b) \
    X(wide_borrow, jp_u128, JP_U128, ((a << 64 ^ 5) - 6) ^ b) \
    X(sign_beside_a_byte, uint64_t, JP_U64, ((uint8_t)(a >> 56) | (uint32_t)(int16_t)(a >> 40) << 8) + b) \
    X(sign_added_to_a_byte, uint64_t, JP_U64, \
      ((uint8_t)(a >> 56) + ((uint32_t)(int16_t)(a >> 40) << 8)) + b) \
    X(sign_xored_with_a_byte, uint64_t, JP_U64, \
      ((uint32_t)(int16_t)(a >> 40) << 8 ^ (uint8_t)(a >> 56)) + b) \
    X(wide_borrow_after_a_mask, jp_u128, JP_U128, ((a & ~(jp_u128)UINT64_MAX) - 6) ^ b) \
    X(in_place, uint64_t, JP_U64, \
      (a = (int16_t)a, a *= 0xffffffff, b = b % 256 + 1, b = UINT32_MAX / b, a /= b)) \
    X(chosen_ones, uint64_t, JP_U64, b | (a >> 40 & 1 ? ~(uint64_t)(uint32_t)a : ~UINT64_C(5))) \
    X(chosen_ones_first, uint64_t, JP_U64, (a >> 40 & 1 ? a | ~(uint64_t)UINT32_MAX : UINT64_MAX) | b) \
    X(sign_under_a_byte, int32_t, JP_I32, a >> 8 | (uint32_t)b << 24) \
    X(sign_under_a_byte_in_place, int32_t, JP_I32, (a >>= 8, a |= (uint32_t)b << 24))

typedef i128 jp_i128;
typedef u128 jp_u128;

#define ON_HOST(name, T, type, ...) \
    static void name(const void *first, const void *second, void *results, size_t i) \
    { \
        T a = ((const T *)first)[i], b = ((const T *)second)[i]; \
        ((T *)results)[i] = (T)(__VA_ARGS__); \
    }
INTEGER_ROWS(ON_HOST)

#define ROW(name, T, type, ...) {#name, type, #__VA_ARGS__, name},
static const struct {
    const char *name;
    const jp_type *type;
    const char *expression;
    void (*on_host)(const void *first, const void *second, void *results, size_t i);
} integer_rows[] = {INTEGER_ROWS(ROW)};

TEST_EACH(integers_get_the_hosts_results, SPREAD, integer_rows)
{
    enum { N = 5000 };
    const void *a = random_items(row->type, N), *b = random_items(row->type, N);
    void *wanted = unwritten(row->type, N);
    for (size_t i = 0; i < N; i++)
        row->on_host(a, b, wanted, i);
    jp_view in[] = {input(row->type, a, N), input(row->type, b, N)}, out = output(row->type, N);
    MUST(jp_transform_n(ctx, in, COUNT(in), out, N, jp_expr(row->expression)));
    EXPECT(out, wanted);
}

/* Two maps, and the built-in operator into which they are inlined, can make those shapes together. */
#define JOINED_ROWS(X) \
    X(ones_met_by_or, uint64_t, JP_U64, b, |, JP_OR, a >> 40 & 1 ? ~(uint64_t)(uint32_t)a : ~UINT64_C(5)) \
    X(sign_met_by_or, int32_t, JP_I32, a >> 8, |, JP_OR, (uint32_t)b << 24) \
    X(ones_met_by_product, uint64_t, JP_U64, (uint8_t)a, *, JP_PRODUCT, 0xffffffff)

#define JOINED_ON_HOST(name, T, type, left, sign, op, right) \
    static void name(const void *first, const void *second, void *results, size_t i) \
    { \
        __attribute__((unused)) T a = ((const T *)first)[i], b = ((const T *)second)[i]; \
        ((T *)results)[i] = (T)(left)sign(T)(right); \
    }
JOINED_ROWS(JOINED_ON_HOST)

#define JOINED_ROW(name, T, type, left, sign, op, right) {#name, type, #left, #right, &op, name},
static const struct {
    const char *name;
    const jp_type *type;
    const char *left, *right;
    const jp_op *op;
    void (*on_host)(const void *first, const void *second, void *results, size_t i);
} joined_rows[] = {JOINED_ROWS(JOINED_ROW)};

TEST_EACH(maps_under_a_built_in_operator_get_the_hosts_results, SPREAD, joined_rows)
{
    enum { N = 5000 };
    const void *a = random_items(row->type, N), *b = random_items(row->type, N);
    void *wanted = unwritten(row->type, N);
    for (size_t i = 0; i < N; i++)
        row->on_host(a, b, wanted, i);
    jp_view in[] = {input(row->type, a, N), input(row->type, b, N)}, out = output(row->type, N);
    jp_view maps[] = {jp_map_n(in, COUNT(in), jp_expr(row->left), row->type),
                      jp_map_n(in, COUNT(in), jp_expr(row->right), row->type)};
    MUST(jp_transform_n(ctx, maps, COUNT(maps), out, N, *row->op));
    EXPECT(out, wanted);
}

TEST(a_built_in_sum_of_a_byte_and_a_signed_number_keeps_the_sign, SPREAD)
{
    jp_view in = INPUT(JP_U64, uint64_t, 0x1281020304050607, 0x1201020304050607), out = output(JP_U64, 2);
    jp_view parts[] = {jp_map(in, jp_expr("(uint8_t)(a >> 56)"), JP_U32),
                       jp_map(in, jp_expr("(uint32_t)(int16_t)(a >> 40) << 8"), JP_U32)};
    MUST(jp_transform_n(ctx, (jp_view[]){jp_map_n(parts, 2, JP_SUM, JP_U32), in}, 2, out, 2,
                        jp_expr("a + b")));
    EXPECT_ITEMS(out, uint64_t, 0xff810212 + 0x1281020304050607, 0x010212 + 0x1201020304050607);
}

TEST(a_built_in_difference_borrows_from_a_masked_number, SPREAD)
{
    const u128 one = (u128)1 << 64, six = 6;
    jp_view in = INPUT(JP_U128, u128, 3 * one + 9, 5 * one), out = output(JP_U128, 2);
    jp_view parts[] = {jp_map(in, jp_expr("a & ~(jp_u128)UINT64_MAX"), JP_U128), jp_constant(&six, JP_U128)};
    MUST(jp_transform_n(ctx, parts, COUNT(parts), out, 2, JP_MINUS));
    EXPECT_ITEMS(out, u128, 3 * one - 6, 5 * one - 6);
}

TEST(a_histogram_borrows_from_a_masked_number, SPREAD)
{
    const u128 one = (u128)1 << 64, lower = 6, upper = 4 * one + 6;
    jp_view in = INPUT(JP_U128, u128, 3 * one + 9, one), out = output(JP_U32, 4);
    MUST(jp_histogram_even(ctx, jp_map(in, jp_expr("a & ~(jp_u128)UINT64_MAX"), JP_U128), out, 2, 4,
                           jp_constant(&lower, JP_U128), jp_constant(&upper, JP_U128)));
    EXPECT_ITEMS(out, uint32_t, 1, 0, 1, 0);
}

TEST(a_kernels_built_in_or_keeps_a_word_of_ones, SPREAD)
{
    jp_kernel kernel = {"k", JP_SOURCE(void k(uint64_t * items, jp_op op) {
                            uint64_t a = items[threadIdx.x], b = items[2 + threadIdx.x];
                            items[threadIdx.x] = op(b, a >> 40 & 1 ? ~(uint64_t)(uint32_t)a : ~UINT64_C(5));
                        }),
                        .block = {.x = 2}};
    uint64_t given[] = {UINT64_C(1) << 40 | 3, 0, 1, 4};
    jp_view items = output(JP_U64, COUNT(given));
    refill(items, given);
    jp_argument arguments[] = {jp_pointer(address(items), JP_U64),
                               jp_operator(JP_OR, JP_U64, (const jp_type *[]){JP_U64, JP_U64}, 2)};
    MUST(jp_launch(ctx, &kernel, (jp_dim){.x = 1}, arguments, COUNT(arguments)));
    EXPECT_ITEMS(items, uint64_t, ~UINT64_C(2), ~UINT64_C(1), 1, 4);
}

/* A third of these lie halfway between two subnormal numbers, and the rest as near to that as can be. */
TEST(a_subnormal_quotient_is_rounded_once_and_to_even, SPREAD)
{
    enum { N = 3000 };
    double *a = unwritten(JP_F64, N), *b = unwritten(JP_F64, N), *wanted = unwritten(JP_F64, N);
    for (size_t i = 0; i < N; i++) {
        double odd = (double)(random_below(UINT64_C(1) << i % 37) | 1),
               divisor = (double)random_below(1 << 16) + 1;
        int scale = (int)random_below(1000);
        a[i] = ldexp(odd * divisor * (i & 4 ? -1 : 1), scale - 1074);
        a[i] = i % 3 ? nextafter(a[i], i % 3 == 1 ? INFINITY : -INFINITY) : a[i];
        b[i] = ldexp(divisor * (i & 8 ? -2 : 2), scale);
        wanted[i] = a[i] / b[i];
    }
    jp_view in[] = {input(JP_F64, a, N), input(JP_F64, b, N)}, out = output(JP_F64, N);
    MUST(jp_transform_n(ctx, in, COUNT(in), out, N, jp_expr("a / b")));
    EXPECT(out, wanted);
}

TEST(narrow_numbers_of_unlike_signs_compare_as_ints, SPREAD)
{
    const char *source =
        "typedef union { jp_u128 all; int8_t i8[16]; uint16_t u16[8]; int16_t i16[8]; } slot;\n"
        "void k(const void *in, void *out) {\n"
        "    const slot *slots = (const slot *)in + threadIdx.x, a = slots[0], b = slots[4], c = slots[8];\n"
        "    for (int i = 0; i < 4; i++)\n"
        "        ((slot *)out)[threadIdx.x].i16[i] = (b.i8[i] >= c.u16[i] ? b.i8[i] - c.u16[i] : 0) & "
        "a.i8[i];\n"
        "}";
    jp_kernel kernel = {"k", source, .block = {.x = 1}};
    u128 slots[9] = {[0] = UINT64_MAX, [4] = UINT64_MAX, [8] = 0xd5a8d5a8d5a8d5a8};
    jp_view in = input(JP_U128, slots, COUNT(slots)), out = output(JP_U128, 1);
    jp_argument arguments[] = {jp_pointer(address(in), JP_U128), jp_pointer(address(out), JP_U128)};
    MUST(jp_launch(ctx, &kernel, (jp_dim){.x = 1}, arguments, COUNT(arguments)));
    SAME(*(const int64_t *)fetch(out), 0);
}

TEST(guarded_operators_keep_cs_types_and_constants, EVERYWHERE | ON_COMPILERS)
{
    const char *source =
        "#define HALF(x) ((x) / 2)\n#define APPLY(x, sign, y) (x sign y) + (x sign##= y)\n"
        "#define FLAGS (1 | 4)\n#define LESS(x, y) ((x) < (y))\n"
        "#if HALF(9) != 4 || 7 % 4 != 3 || FLAGS != 5 || !LESS(1, 2)\n#error\n#endif\n"
        "enum { LOW = HALF(6) | 8 };\n"
        "static const int table[LOW / 5] = {7 % 4, FLAGS};\n"
        "static const double reals[] = {1.0 / 0.0, M_PI * 2, 0 < 1.5, 7 / 3, 3L * 5, 1 | 2, (int)((jp_i128)1 "
        "<< 2)};\n"
        "struct bits { unsigned few : 6 / 2; };\n"
        "int f(int a) {\n"
        "    struct bits s = {2};\n"
        "    jp_f16 half = 3;\n"
        "    int copy = a, right = a / s.few == -4 && s.few / -1 == -2 && (s.few | s.few) - 3 < 0;\n"
        "    s.few |= a < 0;\n"
        "    switch (s.few) { case 7 / 2: right += half / 2 == 1.5 && 1./-a == 0.125; }\n"
        "    right += sizeof table / sizeof *table == 2 && sizeof(a / 2L) == 8 && table[1] == 5;\n"
        "    const void *first = table, *last = table + 1;\n"
        "    right += a < s.few && s.few >= a && first < last && last > table && half <= 3 && LOW > 1;\n"
        "    right += (&s)->few<<1 == 6 && (struct bits){1}.few > -1 && a-->-9 && !(NAN >= 0);\n"
        "    right += reals[s.few - 3] > DBL_MAX;\n"
        "    return right + (APPLY(copy, /, 1) == -16);\n"
        "}";
    jp_view out = output(JP_I32, 1);
    MUST(jp_transform(ctx, INPUT(JP_I32, int32_t, -8), out, 1, jp_function("f", source)));
    EXPECT_ITEMS(out, int32_t, 7);
}

// clang-format off
#define BEFORE_EACH(first) \
    first * c, first / c, first % c, first + c, first - c, first << c, first >> c, first < c, first <= c, first > c, \
    first >= c, first == c, first != c, first & c, first ^ c, first | c, first && c, first || c, first ? c : a
#define EVERY_PAIR \
    {BEFORE_EACH(a * b), BEFORE_EACH(a / b), BEFORE_EACH(a % b), BEFORE_EACH(a + b), BEFORE_EACH(a - b), \
     BEFORE_EACH(a << b), BEFORE_EACH(a >> b), BEFORE_EACH(a < b), BEFORE_EACH(a <= b), BEFORE_EACH(a > b), \
     BEFORE_EACH(a >= b), BEFORE_EACH(a == b), BEFORE_EACH(a & b), BEFORE_EACH(a ^ b), BEFORE_EACH(a | b), \
     BEFORE_EACH(a && b), BEFORE_EACH(+b), BEFORE_EACH(!a), BEFORE_EACH((char)a)}
// clang-format on
#define EXPANDED_SOURCE(...) JP_SOURCE(__VA_ARGS__)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wlogical-not-parentheses"
TEST(operators_keep_their_precedence, ON_EMULATOR | ON_GPU)
{
    int a = 29, b = 3, c = 2, wanted[] = EVERY_PAIR;
    jp_kernel kernel = {"k", EXPANDED_SOURCE(void k(int a, int b, int c, int *out) {
                            int results[] = EVERY_PAIR;
                            memcpy(out, results, sizeof results);
                        }),
                        .block = {.x = 1}};
    jp_view out = output(JP_I32, COUNT(wanted));
    jp_argument arguments[] = {jp_value(&a, JP_I32), jp_value(&b, JP_I32), jp_value(&c, JP_I32),
                               jp_pointer(address(out), JP_I32)};
    MUST(jp_launch(ctx, &kernel, (jp_dim){.x = 1}, arguments, COUNT(arguments)));
    EXPECT(out, wanted);
}
#pragma GCC diagnostic pop

TEST(a_pointers_star_is_not_taken_for_a_product, EVERYWHERE | ON_COMPILERS)
{
    const char *source = "#define RESTRICT restrict\n#define APPLY(x, sign, p) (x = x sign *p)\n"
                         "typedef int T;\n"
                         "static T *same(T *p) { return (T *RESTRICT)p; }\n"
                         "int f(int a) {\n"
                         "    T b = 3, *p = &b, **q = &p, row[2] = {a * b, 2 * *p}, (*rows)[2] = &row;\n"
                         "    T *const last = (T *const)&row[1];\n"
                         "    if (a * b) *p = (T)*p * **q;\n"
                         "    if (!a) *p = 0; else *p += sizeof *p * sizeof(T *) + (const T)*last;\n"
                         "    for (T *at = row; at <= last; at++) *at *= (a) * *same(p) * (*rows)[1] * .5;\n"
                         "    APPLY(a, +, p);\n"
                         "    return\n*last + a * (T){1} * -row[0] * (a - 48);\n"
                         "}";
    jp_view out = output(JP_I32, 1);
    MUST(jp_transform(ctx, INPUT(JP_I32, int32_t, 2), out, 1, jp_function("f", source)));
    EXPECT_ITEMS(out, int32_t, 1692 - 49 * 1692);
}

TEST(a_product_rounded_to_f16_keeps_its_sign, SPREAD)
{
    jp_view out = output(JP_F16, 2);
    MUST(jp_transform(ctx, INPUT(JP_F32, float, -0.0f, 0), out, 2, jp_expr("a * 1.1f")));
    EXPECT_ITEMS(out, uint16_t, 0x8000, 0);
}

TEST(the_lesser_of_two_zeros_is_the_one_that_c_picks, SPREAD)
{
    jp_view out = output(JP_F32, 1);
    MUST(jp_transform(ctx, INPUT(JP_F32, float, -0.0f), out, 1,
                      jp_expr("copysignf(1, a < 0 ? a : 0) + copysign(2, 0.0 > a ? 0.0 : a)")));
    EXPECT_ITEMS(out, float, -1);
}

TEST(a_zero_that_was_an_integer_has_no_sign, SPREAD)
{
    enum { N = 100 };
    jp_view halves = input(JP_F32, repeated(JP_F32, &(float){-0.5F}, N), N), out = output(JP_F32, N);
    jp_view parts[] = {halves, jp_map(jp_map(halves, JP_IDENTITY, JP_I32), JP_IDENTITY, JP_F32),
                       jp_map(jp_map(halves, jp_expr("a"), JP_I16), jp_expr("a"), JP_F32),
                       input(JP_F64, repeated(JP_F64, &(double){-0.0}, N), N)};
    const char *signs =
        "!!signbit((float)(int)a) + 2 * !!signbit(b) + 4 * !!signbit(c) + "
        "8 * !!signbit((double)(jp_u128)d) + 16 * !!signbit((long double)(long)(long double)a) + "
        "128 * !!signbit(0.0f - (float)(int)a) + 32 * !!signbit((float)lrintf(a)) + 64 * !!signbit(({ float "
        "x = 1; x *= (int)a; x; }))";
    MUST(jp_transform_n(ctx, parts, COUNT(parts), out, N, jp_expr(signs)));
    EXPECT(out, repeated(JP_F32, &(float){0}, N));
}

TEST(a_choice_of_minus_zero_is_no_maximum, SPREAD)
{
    jp_view out = output(JP_F64, 2);
    MUST(
        jp_transform(ctx, INPUT(JP_F32, float, 0, NAN), out, 2, jp_expr("fabs(a) >= -0.0 ? fabs(a) : -0.0")));
    EXPECT_ITEMS(out, double, 0.0, -0.0);
    jp_op from_table =
        jp_function("f", "static const double zeros[] = {-0.0, 0.0}; double f(int a) { return zeros[a]; }");
    MUST(jp_transform(ctx, jp_counting(0, JP_I32), out, 2, from_table));
    EXPECT_ITEMS(out, double, -0.0, 0.0);
}

TEST(a_negated_fma_gives_the_other_zero, SPREAD)
{
    jp_view out = output(JP_F32, 2);
    MUST(jp_transform(ctx, INPUT(JP_F32, float, -0.5F, 1), out, 2, jp_expr("-fmaf(a, 2, 1)")));
    EXPECT_ITEMS(out, float, -0.0F, -3);
}

/* The host's gcc may get this wrong too. */
TEST(a_minimum_is_taken_before_it_is_narrowed, SPREAD)
{
    jp_view out = output(JP_U32, 1);
    jp_op f = jp_function(
        "f", "#define LEAST(x, y) ((x) < (y) ? (x) : (y))\n"
             "#define SHORT(x) (x > -9 && x < 9 ? (int16_t)x : (int16_t)0)\n"
             "#define LONG(x) (x > -1e18 && x < 1e18 ? (int64_t)x : 0)\n"
             "uint16_t f(double a, double b) { return LEAST(LEAST((uint32_t)SHORT(a), LONG(b)), -2); }");
    MUST(jp_transform_n(ctx, (jp_view[]){INPUT(JP_F64, double, -4), INPUT(JP_F64, double, 1e11)}, 2, out, 1,
                        f));
    EXPECT_ITEMS(out, uint32_t, 0xfffe);
}

TEST(fmin_and_fmax_pass_over_a_nan_and_rank_zeros_by_sign, ON_CPU)
{
    jp_view in[] = {INPUT(JP_F32, float, NAN, 2, 0.0F, -0.0F, -3, NAN),
                    INPUT(JP_F32, float, 1, NAN, -0.0F, 0.0F, 5, NAN)};
    jp_view out = output(JP_F64, 6);
    MUST(jp_transform_n(ctx, in, 2, out, 6, jp_expr("isnan(max(a, b)) ? 9 : max(a, b)")));
    EXPECT_ITEMS(out, double, 1, 2, 0.0, 0.0, 5, 9);
    MUST(jp_transform_n(ctx, in, 2, out, 6, jp_expr("isnan(fmin(a, b)) ? 9 : fmin(a, b)")));
    EXPECT_ITEMS(out, double, 1, 2, -0.0, -0.0, -3, 9);
}

TEST(each_item_has_its_own_local_array, SPREAD)
{
    enum { ROWS = 5, COLUMNS = 40, N = ROWS * COLUMNS };
    int items[N], magnitudes[N], highest[COLUMNS] = {0};
    for (int i = 0; i < N; i++) {
        magnitudes[i] = i * 37 % 101;
        items[i] = i % 3 ? magnitudes[i] : -magnitudes[i];
        if (items[i] > highest[i % COLUMNS])
            highest[i % COLUMNS] = items[i];
    }
    jp_view in = input(JP_I32, items, N), out = output(JP_I32, N), of_columns = output(JP_I32, COLUMNS);
    MUST(jp_transform(ctx, in, out, N,
                      jp_function("f", "int f(int a) { int t[] = {a, -a}; return t[a < 0]; }")));
    EXPECT(out, magnitudes);
    erase(out);
    MUST(jp_transform(
        ctx, in, out, N,
        jp_function("f", "int f(int a) { int t[2]; t[a < 0] = a; t[a >= 0] = -a; return t[0]; }")));
    EXPECT(out, magnitudes);
    jp_op higher = jp_function("f", "int f(int a, int b) { int t[] = {a, b}; return t[a < b]; }");
    MUST(jp_segmented_reduce(ctx, jp_transpose(in, ROWS, COLUMNS), of_columns, N, jp_fixed(ROWS, COLUMNS),
                             higher, JP_NONE));
    EXPECT(of_columns, highest);
}

TEST(a_pointer_to_a_packed_member_can_be_followed, SPREAD)
{
    const char *form =
        "static const struct __attribute__((packed)) { char tag; int all[2]; } table = {1, {20, 300}};\n"
        "static const int *const kept = &table.all[1];\n"
        "__attribute__((noinline)) static int read(const int *p) { return *p + *(const volatile int *)p; }\n"
        "int f(int a) { return read(%s); }";
    for (const char *const *pointer = WORDS("table.all + a", "kept"); *pointer; pointer++) {
        jp_view out = output(JP_I32, 1);
        MUST(jp_transform(ctx, INPUT(JP_I32, int32_t, 1), out, 1, jp_function("f", text(form, *pointer))));
        EXPECT_ITEMS(out, int32_t, 600);
    }
}

TEST(a_store_through_a_pointer_that_might_be_a_locals_is_kept, SPREAD)
{
    const char *form = "int f(int a, int *out) { int sink[4], from[4] = {a, 2 * a, 3 * a, 4 * a}, *to = out;"
                       " %s; to[0] = from[a]; return 0; }";
    for (const char *const *choice = WORDS("to = a ? out : sink", "if (!a) to = sink + 1"); *choice;
         choice++) {
        jp_view stored = INPUT(JP_I32, int32_t, 0);
        MUST(jp_transform(ctx, INPUT(JP_I32, int32_t, 2), jp_discard(JP_I32), 1,
                          jp_bind_array(jp_function("f", text(form, *choice)), address(stored), JP_I32)));
        EXPECT_ITEMS(stored, int32_t, 6);
    }
}

TEST(recursion_has_room_on_amd, SPREAD)
{
    jp_op op = jp_function("f", "int f(int n) { volatile int own[20]; own[n % 20] = n;"
                                " return n ? f(n - 1) + own[n % 20] : 0; }");
    int32_t depth = strncmp(device.name, "cuda", 4) == 0 ? 4 : 60;
    jp_view out = output(JP_I32, 1);
    MUST(jp_transform(ctx, INPUT(JP_I32, int32_t, depth), out, 1, op));
    EXPECT_ITEMS(out, int32_t, depth * (depth + 1) / 2);
}

TEST(lanes_vote_apart_in_arms_that_are_alike, SPREAD)
{
    enum { THREADS = 64 };
    jp_kernel kernel = {"k", JP_SOURCE(void k(uint64_t * votes) {
                            uint64_t all = jp_ballot(1), first, last;
                            int lane = jp_lane_id();
                            if (lane < 3) {
                                first = jp_ballot(1);
                                votes[threadIdx.x] = first;
                                last = jp_ballot(lane % 2);
                            } else {
                                first = jp_ballot(1);
                                votes[threadIdx.x] = all - first;
                                last = jp_ballot(lane == 3);
                            }
                            votes[64 + threadIdx.x] = last;
                        }),
                        .block = {.x = THREADS}};
    jp_view votes = output(JP_U64, (size_t)2 * THREADS);
    MUST(jp_launch(ctx, &kernel, (jp_dim){.x = 1}, (jp_argument[]){jp_pointer(address(votes), JP_U64)}, 1));
    uint64_t wanted[2][THREADS];
    for (unsigned i = 0; i < THREADS; i++) {
        wanted[0][i] = 7;
        wanted[1][i] = i % jp_wave_size(ctx) < 3 ? 2 : 8;
    }
    EXPECT(votes, wanted);
}

// clang-format off
#define MATH(X) \
    X(acos, a) X(acosh, a) X(asin, a) X(asinh, a) X(atan, a) X(atanh, a) X(cbrt, a) X(ceil, a) X(cos, a) X(cosh, a) \
    X(erf, a) X(erfc, a) X(exp, a) X(exp2, a) X(expm1, a) X(floor, a) X(lgamma, a) X(log, a) X(log10, a) \
    X(log1p, a) X(log2, a) X(logb, a) X(nearbyint, a) X(rint, a) X(round, a) X(sin, a) X(sinh, a) X(sqrt, a) \
    X(tan, a) X(tanh, a) X(tgamma, a) X(trunc, a) X(atan2, a, b) X(fdim, a, b) X(fmod, a, b) X(hypot, a, b) \
    X(nextafter, a, b) X(pow, a, b) X(remainder, a, b)
// clang-format on

#define MATH_ON_HOST(name, ...) \
    static double name##_on_host(double a, __attribute__((unused)) double b, bool single) \
    { \
        return single ? name##f(__VA_ARGS__) : name(__VA_ARGS__); \
    }
MATH(MATH_ON_HOST)

#define MATH_ROW(name, ...) {#name, #__VA_ARGS__, name##_on_host},
static const struct {
    const char *name, *arguments;
    double (*on_host)(double a, double b, bool single);
} functions[] = {MATH(MATH_ROW)};

static const struct {
    const char *name, *suffix;
    const jp_type *type;
    double least, epsilon;
    double underflows[3]; /* where exp, exp2 and erfc are subnormal */
} precisions[] = {{"float", "f", JP_F32, FLT_TRUE_MIN, FLT_EPSILON, {95, 140, 9.5}},
                  {"double", "", JP_F64, DBL_TRUE_MIN, DBL_EPSILON, {720, 1050, 27}}};

static bool is_near(double got, double wanted, double last_place)
{
    if (isnan(wanted) || isnan(got))
        return isnan(wanted) && isnan(got);
    return !signbit(got) == !signbit(wanted) && (got == wanted || fabs(got - wanted) <= 16 * last_place) &&
           isinf(got) == isinf(wanted);
}

TEST_EACH(math_keeps_subnormals_and_the_sign_of_zero, SPREAD, precisions)
{
    const double magnitudes[] = {0,
                                 70001 * row->least,
                                 3000017 * row->least,
                                 1.5 * row->least / row->epsilon,
                                 0.25,
                                 1,
                                 2.5,
                                 row->underflows[0],
                                 row->underflows[1],
                                 row->underflows[2],
                                 INFINITY};
    enum { VALUES = 2 * COUNT(magnitudes), PAIRS = VALUES * VALUES, N = PAIRS * COUNT(functions) };
    void *a = unwritten(row->type, N), *b = unwritten(row->type, N);
    for (size_t i = 0; i < N; i++) {
        set_real(row->type, a, i, magnitudes[i % VALUES / 2] * (i % 2 ? -1 : 1));
        set_real(row->type, b, i, magnitudes[i % PAIRS / VALUES / 2] * (i / VALUES % 2 ? -1 : 1));
    }
    const char *cases = "";
    for (size_t i = 0; i < COUNT(functions); i++)
        cases = text("%scase %zu: out[i] = %s%s(%s); break;\n", cases, i, functions[i].name, row->suffix,
                     functions[i].arguments);
    jp_kernel kernel = {"k",
                        text("void k(jp_view first, jp_view second, jp_view out) {\n"
                             "int i = blockIdx.x * JP_BLOCK_THREADS + threadIdx.x;\n"
                             "%s a = first[i], b = second[i];\nswitch (blockIdx.x) {\n%s} }",
                             row->name, cases),
                        .block = {.x = PAIRS}};
    jp_view out = output(row->type, N);
    jp_argument arguments[] = {jp_input(input(row->type, a, N), N), jp_input(input(row->type, b, N), N),
                               jp_output(out, N)};
    MUST(jp_launch(ctx, &kernel, (jp_dim){.x = COUNT(functions)}, arguments, COUNT(arguments)));
    const void *results = fetch(out);
    for (size_t i = 0; i < N; i++) {
        double x = real_at(row->type, a, i), y = real_at(row->type, b, i),
               got = real_at(row->type, results, i);
        double wanted = functions[i / PAIRS].on_host(x, y, row->type == JP_F32);
        if (!is_near(got, wanted, fmax(fabs(wanted) * row->epsilon, row->least)))
            fail("%s of %g (and %g) is %g, not %g", functions[i / PAIRS].name, x, y, got, wanted);
    }
}
