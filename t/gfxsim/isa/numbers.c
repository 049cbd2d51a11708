#include "numbers.h"

#include <math.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_QUIET = 0x200, HALF_FRACTION = 0x3ff };

double double_of_half(u16 half)
{
    u64 sign = (u64)(half & HALF_SIGN) << 48, rest = (u64)(half & ~HALF_SIGN) << 42;
    if ((half & HALF_INFINITY) == HALF_INFINITY)
        return double_of_bits(sign | rest | bits_of_double(INFINITY));
    /* Scaling corrects the exponent's bias, and normalizes a subnormal. */
    return double_of_bits(sign | rest) * 0x1p1008;
}

u16 half_of_double(double value)
{
    u16 sign = signbit(value) ? HALF_SIGN : 0;
    if (isnan(value))
        return sign | HALF_INFINITY | HALF_QUIET | (bits_of_double(value) >> 42 & HALF_FRACTION);
    double size = fabs(value);
    if (size >= 0x1p16)
        return sign | HALF_INFINITY;
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    /* The leading bit, and a carry out of rounding, add to the exponent field. */
    return sign | (((exponent + 14) << 10) + (int)rint(ldexp(size, 10 - exponent)));
}

u16 half_toward_zero(double value)
{
    u16 nearest = half_of_double(value);
    return nearest - (fabs(double_of_half(nearest)) > fabs(value));
}
