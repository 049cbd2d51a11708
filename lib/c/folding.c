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

long double jpc_round(long double value, const struct jpc_type *type)
{
    if (type->kind == JPC_F16)
        return round_to_bits(value, 11, -24, 65504);
    if (type->kind == JPC_BF16)
        return round_to_bits(value, 8, -133, 0x1.fep127);
    return type->size == sizeof(float) ? (float)value : type->size == sizeof(double) ? (double)value : value;
}

/* What is out of range becomes the nearest that is in it. */
static unsigned __int128 integer_from(long double real, const struct jpc_type *type)
{
    unsigned digits = jpc_width(type) - type->is_signed;
    unsigned __int128 highest = ~(unsigned __int128)0 >> (128 - digits);
    if (type->kind == JPC_BOOL)
        return real != 0;
    if (isnan(real) || (real < 0 && !type->is_signed))
        return 0;
    if (fabsl(real) >= ldexpl(1, (int)digits))
        return real > 0 ? highest : ~highest;
    return real < 0 ? -(unsigned __int128)-real : (unsigned __int128)real;
}

static long double real_from(const struct jpc_expression *integer, const struct jpc_type *type)
{
    bool negative = integer->type->is_signed && (__int128)integer->integer < 0;
    unsigned __int128 magnitude = negative ? -integer->integer : integer->integer;
    long double real = type->size == sizeof(float)    ? (float)magnitude
                       : type->size == sizeof(double) ? (double)magnitude
                                                      : (long double)magnitude;
    return negative ? -real : real;
}

struct jpc_expression *jpc_fold_cast(struct jpc_program *program, const struct jpc_expression *value,
                                     const struct jpc_type *type)
{
    if (type->kind == JPC_VOID || (value->kind != JPC_INTEGER && value->kind != JPC_REAL))
        return NULL;
    if (jpc_is_floating(type))
        return jpc_real(program, type, value->kind == JPC_REAL ? value->real : real_from(value, type));
    return jpc_integer(program, type,
                       value->kind == JPC_REAL ? integer_from(value->real, type) : value->integer);
}

#define COMPUTE(op, a, b) \
    ((op) == JPC_ADD        ? (a) + (b) \
     : (op) == JPC_SUBTRACT ? (a) - (b) \
     : (op) == JPC_MULTIPLY ? (a) * (b) \
                            : (a) / (b))

static struct jpc_expression *fold_reals(struct jpc_program *program, enum jpc_operator op,
                                         const struct jpc_type *type, long double a, long double b)
{
    const bool comparisons[] = {[JPC_LESS] = a<b, [JPC_GREATER] = a> b,
                                [JPC_LESS_EQUAL] = a <= b,
                                [JPC_GREATER_EQUAL] = a >= b,
                                [JPC_EQUAL] = a == b,
                                [JPC_NOT_EQUAL] = a != b};
    if (jpc_gives_truth(op))
        return jpc_integer(program, JPC_TYPE(INT), comparisons[op]);
    /* A double's 53 bits are enough that rounding it again to a float does no harm. */
    long double result = type->size <= sizeof(double) ? COMPUTE(op, (double)a, (double)b) : COMPUTE(op, a, b);
    return jpc_real(program, type, isnan(result) && !isnan(a) && !isnan(b) ? NAN : result);
}

struct jpc_expression *jpc_fold_binary(struct jpc_program *program, enum jpc_operator op,
                                       const struct jpc_expression *left, const struct jpc_expression *right)
{
    unsigned __int128 result;
    if (left->kind == JPC_REAL && right->kind == JPC_REAL)
        return fold_reals(program, op, left->type, left->real, right->real);
    if (left->kind != JPC_INTEGER || right->kind != JPC_INTEGER ||
        !jpc_compute(op, left->type, left->integer, right->integer, &result))
        return NULL;
    return jpc_integer(program, jpc_gives_truth(op) ? JPC_TYPE(INT) : left->type, result);
}
