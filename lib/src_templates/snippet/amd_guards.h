// The operators that LLVM gets wrong for AMD, and that no option of its mends. The front end prints those of
// snippets as calls of these, in which it is not shown what would mislead it.
#pragma once

#include "../thread/numbers.h"

#ifdef JP_PLATFORM_AMD
// Whether the optimizer can prove it.
#define JP_PROVEN(fact) (__builtin_constant_p(fact) && (fact))

namespace jp::guarded
{
template <class T> JP_DEVICE bool is_known_shift(T factor)
{
    return __builtin_constant_p(factor) && factor > 0 && (factor & (factor - 1)) == 0;
}

// A sum of 128 bits loses its carry if the low halves are the same in all lanes and the high ones are not
// (llvm-project#204502). Such numbers are put together with << and |.
template <class T> JP_DEVICE T varying_if_wide(T value)
{
    if constexpr (is_wide_integer<T>)
        if (!__builtin_constant_p(value))
            return opaque(value);
    return value;
}

// ROCm 5.2 has no such division, and later ones narrow it to 64 bits where they can.
template <bool Remainder, class T> JP_DEVICE T divide_wide(T x, T y)
{
    u128 bits = x < 0 ? -u128(x) : x, divisor = y < 0 ? -u128(y) : y, rest = 0;
    if ((bits | divisor) >> 64 == 0) {
        rest = u64(bits) % u64(divisor);
        bits = u64(bits) / u64(divisor);
    } else {
        JP_ROLLED
        for (int step = 0; step < 128; step++) {
            rest = rest << 1 | bits >> 127;
            bits = bits << 1 | (rest >= divisor);
            rest -= rest >= divisor ? divisor : 0;
        }
    }
    return Remainder ? (x < 0 ? -rest : rest) : (x < 0) != (y < 0) ? -bits : bits;
}

// The last step of a division of doubles corrects an estimate by an inexact reciprocal, so a quotient halfway
// between two subnormal numbers can go to the odd one. The remainder, scaled into the normal range, is exact.
JP_DEVICE double divide_doubles(double x, double y)
{
    double quotient = x / y;
    if (__builtin_expect(__builtin_fabs(quotient) <= 0x1p-1022, 0)) {
        u64 bits = bits_as<u64>(quotient);
        double rest = __builtin_fma(quotient * -0x1p600, y, x * 0x1p600), half = __builtin_fabs(y) * 0x1p-475;
        if (__builtin_fabs(rest) > half || (__builtin_fabs(rest) == half && bits & 1))
            quotient = bits_as<double>((rest < 0) == (x < 0) ? bits + 1 : bits - 1);
    }
    return quotient;
}

// Where both operands have few bits, LLVM divides them as floats. It takes leading ones for few bits even in
// unsigned numbers (llvm-project#194829), and trusts a float with too many (llvm-project#202753).
template <bool Remainder, class T> JP_DEVICE T divide(T x, T y)
{
    if constexpr (__is_integral(T)) {
        if (!is_known_shift(y) && !(__builtin_constant_p(x) && __builtin_constant_p(y))) {
            if constexpr (is_wide_integer<T>)
                return divide_wide<Remainder>(opaque(x), opaque(y));
            else
                x = opaque(x);
        }
    }
    if constexpr (Remainder)
        return x % y;
    else if constexpr (same<T, double>)
        return divide_doubles(x, y);
    else
        return x / y;
}

// Before LLVM 19.1, a product of unsigned words is signed if both would fit 24 bits as signed ones, as
// 0xffffffff does (llvm-project#105831).
template <class T> JP_DEVICE T multiply(T x, T y)
{
    if constexpr (__is_integral(T) && sizeof(T) >= 8 && __clang_major__ * 100 + __clang_minor__ < 1901) {
        if (!is_known_shift(x) && !is_known_shift(y)) {
            if (!__builtin_constant_p(x))
                return opaque(x) * y;
            if (!__builtin_constant_p(y))
                return x * opaque(y);
        }
    }
    return x * y;
}

// From LLVM 17, an OR of whole bytes becomes one v_perm_b32, which can put other bytes in the place of a
// sign's copies (llvm-project#198708).
template <class T> JP_DEVICE T operand_of_or(T value)
{
    if (__clang_major__ < 17 || __builtin_constant_p(value) || JP_PROVEN(value >> 1 == 0))
        return value;
    return opaque(value);
}

// An OR loses a word of ones that shows only once a choice between longer numbers is split into words.
template <class T> JP_DEVICE T unsplit(T value)
{
    return __builtin_constant_p(value) ? value : opaque(value);
}

template <class T, class Other> JP_DEVICE auto bit_or(T x, Other y)
{
    if constexpr (sizeof(T) >= 8)
        return varying_if_wide(unsplit(x) | unsplit(y));
    else
        return x | operand_of_or(y);
}

// `x < 0 ? x : 0` and its like become v_min or v_max, which tell -0 from 0 where C's comparison does not.
template <class T> JP_DEVICE T compared(T value, T other)
{
    if constexpr (same<T, float> || same<T, double>)
        if (!__builtin_constant_p(value) && JP_PROVEN(other == 0))
            return opaque(value);
    return value;
}

// A sum or an XOR of numbers that share no bits becomes an OR.
template <class T> JP_DEVICE T operand_of_sum(T value, T other)
{
    if constexpr (is_wide_integer<T>)
        return varying_if_wide(value);
    else if constexpr (__clang_major__ >= 17)
        return JP_PROVEN((value & other) == 0) ? operand_of_or(value) : value;
    return value;
}

// Only NVIDIA's needs this one.
template <class T> JP_DEVICE T *chosen_local(T *address)
{
    return address;
}

#define JP_GUARDED(name, result) \
    template <class T, class Other> JP_DEVICE auto name(T x, Other y) \
    { \
        return result; \
    }
JP_GUARDED(sum, varying_if_wide(x) + operand_of_sum(y, x))
JP_GUARDED(difference, varying_if_wide(x) - varying_if_wide(y))
JP_GUARDED(bit_xor, x ^ operand_of_sum(y, x))
JP_GUARDED(quotient, divide<false>(x, y))
JP_GUARDED(remainder_of, divide<true>(x, y))
JP_GUARDED(shift_left, varying_if_wide(x << y))
JP_GUARDED(below, compared(x, y) < compared(y, x))
JP_GUARDED(above, compared(x, y) > compared(y, x))
JP_GUARDED(at_most, compared(x, y) <= compared(y, x))
JP_GUARDED(at_least, compared(x, y) >= compared(y, x))
}
#endif
