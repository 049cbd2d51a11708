// The built-ins that take any type: overflow checks, complex products and printf.
#pragma once

#include "c_support.h"

namespace jp_c
{
JP_DEVICE void jitprim_unreachable()
{
    __builtin_unreachable();
}

#ifndef JP_PLATFORM_AMD
template <class... Arguments> JP_DEVICE int printf(const char *format, Arguments... arguments)
{
    return JP_PRINTF(format, arguments...);
}
#endif

// An integer as a sign and a magnitude, in which a sum or a product is exact or plainly too large.
template <class Magnitude> struct exact {
    Magnitude magnitude;
    bool negative, too_large;

    template <class T> JP_DEVICE static exact of(T x)
    {
        return {x < 0 ? -Magnitude(x) : Magnitude(x), x < 0, false};
    }

    JP_DEVICE exact plus(exact b) const
    {
        if (negative == b.negative)
            return {magnitude + b.magnitude, negative, magnitude + b.magnitude < magnitude};
        return magnitude < b.magnitude ? exact{b.magnitude - magnitude, b.negative, false}
                                       : exact{magnitude - b.magnitude, negative, false};
    }

    JP_DEVICE exact times(exact b) const
    {
        constexpr unsigned half = 4 * sizeof(Magnitude);
        Magnitude large = magnitude < b.magnitude ? b.magnitude : magnitude,
                  small = magnitude ^ b.magnitude ^ large;
        Magnitude high = (large >> half) * small + ((large << half >> half) * small >> half);
        return {large * small, negative != b.negative, small >> half || high >> half};
    }

    template <class T> JP_DEVICE bool overflows(T *result) const
    {
        *result = T(negative ? -magnitude : magnitude);
        return too_large || of(*result).magnitude != magnitude || (magnitude && (*result < 0) != negative);
    }
};

template <class A, class B, class T>
using exact_for = exact<jp::unsigned_of<(sizeof(A) | sizeof(B) | sizeof(T)) < 16 ? 8 : 16>>;

template <class A, class B, class T> JP_DEVICE bool builtin_add_overflow(A a, B b, T *result)
{
    return exact_for<A, B, T>::of(a).plus(exact_for<A, B, T>::of(b)).overflows(result);
}
template <class A, class B, class T> JP_DEVICE bool builtin_sub_overflow(A a, B b, T *result)
{
    auto opposite = exact_for<A, B, T>::of(b);
    opposite.negative = !opposite.negative;
    return exact_for<A, B, T>::of(a).plus(opposite).overflows(result);
}
template <class A, class B, class T> JP_DEVICE bool builtin_mul_overflow(A a, B b, T *result)
{
    return exact_for<A, B, T>::of(a).times(exact_for<A, B, T>::of(b)).overflows(result);
}

// C's annex G: an infinity times or over a number is an infinity, though the plain formulas give NaNs.
template <class T> struct annex_g {
    using complex = jp::complex<T>;

    JP_DEVICE static T infinite() { return __builtin_bit_cast(float, 0x7f800000); }
    JP_DEVICE static T size(T x) { return x < 0 ? -x : x; }
    JP_DEVICE static bool is_lost(complex z)
    {
        return z.real != z.real && z.imag != z.imag;
    } // NOLINT(misc-redundant-expression)
    JP_DEVICE static bool is_infinite(complex z)
    {
        return size(z.real) == infinite() || size(z.imag) == infinite();
    }
    JP_DEVICE static bool is_finite(complex z)
    {
        return size(z.real) < infinite() && size(z.imag) < infinite();
    }

    // An infinity as a finite number in its direction, and NaNs as zeros.
    JP_DEVICE static complex tamed(complex z)
    {
        auto part = [&](T x) {
            return size(x) == infinite()  ? T(x < 0 ? -1 : 1)
                   : size(x) < infinite() ? x * !is_infinite(z)
                                          : T(0);
        };
        return {part(z.real), part(z.imag)};
    }
    JP_DEVICE static complex scaled(complex z, T factor) { return {z.real * factor, z.imag * factor}; }
};

template <class T> JP_DEVICE jp::complex<T> jitprim_complex_product(jp::complex<T> a, jp::complex<T> b)
{
    using g = annex_g<T>;
    jp::complex<T> product = a * b;
    if (g::is_lost(product) && (g::is_infinite(a) || g::is_infinite(b)))
        return g::scaled(g::tamed(a) * g::tamed(b), g::infinite());
    return product;
}

// As gcc's library does, floats are divided as doubles, and doubles by Smith's method.
template <class T> JP_DEVICE jp::complex<T> jitprim_complex_quotient(jp::complex<T> a, jp::complex<T> b)
{
    using g = annex_g<T>;
    jp::complex<T> quotient;
    if constexpr (sizeof(T) == sizeof(float)) {
        jp::c128 top = jp::c128(a) * jp::c128(b.real, -b.imag);
        double norm = double(b.real) * b.real + double(b.imag) * b.imag;
        quotient = {T(top.real / norm), T(top.imag / norm)};
    } else if (g::size(b.real) < g::size(b.imag)) {
        T ratio = b.real / b.imag, scale = b.real * ratio + b.imag;
        quotient = {(JP_UNFUSED(a.real * ratio) + a.imag) / scale,
                    (JP_UNFUSED(a.imag * ratio) - a.real) / scale};
    } else {
        T ratio = b.imag / b.real, scale = b.imag * ratio + b.real;
        quotient = {(JP_UNFUSED(a.imag * ratio) + a.real) / scale,
                    (a.imag - JP_UNFUSED(a.real * ratio)) / scale};
    }
    if (!g::is_lost(quotient))
        return quotient;
    if (!b)
        return g::scaled(a, 1 / b.real);
    if (g::is_infinite(a) ? g::is_finite(b) : g::is_finite(a) && g::is_infinite(b))
        return g::scaled(g::tamed(a) * g::tamed({b.real, -b.imag}), g::is_infinite(a) ? g::infinite() : 0);
    return quotient;
}
}
