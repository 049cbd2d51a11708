// The operators that LLVM gets wrong for AMD, and that no option of its mends. lib/jit/guards.c brings those
// of snippets here, where it is not shown what would mislead it.
#pragma once

#include "../thread/numbers.h"

#ifdef JP_PLATFORM_AMD
// They stand in constant expressions too, which at file scope count as the host's.
#define JP_GUARD JP_ANYWHERE __attribute__((always_inline)) constexpr
// Whether the optimizer can prove it.
#define JP_PROVEN(fact) (__builtin_constant_p(fact) && (fact))

namespace jp::guarded
{
// A sum of 128 bits loses its carry if the low halves are the same in all lanes and the high ones are not
// (llvm-project#204502). Such numbers are put together with << and |.
template <class T> JP_GUARD T varying_if_wide(T value)
{
    if constexpr (is_wide_integer<T>)
        if (!__builtin_is_constant_evaluated() && !__builtin_constant_p(value))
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
template <bool Remainder, class T> JP_GUARD T divide(T x, T y)
{
    if constexpr (__is_integral(T)) {
        if (!__builtin_is_constant_evaluated() &&
            !(__builtin_constant_p(y) && (__builtin_constant_p(x) || (y > 0 && (y & (y - 1)) == 0)))) {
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
template <class T> JP_GUARD T operand_of_or(T value, T other)
{
    if (__clang_major__ < 17 || __builtin_is_constant_evaluated() || __builtin_constant_p(value) ||
        JP_PROVEN(value >> 8 == 0) || JP_PROVEN((value & other) == 0))
        return value;
    return opaque(value);
}

// `x < 0 ? x : 0` and its like become v_min or v_max, which tell -0 from 0 where C's comparison does not.
template <class T> JP_GUARD T compared(T value)
{
    if constexpr (same<T, float> || same<T, double>)
        if (!__builtin_is_constant_evaluated() && JP_PROVEN(value == 0))
            return opaque(value);
    return value;
}

#define JP_GUARD_COMPARISON(sign) \
    template <class Y> JP_GUARD auto operator sign(Y y) const->decltype(x sign y) \
    { \
        return compared(true ? x : y) sign compared(false ? x : y); \
    }

template <class X> struct left_operand {
    X x;

    template <class Y> JP_GUARD auto operator/(Y y) const -> decltype(x / y)
    {
        return divide<false, decltype(x / y)>(x, y);
    }
    template <class Y> JP_GUARD auto operator%(Y y) const -> decltype(x % y)
    {
        return divide<true, decltype(x % y)>(x, y);
    }
    template <class Y> JP_GUARD auto operator|(Y y) const -> decltype(x | y)
    {
        return varying_if_wide(x | operand_of_or<decltype(x | y)>(y, x));
    }
    template <class Y> JP_GUARD auto operator<<(Y y) const -> decltype(x << y)
    {
        return varying_if_wide(x << y);
    }
    JP_GUARD_COMPARISON(<)
    JP_GUARD_COMPARISON(<=)
    JP_GUARD_COMPARISON(>)
    JP_GUARD_COMPARISON(>=)
};

struct guard {
    JP_GUARD guard operator!() const { return {}; }
    template <class X> friend JP_GUARD left_operand<X> operator*(X x, guard) { return {x}; }
    template <class X> friend JP_GUARD left_operand<X> operator|(X x, guard) { return {x}; }
    template <class X> friend JP_GUARD left_operand<X> operator+(X x, guard) { return {x}; }
    // NOLINTNEXTLINE(misc-unconventional-assign-operator)
    template <class Y> JP_GUARD auto operator=(Y y) const -> decltype(y | 0)
    {
        return operand_of_or<decltype(y | 0)>(y, -1);
    }
};

// Adds 0 to an integer, and leaves alone what that would change or refuse.
struct promotion {
    JP_GUARD operator int() const { return 0; }
    template <class X, only_if<!__is_integral(X) && !__is_enum(X)> = 0>
    friend JP_GUARD either<is_short_float<X>, float, X> operator+(X x, promotion)
    {
        return x;
    }
};
}

namespace jp_c
{
constexpr jp::guarded::promotion jp_promoted;
constexpr jp::guarded::guard jp_guard;
}
#endif
