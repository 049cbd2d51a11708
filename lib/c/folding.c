/* Arithmetic on constants, with the results that gcc gives. */
#include <math.h>

#include "lib/c/tree.h"

static long double round_to_bits(long double value, int digits, int least_exponent, long double largest)
{
    if (!isfinite(value) || value == 0)
        return value;
    int last_place = ilogbl(value) - (digits - 1);
    last_place = last_place < least_exponent ? least_exponent : last_place;
    value = ldexpl(rintl(ldexpl(value, -last_place)), last_place);
    return fabsl(value) > largest ? copysignl(INFINITY, value) : value;
}

long double jpi_c_round(long double value, const struct jpi_c_type *type)
{
    if (type->kind == JPI_C_F16)
        return round_to_bits(value, 11, -24, 65504);
    if (type->kind == JPI_C_BF16)
        return round_to_bits(value, 8, -133, 0x1.fep127);
    return type->size == sizeof(float) ? (float)value : type->size == sizeof(double) ? (double)value : value;
}

/* What is out of range becomes the nearest that is in it. */
static unsigned __int128 integer_from(long double real, const struct jpi_c_type *type)
{
    unsigned digits = jpi_c_width(type) - type->is_signed;
    unsigned __int128 highest = ~(unsigned __int128)0 >> (128 - digits);
    if (type->kind == JPI_C_BOOL)
        return real != 0;
    if (isnan(real) || (real < 0 && !type->is_signed))
        return 0;
    if (fabsl(real) >= ldexpl(1, (int)digits))
        return real > 0 ? highest : ~highest;
    return real < 0 ? -(unsigned __int128)-real : (unsigned __int128)real;
}

static long double real_from(const struct jpi_c_expression *integer, const struct jpi_c_type *type)
{
    bool negative = integer->type->is_signed && (__int128)integer->integer < 0;
    unsigned __int128 magnitude = negative ? -integer->integer : integer->integer;
    long double real = type->size == sizeof(float)    ? (float)magnitude
                       : type->size == sizeof(double) ? (double)magnitude
                                                      : (long double)magnitude;
    return negative ? -real : real;
}

struct jpi_c_expression *jpi_c_fold_cast(struct jpi_c_program *program, const struct jpi_c_expression *value,
                                         const struct jpi_c_type *type)
{
    if (type->kind == JPI_C_VOID || (value->kind != JPI_C_INTEGER && value->kind != JPI_C_REAL))
        return NULL;
    if (jpi_c_is_floating(type))
        return jpi_c_real(program, type, value->kind == JPI_C_REAL ? value->real : real_from(value, type));
    return jpi_c_integer(program, type,
                         value->kind == JPI_C_REAL ? integer_from(value->real, type) : value->integer);
}

#define COMPUTE(op, a, b) \
    ((op) == JPI_C_ADD        ? (a) + (b) \
     : (op) == JPI_C_SUBTRACT ? (a) - (b) \
     : (op) == JPI_C_MULTIPLY ? (a) * (b) \
                              : (a) / (b))

static struct jpi_c_expression *fold_reals(struct jpi_c_program *program, enum jpi_c_operator op,
                                           const struct jpi_c_type *type, long double a, long double b)
{
    const bool comparisons[] = {[JPI_C_LESS] = a<b, [JPI_C_GREATER] = a> b,
                                [JPI_C_LESS_EQUAL] = a <= b,
                                [JPI_C_GREATER_EQUAL] = a >= b,
                                [JPI_C_EQUAL] = a == b,
                                [JPI_C_NOT_EQUAL] = a != b};
    if (jpi_c_gives_truth(op))
        return jpi_c_integer(program, JPI_C_TYPE(INT), comparisons[op]);
    /* A double's 53 bits are enough that rounding it again to a float does no harm. */
    long double result = type->size <= sizeof(double) ? COMPUTE(op, (double)a, (double)b) : COMPUTE(op, a, b);
    return jpi_c_real(program, type, isnan(result) && !isnan(a) && !isnan(b) ? NAN : result);
}

struct jpi_c_expression *jpi_c_fold_binary(struct jpi_c_program *program, enum jpi_c_operator op,
                                           const struct jpi_c_expression *left,
                                           const struct jpi_c_expression *right)
{
    unsigned __int128 result;
    if (left->kind == JPI_C_REAL && right->kind == JPI_C_REAL)
        return fold_reals(program, op, left->type, left->real, right->real);
    if (left->kind != JPI_C_INTEGER || right->kind != JPI_C_INTEGER ||
        !jpi_c_compute(op, left->type, left->integer, right->integer, &result))
        return NULL;
    return jpi_c_integer(program, jpi_c_gives_truth(op) ? JPI_C_TYPE(INT) : left->type, result);
}
