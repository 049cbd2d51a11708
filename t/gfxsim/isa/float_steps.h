/* Floating-point instructions that C has no single function for. */
#ifndef GFXSIM_FLOAT_STEPS_H
#define GFXSIM_FLOAT_STEPS_H

#include <float.h>
#include <math.h>
#include <stdint.h>

struct float_format {
    int fraction_bits, exponent_bits;
    int scale;       /* the power of two by which a division is kept in range */
    int largest_gap; /* between the operands' exponents, before a quotient needs that */
};

extern const struct float_format half_format, single_format, double_format;

/* A division is scaled, refined from a reciprocal, scaled back if *unscale was set, then fixed up. */
double division_scale(const struct float_format *format, double operand, double denominator, double numerator,
                      uint32_t *unscale);
long double division_unscale(const struct float_format *format, double error, double reciprocal,
                             double quotient);
double division_fixup(const struct float_format *format, double quotient, double denominator,
                      double numerator);

/* 53 of the bits of 2/pi that matter in reducing this angle. */
double part_of_two_over_pi(double angle, unsigned part);

/* The bit that v_cmp_class tests for this encoding. */
uint32_t class_bit(const struct float_format *format, uint64_t bits);

static inline float flushed(float x)
{
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

/* A NaN loses to a number, and -0 is below +0. */
static inline double minimum(double a, double b)
{
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static inline double maximum(double a, double b)
{
    return isnan(b) || a > b || (a == b && !signbit(a)) ? a : b;
}

static inline double median(double a, double b, double c)
{
    if (isnan(a) || isnan(b) || isnan(c))
        return minimum(minimum(a, b), c);
    return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

/* Stays below 1 by at least the step. */
static inline double fraction(double x, double step)
{
    double part = x - floor(x);
    return part > 1 - step ? 1 - step : part;
}

static inline double mantissa_of(double x)
{
    int exponent;
    return frexp(x, &exponent);
}

static inline int exponent_of(double x)
{
    return isfinite(x) && x != 0 ? ilogb(x) + 1 : 0;
}

static inline int64_t saturated(double x, double least, double most)
{
    return isnan(x) ? 0 : (int64_t)(x < least ? least : x > most ? most : x);
}

#endif
