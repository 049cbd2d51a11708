#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF __builtin_inff()
#define HUGE_VAL __builtin_inf()
#define HUGE_VALL __builtin_infl()
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 0
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390

typedef float float_t;
typedef double double_t;

__jitprim_provided int fpclassify(), isfinite(), isinf(), isnan(), isnormal(), signbit(), isgreater(),
    isgreaterequal(), isless(), islessequal(), islessgreater(), isunordered();

__jitprim_provided float acosf(float), acoshf(float), asinf(float), asinhf(float), atanf(float),
    atanhf(float), cbrtf(float), ceilf(float), cosf(float), coshf(float), erff(float), erfcf(float);
__jitprim_provided float expf(float), exp2f(float), expm1f(float), fabsf(float), floorf(float),
    lgammaf(float), logf(float), log10f(float), log1pf(float), log2f(float), logbf(float),
    nearbyintf(float);
__jitprim_provided float rintf(float), roundf(float), sinf(float), sinhf(float), sqrtf(float), tanf(float),
    tanhf(float), tgammaf(float), truncf(float), atan2f(float, float), copysignf(float, float), fdimf(float,
    float);
__jitprim_provided float fmaxf(float, float), fminf(float, float), fmodf(float, float), hypotf(float,
    float), nextafterf(float, float), powf(float, float), remainderf(float, float), fmaf(float, float,
    float), ldexpf(float, int), scalbnf(float, int), frexpf(float, int *), modff(float, float *);
__jitprim_provided float nanf(const char *);
__jitprim_provided int ilogbf(float);
__jitprim_provided long lroundf(float), lrintf(float);
__jitprim_provided long long llroundf(float), llrintf(float);
float scalblnf(float x, long exponent)
{
    return scalbnf(x, max(min(exponent, 100000), -100000));
}
float remquof(float x, float y, int *quotient)
{
    float rest = remainderf(x, y), low = fmodf(fabsf(x), 8 * fabsf(y));
    int count = isnan(rest) ? 0 : lrintf((low - remainderf(fabsf(x), y)) / fabsf(y));
    *quotient = signbit(x) == signbit(y) ? count : -count;
    return rest;
}

__jitprim_provided double acos(double), acosh(double), asin(double), asinh(double), atan(double),
    atanh(double), cbrt(double), ceil(double), cos(double), cosh(double), erf(double), erfc(double);
__jitprim_provided double exp(double), exp2(double), expm1(double), fabs(double), floor(double),
    lgamma(double), log(double), log10(double), log1p(double), log2(double), logb(double),
    nearbyint(double);
__jitprim_provided double rint(double), round(double), sin(double), sinh(double), sqrt(double), tan(double),
    tanh(double), tgamma(double), trunc(double), atan2(double, double), copysign(double, double),
    fdim(double, double);
__jitprim_provided double fmax(double, double), fmin(double, double), fmod(double, double), hypot(double,
    double), nextafter(double, double), pow(double, double), remainder(double, double), fma(double, double,
    double), ldexp(double, int), scalbn(double, int), frexp(double, int *), modf(double, double *);
__jitprim_provided double nan(const char *);
__jitprim_provided int ilogb(double);
__jitprim_provided long lround(double), lrint(double);
__jitprim_provided long long llround(double), llrint(double);
double scalbln(double x, long exponent)
{
    return scalbn(x, max(min(exponent, 100000), -100000));
}
double remquo(double x, double y, int *quotient)
{
    double rest = remainder(x, y), low = fmod(fabs(x), 8 * fabs(y));
    int count = isnan(rest) ? 0 : lrint((low - remainder(fabs(x), y)) / fabs(y));
    *quotient = signbit(x) == signbit(y) ? count : -count;
    return rest;
}

__jitprim_provided long double acosl(long double), acoshl(long double), asinl(long double), asinhl(long
    double), atanl(long double), atanhl(long double), cbrtl(long double), ceill(long double), cosl(long
    double), coshl(long double), erfl(long double), erfcl(long double);
__jitprim_provided long double expl(long double), exp2l(long double), expm1l(long double), fabsl(long
    double), floorl(long double), lgammal(long double), logl(long double), log10l(long double), log1pl(long
    double), log2l(long double), logbl(long double), nearbyintl(long double);
__jitprim_provided long double rintl(long double), roundl(long double), sinl(long double), sinhl(long
    double), sqrtl(long double), tanl(long double), tanhl(long double), tgammal(long double), truncl(long
    double), atan2l(long double, long double), copysignl(long double, long double), fdiml(long double, long
    double);
__jitprim_provided long double fmaxl(long double, long double), fminl(long double, long double), fmodl(long
    double, long double), hypotl(long double, long double), nextafterl(long double, long double), powl(long
    double, long double), remainderl(long double, long double), fmal(long double, long double, long double),
    ldexpl(long double, int), scalbnl(long double, int), frexpl(long double, int *);
__jitprim_provided int ilogbl(long double);
__jitprim_provided long lroundl(long double), lrintl(long double);
__jitprim_provided long long llroundl(long double), llrintl(long double);
long double scalblnl(long double x, long exponent)
{
    return scalbnl(x, max(min(exponent, 100000), -100000));
}
long double remquol(long double x, long double y, int *quotient)
{
    long double rest = remainderl(x, y), low = fmodl(fabsl(x), 8 * fabsl(y));
    int count = isnan(rest) ? 0 : lrintl((low - remainderl(fabsl(x), y)) / fabsl(y));
    *quotient = signbit(x) == signbit(y) ? count : -count;
    return rest;
}
long double modfl(long double x, long double *whole)
{
    *whole = truncl(x);
    return copysignl(isinf(x) ? 0 : x - *whole, x);
}
long double nanl(const char *payload)
{
    return nan(payload);
}
float nexttowardf(float x, long double y)
{
    return x == y || isnan(y) ? y : nextafterf(x, x < y ? 1.0f / 0 : -1.0f / 0);
}
double nexttoward(double x, long double y)
{
    return x == y || isnan(y) ? y : nextafter(x, x < y ? 1.0 / 0 : -1.0 / 0);
}
long double nexttowardl(long double x, long double y)
{
    return nextafterl(x, y);
}

/* Of the GNU C library. */
void sincosf(float x, float *sine, float *cosine)
{
    *sine = sinf(x), *cosine = cosf(x);
}
void sincos(double x, double *sine, double *cosine)
{
    *sine = sin(x), *cosine = cos(x);
}
