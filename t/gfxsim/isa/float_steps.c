#include "float_steps.h"

#include "numbers.h"

#include <float.h>

const struct float_format half_format = {.fraction_bits = 10, .exponent_bits = 5};
const struct float_format single_format = {23, 8, .scale = 64, .largest_gap = 96};
const struct float_format double_format = {52, 11, .scale = 128, .largest_gap = 768};

static int bias(const struct float_format *format)
{
    return (1 << (format->exponent_bits - 1)) - 1;
}

/* The exponent field that x has in the format. */
static int biased_exponent(const struct float_format *format, double x)
{
    int exponent = (int)(bits_of_double(x) >> 52 & 2047) - 1023 + bias(format);
    return (int)clamped(exponent, 0, 2 * bias(format) + 1);
}

static bool is_below_normal(const struct float_format *format, double x)
{
    return biased_exponent(format, x) == 0;
}

double division_scale(const struct float_format *format, double operand, double denominator, double numerator,
                      uint32_t *unscale)
{
    if (numerator == 0 || denominator == 0)
        return NAN;
    int numerator_exponent = biased_exponent(format, numerator);
    bool tiny_reciprocal = is_below_normal(format, 1 / denominator);
    bool tiny_quotient = is_below_normal(format, numerator / denominator);

    int numerator_shift = 0, denominator_shift = 0;
    if (numerator_exponent - biased_exponent(format, denominator) >= format->largest_gap) {
        denominator_shift = format->scale;
    } else if (tiny_reciprocal) {
        denominator_shift = -format->scale;
        numerator_shift = tiny_quotient ? 0 : -format->scale;
    } else if (tiny_quotient) {
        numerator_shift = format->scale;
    } else if (is_below_normal(format, denominator) || numerator_exponent <= format->fraction_bits + 1) {
        numerator_shift = denominator_shift = format->scale;
    }
    *unscale = numerator_shift != denominator_shift;
    return ldexp(operand, operand == denominator ? denominator_shift : numerator_shift);
}

/* In long double and rounded to odd, so that the caller's rounding is the only one, of subnormals too. */
long double division_unscale(const struct float_format *format, double error, double reciprocal,
                             double quotient)
{
    int exponent;
    long double sum = fmal(error, reciprocal, quotient), lost = fmal(error, reciprocal, quotient - sum);
    if (fabsl(lost) > 0 && fmodl(ldexpl(frexpl(sum, &exponent), LDBL_MANT_DIG), 2) == 0)
        sum = nextafterl(sum, lost * INFINITY);
    return ldexpl(sum, fabs(quotient) >= 1 ? format->scale : -format->scale);
}

double division_fixup(const struct float_format *format, double quotient, double denominator,
                      double numerator)
{
    if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
        return numerator / denominator;
    double sign = !signbit(numerator) == !signbit(denominator) ? 1 : -1;
    int gap = biased_exponent(format, numerator) - biased_exponent(format, denominator);
    if (gap < -(bias(format) + format->fraction_bits))
        return sign * 0.0;
    return sign * (isnan(quotient) ? INFINITY : fabs(quotient));
}

double part_of_two_over_pi(double angle, unsigned part)
{
    /* The first 1201 bits after the point. */
    static const uint64_t digits[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
    int exponent = biased_exponent(&double_format, angle);
    unsigned first = 53 * part + GREATER(exponent - 1077, 0);
    uint64_t bits = 0;
    for (unsigned at = first; at < first + 53; at++)
        bits = bits << 1 | (at < 8 * sizeof digits ? digits[at / 64] >> (63 - at % 64) & 1 : 0);
    return ldexp((double)bits, -53 - (int)first + (exponent >= 1968 ? 128 : 0));
}

uint32_t class_bit(const struct float_format *format, uint64_t bits)
{
    enum { SIGNALLING_NAN = 1, QUIET_NAN = 2, NEGATIVE_ZERO = 1 << 5, POSITIVE_ZERO = 1 << 6 };
    uint64_t fraction_field = bits & low_bits(format->fraction_bits);
    uint64_t exponent_field = bits >> format->fraction_bits & low_bits(format->exponent_bits);
    bool is_special = exponent_field == low_bits(format->exponent_bits);
    if (is_special && fraction_field)
        return fraction_field >> (format->fraction_bits - 1) ? QUIET_NAN : SIGNALLING_NAN;
    /* Subnormals, normals and infinities lie in that order on either side of the zeros. */
    int steps = is_special ? 3 : exponent_field ? 2 : fraction_field != 0;
    bool negative = bits >> (format->fraction_bits + format->exponent_bits) & 1;
    return negative ? NEGATIVE_ZERO >> steps : POSITIVE_ZERO << steps;
}
