// The operators that LLVM gets wrong for AMD, and that no option of its mends. The front end prints those of
// snippets as calls of these, in which it is not shown what would mislead it.
#pragma once

#include "../thread/numbers.h"

#ifdef JP_PLATFORM_AMD
// Whether the optimizer can prove it.
#define JP_PROVEN(fact) (__builtin_constant_p(fact) && (fact))

namespace jp::guarded
{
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

// Where both operands have few bits, LLVM divides them as floats. It takes leading ones for few bits even in
// unsigned numbers (llvm-project#194829), and trusts a float with too many (llvm-project#202753).
template <bool Remainder, class T> JP_DEVICE T divide(T x, T y)
{
    if constexpr (__is_integral(T)) {
        if (            !(__builtin_constant_p(y) && (__builtin_constant_p(x) || (y > 0 && (y & (y - 1)) == 0)))) {
            if constexpr (is_wide_integer<T>)
                return divide_wide<Remainder>(opaque(x), opaque(y));
            else
                x = opaque(x);
        }
    }
    if constexpr (Remainder)
        return x % y;
    else
        return x / y;
}

// From LLVM 17, an OR of whole bytes becomes one v_perm_b32. That takes the copies of a sign bit for zeros,
// and lets the other operand's bytes replace them (llvm-project#198708).
template <class T> JP_DEVICE T operand_of_or(T value, T other)
{
    if (__clang_major__ < 17 || __builtin_constant_p(value) ||
        JP_PROVEN(value >> 8 == 0) || JP_PROVEN((value & other) == 0))
        return value;
    return opaque(value);
}

// `x < 0 ? x : 0` and its like become v_min or v_max, which tell -0 from 0 where C's comparison does not.
template <class T> JP_DEVICE T compared(T value)
{
    if constexpr (same<T, float> || same<T, double>)
        if (JP_PROVEN(value == 0))
            return opaque(value);
    return value;
}

template <class T> JP_DEVICE T quotient(T x, T y)
{
    return divide<false>(x, y);
}
template <class T> JP_DEVICE T remainder_of(T x, T y)
{
    return divide<true>(x, y);
}
template <class T> JP_DEVICE T bit_or(T x, T y)
{
    return varying_if_wide(x | operand_of_or(y, x));
}
template <class T, class Count> JP_DEVICE T shift_left(T x, Count count)
{
    return varying_if_wide(x << count);
}
}

namespace jp_c
{
using namespace jp::guarded;
}
#endif
