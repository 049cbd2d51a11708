// The part of C's library that snippets can use, with C's own signatures: sqrt takes a double everywhere.
// A kernel in C++ is compiled inside namespace jp_c, where these names hide the vendors' own. The rest of the
// library is in lib/c/headers/.
#pragma once

#include "c_atomics.h"
#include "c_builtins.h"

// clang-format off
#define JP_UNARY_MATH(X) \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) X(exp) \
    X(exp2) X(fabs) X(floor) X(lgamma) X(log) X(log10) X(log2) X(logb) X(nearbyint) \
    X(rint) X(sin) X(sinh) X(tan) X(tanh) X(tgamma) X(trunc)
#define JP_BINARY_MATH(X) \
    X(atan2) X(copysign) X(fdim) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder)
// clang-format on

#define JP_DEFINE_MATH(result, name, suffix, width, parameters, value) \
    JP_DECLARE_MATH(result, name, suffix, width, parameters) \
    namespace jp_c \
    { \
    JP_DEVICE result name##suffix parameters \
    { \
        return value; \
    } \
    }
#define JP_WRAP_MATH(result, name, suffix, width, parameters, arguments) \
    JP_DEFINE_MATH(result, name, suffix, width, parameters, JP_MATH(name, suffix, width) arguments)
#define JP_WRAP_UNARY(name) \
    JP_WRAP_MATH(float, name, f, f32, (float x), (x)) JP_WRAP_MATH(double, name, , f64, (double x), (x))
#define JP_WRAP_BINARY(name) \
    JP_WRAP_MATH(float, name, f, f32, (float x, float y), (x, y)) \
    JP_WRAP_MATH(double, name, , f64, (double x, double y), (x, y))
// These have the sign of their argument, which AMD's drop from -0.
#define JP_WRAP_SIGNED(name) \
    JP_DEFINE_MATH(float, name, f, f32, (float x), copysignf(JP_MATH(name, f, f32)(x), x)) \
    JP_DEFINE_MATH(double, name, , f64, (double x), copysign(JP_MATH(name, , f64)(x), x))

namespace jp
{
// g++ makes -fma(x, y, z) into one instruction, which gives a zero the other sign.
template <class T> JP_DEVICE T apart_from_sign(T sum)
{
#if defined(JP_PLATFORM_CPU) && !defined(__clang__)
    if (sum == 0)
        return bits_as<T>(bits_as<unsigned_of<sizeof(T)>>(sum) & top_bit<T>);
#endif
    return sum;
}
}

