// The built-in types, and conversion between them as in a C assignment.
#pragma once

#include "../platform/platform.h"
#include "number_interface.h"

namespace jp
{
template <bool Brain> struct short_float;
using f16 = short_float<false>;
using bf16 = short_float<true>;
using f32 = float;
using f64 = double;
using pointer = void *;
template <class T> struct complex;
using c64 = complex<float>;
using c128 = complex<double>;

template <class T> constexpr int number_of = __is_enum(T) && sizeof(T) == 4 ? JP_NUMBER_I32 : JP_NOT_A_NUMBER;
template <> inline constexpr int number_of<void> = JP_NOT_A_NUMBER;
template <class T> constexpr int number_of<T *> = JP_NUMBER_POINTER;
#define JP_NUMBER_OF(T, number) template <> inline constexpr int number_of<T> = number;
#define JP_BUILTIN_NUMBER_OF(NAME, name, ...) JP_NUMBER_OF(name, JP_NUMBER_##NAME)
JP_NUMBERS(JP_BUILTIN_NUMBER_OF)
JP_NUMBER_OF(char, char(-1) < 0 ? JP_NUMBER_I8 : JP_NUMBER_U8)
JP_NUMBER_OF(long long, JP_NUMBER_I64)
JP_NUMBER_OF(unsigned long long, JP_NUMBER_U64)

template <class T, int First, int Last>
constexpr bool is_among = number_of<T> >= First &&number_of<T> <= Last;
template <class T> constexpr bool is_arithmetic = is_among<T, JP_NUMBER_BOOL, JP_NUMBER_F64>;
template <class T> constexpr bool is_signed = is_among<T, JP_NUMBER_I8, JP_NUMBER_I128>;
template <class T> constexpr bool is_float = is_among<T, JP_NUMBER_F16, JP_NUMBER_F64>;
template <class T> constexpr bool is_short_float = is_among<T, JP_NUMBER_F16, JP_NUMBER_BF16>;
template <class T> constexpr bool is_pointer = number_of<T> == JP_NUMBER_POINTER;
template <class T> constexpr bool is_complex = false;
template <class T> constexpr bool is_complex<complex<T>> = true;
template <class T> constexpr bool is_wide_integer = same<T, i128> || same<T, u128>;

// Indexed items and the structs that a zip makes. They convert and compare field by field.
template <class T> using counting_fields = decltype(T::jp_fields);
template <class T> constexpr bool has_fields = can<counting_fields, T>;

template <class T>
constexpr unsigned_of<sizeof(T)> top_bit = unsigned_of<sizeof(T)>(1) << (8 * sizeof(T) - 1);
template <class T>
constexpr unsigned_of<sizeof(T)> infinity_bits = same<T, f16>    ? 0x7c00
                                                 : same<T, bf16> ? 0x7f80
                                                 : same<T, f32>  ? 0x7f800000
                                                                 : 0x7ff0000000000000;

// Where g++ ignores traps, it turns (float)(int)x into trunc(x), which gives -0 for -0.5.
template <class Float, class Integer> JP_DEVICE Float float_from_integer(Integer value)
{
#ifdef JP_IGNORES_TRAPS
    if constexpr (sizeof(Float) <= 8) {
        using bits = unsigned_of<sizeof(Float)>;
        return bits_as<Float>(bits_as<bits>(Float(value)) & -bits(Float(value) != 0));
    } else {
        asm("" : "+m"(value));
    }
#endif
    return Float(value);
}

// ROCm 5.2's compiler aborts on conversions between floats and 128-bit integers, so we make our own.
template <class Float, class Wide> JP_DEVICE Float float_from_wide(Wide value)
{
    bool negative = is_signed<Wide> && i128(value) < 0;
    u128 magnitude = negative ? -u128(value) : u128(value);
    u64 high = u64(magnitude >> 64);
    Float result = float_from_integer<Float>(u64(magnitude));
    if (high) {
        unsigned dropped = 64 - leading_zeros(high);
        u64 sticky = u64(magnitude) << (64 - dropped) != 0;
        result = Float(u64(magnitude >> dropped) | sticky) * Float(1ul << (dropped - 1)) * 2;
    }
    return negative ? -result : result;
}

JP_DEVICE u128 wide_from_float(double value)
{
    double magnitude = value < 0 ? -value : value;
    u64 high = u64(magnitude * 0x1p-64);
    u128 result = u128(high) << 64 | u64(magnitude - double(high) * 0x1p64);
    return value < 0 ? -result : result;
}

template <class To, class From> JP_DEVICE To convert(const From &from)
{
    if constexpr (same<To, From>)
        return from;
    else if constexpr (has_fields<From>)
        return from.template jp_convert<To>();
    else if constexpr (is_complex<From> && !is_complex<To>)
        return same<To, bool> ? To(!!from) : convert<To>(from.real);
    else if constexpr (is_short_float<From>)
        return convert<To>(float(from));
    else if constexpr (is_wide_integer<From> && (same<To, f32> || same<To, f64>))
        return float_from_wide<To>(from);
    else if constexpr (is_float<From> && is_wide_integer<To>)
        return To(wide_from_float(from));
    else if constexpr (is_arithmetic<From> && !is_float<From> &&
                       (same<To, f32> || same<To, f64> || same<To, long double>))
        return float_from_integer<To>(from);
    else
        return (To)from;
}

// Rounds to odd, so that rounding again to 16 bits gives what rounding once would.
JP_DEVICE float float_for_rounding(double value)
{
    float nearest = float(value);
    if (!(nearest < value || nearest > value))
        return nearest;
    bool too_far = value < 0 ? nearest < value : nearest > value;
    return bits_as<float>((bits_as<u32>(nearest) - too_far) | 1);
}

// f16 and bf16 are storage: arithmetic on them is done in float.
template <bool Brain> struct short_float {
    u16 bits;

    short_float() = default;

    template <class T, only_if<is_arithmetic<T>> = 0> JP_DEVICE short_float(T from)
    {
        float value =
            sizeof(T) <= 2 || same<T, f32> ? convert<f32>(from) : float_for_rounding(convert<f64>(from));
        u32 wide = bits_as<u32>(value);
        if constexpr (Brain)
            bits = wide << 1 > infinity_bits<f32> << 1 ? wide >> 16 | 0x40
                                                       : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
        else
            bits = half_from_float(value);
    }

    JP_DEVICE operator float() const
    {
        return Brain ? bits_as<float>(u32(bits) << 16) : float_from_half(bits);
    }
    JP_DEVICE short_float &operator+=(float other) { return *this = *this + other; }
    JP_DEVICE short_float &operator-=(float other) { return *this = *this - other; }
    JP_DEVICE short_float &operator*=(float other) { return *this = *this * other; }
    JP_DEVICE short_float &operator/=(float other) { return *this = *this / other; }
};

// With the layout of C's _Complex.
template <class T> struct complex {
    T real, imag;

    complex() = default;
    JP_DEVICE complex(T real, T imag) : real(real), imag(imag) {}
    template <class From> JP_DEVICE explicit complex(const From &from) : real(convert<T>(from)), imag(0) {}
    template <class Part>
    JP_DEVICE explicit complex(const complex<Part> &from) : real(from.real), imag(from.imag)
    {
    }

    JP_DEVICE complex operator+(complex b) const { return {real + b.real, imag + b.imag}; }
    JP_DEVICE complex operator-(complex b) const { return {real - b.real, imag - b.imag}; }
    JP_DEVICE complex operator*(complex b) const
    {
        return {JP_UNFUSED(real * b.real) - JP_UNFUSED(imag * b.imag),
                JP_UNFUSED(real * b.imag) + JP_UNFUSED(imag * b.real)};
    }
    JP_DEVICE bool operator!=(complex b) const { return real != b.real || imag != b.imag; }
    JP_DEVICE bool operator!() const { return real == 0 && imag == 0; }
};

template <class T> JP_DEVICE bool is_nan(const T &value)
{
    if constexpr (is_float<T>)
        return !(value == value); // NOLINT(misc-redundant-expression)
    else
        return false;
}

template <class T> JP_DEVICE bool is_negative_zero(const T &value)
{
    return bits_as<unsigned_of<sizeof(T)>>(value) == top_bit<T>;
}

template <class T, bool Highest> JP_DEVICE T extreme()
{
    using bits = unsigned_of<sizeof(T)>;
    if constexpr (same<T, bool>)
        return Highest;
    else if constexpr (is_float<T>)
        return bits_as<T>(bits(Highest ? infinity_bits<T> : infinity_bits<T> | top_bit<T>));
    else
        return bits_as<T>(bits((Highest ? ~bits(0) : 0) ^ (is_signed<T> ? top_bit<T> : 0)));
}

template <class T> struct indexed_item {
    u64 index;
    T value;

    static constexpr int jp_fields = -1; // as no zip has
    template <class To> JP_DEVICE To jp_convert() const
    {
        return {index, convert<decltype(To::value)>(value)};
    }
    template <class F> JP_DEVICE bool jp_any(const indexed_item &other, F f) const
    {
        return f(index, other.index) || f(value, other.value);
    }
};
}
