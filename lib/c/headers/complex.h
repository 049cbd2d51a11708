#define complex _Complex
#define _Complex_I 1.0iF
#define I _Complex_I
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))

/* These take the plain formulas, so at infinities and far from 1 they may differ from the C library's. */
float crealf(float _Complex z)
{
    return z.real;
}
float cimagf(float _Complex z)
{
    return z.imag;
}
float cabsf(float _Complex z)
{
    return hypotf(z.real, z.imag);
}
float cargf(float _Complex z)
{
    return atan2f(z.imag, z.real);
}
float _Complex conjf(float _Complex z)
{
    return ~z;
}
double creal(double _Complex z)
{
    return z.real;
}
double cimag(double _Complex z)
{
    return z.imag;
}
double cabs(double _Complex z)
{
    return hypot(z.real, z.imag);
}
double carg(double _Complex z)
{
    return atan2(z.imag, z.real);
}
double _Complex conj(double _Complex z)
{
    return ~z;
}
long double creall(long double _Complex z)
{
    return z.real;
}
long double cimagl(long double _Complex z)
{
    return z.imag;
}
long double cabsl(long double _Complex z)
{
    return hypotl(z.real, z.imag);
}
long double cargl(long double _Complex z)
{
    return atan2l(z.imag, z.real);
}
long double _Complex conjl(long double _Complex z)
{
    return ~z;
}
double _Complex cproj(double _Complex z)
{
    return isinf(z.real) || isinf(z.imag) ? __builtin_complex(1.0 / 0, copysign(0, z.imag)) : z;
}
double _Complex cexp(double _Complex z)
{
    return __builtin_complex(exp(z.real) * cos(z.imag), z.imag == 0 ? z.imag : exp(z.real) * sin(z.imag));
}
double _Complex clog(double _Complex z)
{
    return __builtin_complex(log(cabs(z)), carg(z));
}
double _Complex csqrt(double _Complex z)
{
    double large = sqrt(cabs(z) / 2 + fabs(z.real) / 2), small = large == 0 ? 0 : fabs(z.imag) / (2 * large);
    return __builtin_complex(z.real < 0 ? small : large, copysign(z.real < 0 ? large : small, z.imag));
}
double _Complex csinh(double _Complex z)
{
    return __builtin_complex(sinh(z.real) * cos(z.imag), cosh(z.real) * sin(z.imag));
}
double _Complex ccosh(double _Complex z)
{
    return __builtin_complex(cosh(z.real) * cos(z.imag), sinh(z.real) * sin(z.imag));
}
double _Complex ctanh(double _Complex z)
{
    return fabs(z.real) > 300 ? copysign(1, z.real) : csinh(z) / ccosh(z);
}
double _Complex ccos(double _Complex z)
{
    return ccosh(__builtin_complex(-z.imag, z.real));
}
double _Complex casinh(double _Complex z)
{
    double sign = copysign(1, z.real);
    z *= sign;
    return sign * clog(z + csqrt(1 + z * z));
}
double _Complex cacosh(double _Complex z)
{
    return clog(z + csqrt(z + 1) * csqrt(z - 1));
}
double _Complex catanh(double _Complex z)
{
    return (clog(1 + z) - clog(1 - z)) / 2;
}
double _Complex cacos(double _Complex z)
{
    return 1.57079632679489661923 - casin(z);
}
double _Complex csin(double _Complex z)
{
    z = csinh(__builtin_complex(-z.imag, z.real));
    return __builtin_complex(z.imag, -z.real);
}
double _Complex ctan(double _Complex z)
{
    z = ctanh(__builtin_complex(-z.imag, z.real));
    return __builtin_complex(z.imag, -z.real);
}
double _Complex casin(double _Complex z)
{
    z = casinh(__builtin_complex(-z.imag, z.real));
    return __builtin_complex(z.imag, -z.real);
}
double _Complex catan(double _Complex z)
{
    z = catanh(__builtin_complex(-z.imag, z.real));
    return __builtin_complex(z.imag, -z.real);
}
double _Complex cpow(double _Complex z, double _Complex w)
{
    return z == 0 ? w == 0 : cexp(w * clog(z));
}

/* The other precisions work in double. */
#define cprojf(z) ((float _Complex)cproj(z))
#define cexpf(z) ((float _Complex)cexp(z))
#define clogf(z) ((float _Complex)clog(z))
#define csqrtf(z) ((float _Complex)csqrt(z))
#define csinhf(z) ((float _Complex)csinh(z))
#define ccoshf(z) ((float _Complex)ccosh(z))
#define ctanhf(z) ((float _Complex)ctanh(z))
#define ccosf(z) ((float _Complex)ccos(z))
#define casinhf(z) ((float _Complex)casinh(z))
#define cacoshf(z) ((float _Complex)cacosh(z))
#define catanhf(z) ((float _Complex)catanh(z))
#define cacosf(z) ((float _Complex)cacos(z))
#define csinf(z) ((float _Complex)csin(z))
#define ctanf(z) ((float _Complex)ctan(z))
#define casinf(z) ((float _Complex)casin(z))
#define catanf(z) ((float _Complex)catan(z))
#define cpowf(z, w) ((float _Complex)cpow(z, w))
#define cprojl(z) ((long double _Complex)cproj(z))
#define cexpl(z) ((long double _Complex)cexp(z))
#define clogl(z) ((long double _Complex)clog(z))
#define csqrtl(z) ((long double _Complex)csqrt(z))
#define csinhl(z) ((long double _Complex)csinh(z))
#define ccoshl(z) ((long double _Complex)ccosh(z))
#define ctanhl(z) ((long double _Complex)ctanh(z))
#define ccosl(z) ((long double _Complex)ccos(z))
#define casinhl(z) ((long double _Complex)casinh(z))
#define cacoshl(z) ((long double _Complex)cacosh(z))
#define catanhl(z) ((long double _Complex)catanh(z))
#define cacosl(z) ((long double _Complex)cacos(z))
#define csinl(z) ((long double _Complex)csin(z))
#define ctanl(z) ((long double _Complex)ctan(z))
#define casinl(z) ((long double _Complex)casin(z))
#define catanl(z) ((long double _Complex)catan(z))
#define cpowl(z, w) ((long double _Complex)cpow(z, w))