#define JP_OTHER_MATH(T, suffix, width) \
    JP_DEFINE_MATH(T, fma, suffix, width, (T x, T y, T z), \
                   jp::apart_from_sign(JP_MATH(fma, suffix, width)(x, y, z))) \
    JP_WRAP_MATH(T, ldexp, suffix, width, (T x, int exponent), (x, exponent)) \
    JP_WRAP_MATH(int, ilogb, suffix, width, (T x), (x)) \
    namespace jp_c \
    { \
    JP_DEVICE T scalbn##suffix(T x, int exponent) \
    { \
        return ldexp##suffix(x, exponent); \
    } \
    JP_DEVICE T nan##suffix(const char *) \
    { \
        return not_a_number; \
    } \
    JP_DEVICE long lround##suffix(T x) \
    { \
        return long(round##suffix(x)); \
    } \
    JP_DEVICE long lrint##suffix(T x) \
    { \
        return long(rint##suffix(x)); \
    } \
    JP_DEVICE long long llround##suffix(T x) \
    { \
        return lround##suffix(x); \
    } \
    JP_DEVICE long long llrint##suffix(T x) \
    { \
        return lrint##suffix(x); \
    } \
    JP_DEVICE T frexp##suffix(T x, int *exponent) \
    { \
        *exponent = x != 0 && isfinite(x) ? ilogb##suffix(x) + 1 : 0; \
        return ldexp##suffix(x, -*exponent); \
    } \
    JP_DEVICE T modf##suffix(T x, T *whole) \
    { \
        *whole = trunc##suffix(x); \
        return copysign##suffix(isinf(x) ? 0 : x - *whole, x); \
    } \
    }

namespace jp_c
{
using int8_t = jp::i8;
using int16_t = jp::i16;
using int32_t = jp::i32;
using int64_t = jp::i64;
using uint8_t = jp::u8;
using uint16_t = jp::u16;
using uint32_t = jp::u32;
using uint64_t = jp::u64;
typedef int8_t int_least8_t, int_fast8_t;
typedef int16_t int_least16_t;
typedef int32_t int_least32_t;
typedef int64_t int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intmax_t, intptr_t, ptrdiff_t;
typedef uint8_t uint_least8_t, uint_fast8_t;
typedef uint16_t uint_least16_t;
typedef uint32_t uint_least32_t;
typedef uint64_t uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t, uintmax_t, uintptr_t, size_t;
struct alignas(16) max_align_t {
    char bytes[32];
};
using float_t = float;
using double_t = double;
using jp_f16 = jp::f16;
using jp_bf16 = jp::bf16;
using jp_i128 = jp::i128;
using jp_u128 = jp::u128;

constexpr float infinity = __builtin_bit_cast(float, 0x7f800000),
                not_a_number = __builtin_bit_cast(float, 0x7fc00000);
enum { jp_nan, jp_infinite, jp_zero, jp_subnormal, jp_normal }; // FP_NAN and the others

// C's type-generic macros.
#ifdef JP_PLATFORM_CPU // whose long double has a wider range than a double
JP_DEVICE int isinf(long double x)
{
    return __builtin_isinf(x) != 0;
}
JP_DEVICE int isfinite(long double x)
{
    return __builtin_isfinite(x);
}
JP_DEVICE int fpclassify(long double x)
{
    return __builtin_fpclassify(jp_nan, jp_infinite, jp_normal, jp_subnormal, jp_zero, x);
}
#endif
template <class T> using jp_real = jp::either<jp::is_float<T> && sizeof(T) < 8, float, double>;
template <class T> JP_DEVICE int isnan(T x)
{
    return jp::is_nan(jp_real<T>(x));
}
template <class T> JP_DEVICE int isinf(T x)
{
    return jp_real<T>(x) == infinity || jp_real<T>(x) == -infinity;
}
template <class T> JP_DEVICE int isfinite(T x)
{
    return jp_real<T>(x) < infinity && jp_real<T>(x) > -infinity;
}
template <class T> JP_DEVICE int signbit(T x)
{
    return jp::bits_as<jp::unsigned_of<sizeof(jp_real<T>)>>(jp_real<T>(x)) >> (8 * sizeof(jp_real<T>) - 1);
}
template <class T> JP_DEVICE int fpclassify(T x)
{
    jp_real<T> smallest = sizeof(jp_real<T>) == 4 ? 0x1p-126f : 0x1p-1022;
    return isnan(x)                        ? jp_nan
           : isinf(x)                      ? jp_infinite
           : x == 0                        ? jp_zero
           : x < smallest && x > -smallest ? jp_subnormal
                                           : jp_normal;
}
template <class T> JP_DEVICE int isnormal(T x)
{
    return fpclassify(x) == jp_normal;
}
template <class A, class B> JP_DEVICE int isless(A a, B b)
{
    return a < b;
}
template <class A, class B> JP_DEVICE int islessequal(A a, B b)
{
    return a <= b;
}
template <class A, class B> JP_DEVICE int isgreater(A a, B b)
{
    return a > b;
}
template <class A, class B> JP_DEVICE int isgreaterequal(A a, B b)
{
    return a >= b;
}
template <class A, class B> JP_DEVICE int islessgreater(A a, B b)
{
    return a < b || a > b;
}
template <class A, class B> JP_DEVICE int isunordered(A a, B b)
{
    return isnan(a) || isnan(b);
}

#define JP_BUILTINS(T, suffix) \
    JP_DEVICE int builtin_popcount##suffix(T x) \
    { \
        return __builtin_popcount##suffix(x); \
    } \
    JP_DEVICE int builtin_clz##suffix(T x) \
    { \
        return __builtin_clz##suffix(x); \
    } \
    JP_DEVICE int builtin_ctz##suffix(T x) \
    { \
        return __builtin_ctz##suffix(x); \
    }

#ifdef JP_PLATFORM_NVIDIA
// The other compilers have these built in.
#define JP_BIT_COUNTS(T, suffix) \
    JP_DEVICE int __builtin_popcount##suffix(T x) \
    { \
        return __popcll(x); \
    } \
    JP_DEVICE int __builtin_clz##suffix(T x) \
    { \
        return __clzll(x) - (64 - 8 * int(sizeof x)); \
    } \
    JP_DEVICE int __builtin_ctz##suffix(T x) \
    { \
        return __ffsll(x) - 1; \
    }
JP_BIT_COUNTS(unsigned, )
JP_BIT_COUNTS(unsigned long, l)
JP_BIT_COUNTS(unsigned long long, ll)
#endif

JP_BUILTINS(unsigned, )
JP_BUILTINS(unsigned long, l)
JP_BUILTINS(unsigned long long, ll)

JP_DEVICE int abs(int x)
{
    return x < 0 ? -x : x;
}
JP_DEVICE long labs(long x)
{
    return x < 0 ? -x : x;
}
JP_DEVICE long long llabs(long long x)
{
    return labs(x);
}

JP_DEVICE void *memcpy(void *to, const void *from, size_t size)
{
    jp::copy_bytes(to, from, size);
    return to;
}

JP_DEVICE void *memmove(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        size_t at = to < from ? i : size - 1 - i;
        ((char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

JP_DEVICE void *memset(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = char(byte);
    return to;
}

JP_DEVICE int memcmp(const void *a, const void *b, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (int difference = ((const uint8_t *)a)[i] - ((const uint8_t *)b)[i])
            return difference;
    return 0;
}

JP_DEVICE void *memchr(const void *bytes, int byte, size_t size)
{
    for (char *at = (char *)bytes; size--; at++)
        if (*at == char(byte))
            return at;
    return nullptr;
}

JP_DEVICE size_t strnlen(const char *string, size_t most)
{
    size_t length = 0;
    while (length < most && string[length])
        length++;
    return length;
}

JP_DEVICE int strncmp(const char *a, const char *b, size_t most)
{
    size_t length = strnlen(a, most);
    return memcmp(a, b, length + (length < most));
}

JP_DEVICE char *strncpy(char *to, const char *from, size_t size)
{
    size_t length = strnlen(from, size);
    memset(to + length, 0, size - length);
    return (char *)memcpy(to, from, length);
}

JP_DEVICE size_t strlen(const char *string)
{
    return strnlen(string, ~0ul);
}
JP_DEVICE int strcmp(const char *a, const char *b)
{
    return strncmp(a, b, ~0ul);
}
JP_DEVICE char *strcpy(char *to, const char *from)
{
    return (char *)memcpy(to, from, strlen(from) + 1);
}
JP_DEVICE char *strcat(char *to, const char *from)
{
    memcpy(to + strlen(to), from, strlen(from) + 1);
    return to;
}

JP_DEVICE char *strrchr(const char *string, int byte)
{
    for (size_t i = strlen(string) + 1; i-- > 0;)
        if (string[i] == char(byte))
            return (char *)string + i;
    return nullptr;
}

JP_DEVICE char *strstr(const char *string, const char *part)
{
    for (size_t length = strlen(part); strncmp(string, part, length) != 0; string++)
        if (!*string)
            return nullptr;
    return (char *)string;
}

JP_DEVICE char *strchr(const char *string, int byte)
{
    return (char *)memchr(string, byte, strlen(string) + 1);
}
}

JP_UNARY_MATH(JP_WRAP_UNARY)
JP_BINARY_MATH(JP_WRAP_BINARY)
#if defined(JP_PLATFORM_CPU) && \
    defined(__SSE2__) // where these would be calls, and keep a loop from vectorizing
namespace jp
{
// Of two zeros, the one that a GPU would give.
template <bool Highest, class T> JP_DEVICE T better_number(T x, T y)
{
    using bits = unsigned_of<sizeof(T)>;
    bits one = bits_as<bits>((Highest ? x > y : x < y) ? x : y),
         other = bits_as<bits>((Highest ? y > x : y < x) ? y : x);
    T best = bits_as<T>(Highest ? one & other : one | other);
    best = is_nan(y) ? x : best;
    return is_nan(x) ? y : best;
}
}
JP_DEFINE_MATH(float, fmax, f, f32, (float x, float y), jp::better_number<true>(x, y))
JP_DEFINE_MATH(double, fmax, , f64, (double x, double y), jp::better_number<true>(x, y))
JP_DEFINE_MATH(float, fmin, f, f32, (float x, float y), jp::better_number<false>(x, y))
JP_DEFINE_MATH(double, fmin, , f64, (double x, double y), jp::better_number<false>(x, y))
#else
JP_WRAP_BINARY(fmax)
JP_WRAP_BINARY(fmin)
#endif
JP_WRAP_SIGNED(expm1)
JP_WRAP_SIGNED(log1p)
JP_WRAP_SIGNED(round)
JP_WRAP_MATH(double, sqrt, , f64, (double x), (x))
#if defined(JP_PLATFORM_AMD) && __clang_major__ < 18 // whose sqrtf takes subnormal numbers for zero
JP_DEFINE_MATH(float, sqrt, f, f32, (float x),
               JP_MATH(sqrt, f, f32)(x < 0x1p-126f ? x * 0x1p32f : x) * (x < 0x1p-126f ? 0x1p-16f : 1))
#else
JP_WRAP_MATH(float, sqrt, f, f32, (float x), (x))
#endif
JP_OTHER_MATH(float, f, f32)
JP_OTHER_MATH(double, , f64)
