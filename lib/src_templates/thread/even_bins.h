// Which of some bins of one width a number falls in. Bounds that make no range give bins that hold nothing.
// `find` gives false for a sample outside them. It has no branch, so that several can overlap.
#pragma once

#include "numbers.h"

JP_DECLARE_MATH(double, fma, , f64, (double, double, double))

namespace jp
{
// The upper half of a * b + c.
template <class Word> JP_DEVICE Word high_product(Word a, Word b, Word c)
{
    if constexpr (sizeof(Word) < 16) {
        return (unsigned_of<2 * sizeof(Word)>(a) * b + c) >> 8 * sizeof(Word);
    } else {
        u128 low = u128(u64(a)) * u64(b) + u64(c);
        u128 middle = u128(u64(a >> 64)) * u64(b) + u64(c >> 64) + u64(low >> 64);
        u128 crossed = u128(u64(a)) * u64(b >> 64) + u64(middle);
        return u128(u64(a >> 64)) * u64(b >> 64) + u64(middle >> 64) + u64(crossed >> 64);
    }
}

// Multiplies by bins / width, rounded up to twice a sample's bits. The error then stays below 1 / width,
// which is too little to reach the next bin.
template <class T> class integer_bins
{
    using bits = unsigned_of<(sizeof(T) < 4 ? 4 : sizeof(T))>;
    bits lower, width, fraction_high, fraction_low;
    u64 whole;

    JP_DEVICE bits next_digits(bits &remainder) const
    {
        bits digits = 0;
        if constexpr (sizeof(bits) == 4) {
            digits = (u64(remainder) << 32) / (width ? width : 1);
            remainder = -digits * width;
        } else {
            JP_ROLLED
            for (unsigned i = 0; i < 8 * sizeof(bits); i++) {
                bits lacking = width - remainder;
                digits = 2 * digits + (remainder >= lacking);
                remainder = remainder >= lacking ? remainder - lacking : 2 * remainder;
            }
        }
        return digits;
    }

public:
    integer_bins() = default;

    JP_DEVICE integer_bins(T from, T to, u64 bins) : lower(from), width(from < to ? bits(to) - lower : 0)
    {
        whole = width && width <= bins ? bins / u64(width) : 0;
        bits remainder = bins - whole * u64(width);
        fraction_high = next_digits(remainder);
        fraction_low = next_digits(remainder) + 1;
        fraction_high += fraction_low == 0;
    }

    template <class Bin> JP_DEVICE bool find(T sample, Bin &bin) const
    {
        bits offset = bits(sample) - lower;
        bin = Bin(offset) * Bin(whole) +
              Bin(high_product(offset, fraction_high, high_product(offset, fraction_low, bits(0))));
        return offset < width;
    }

    // Each bin holds one number. Then there is no need to multiply.
    JP_DEVICE bool are_units(u64 bins) const { return width == bins; }
    JP_DEVICE bool find_unit(T sample, u32 &bin) const
    {
        bin = bits(sample) - lower;
        return bits(sample) - lower < width;
    }
};

// Works in f64. The scale is rounded up, so that a sample on an edge is not put below it.
template <class T> class float_bins
{
    T lower, upper;
    f64 unit, origin, scale;
    u64 last;

    JP_DEVICE f64 in_units(T value) const { return same<T, f64> ? value * unit : value; }

public:
    float_bins() = default;

    JP_DEVICE float_bins(T from, T to, u64 bins) : lower(from), upper(to), last(bins - 1)
    {
        if (!(extreme<T, false>() < from && from < to && to < extreme<T, true>())) {
            lower = upper = from = 0;
            to = 1;
        }
        // Near the ends of f64, the width or the scale would overflow.
        f64 width = f64(to) - f64(from);
        unit = width > 0x1p900 ? 0x1p-200 : width < 0x1p-900 ? 0x1p200 : 1;
        origin = in_units(from);
        width = in_units(to) - origin;
        scale = f64(bins) / width;
        scale = bits_as<f64>(bits_as<u64>(scale) + (JP_MATH(fma, , f64)(scale, width, -f64(bins)) < 0));
    }

    template <class Bin> JP_DEVICE bool find(T sample, Bin &bin) const
    {
        bool inside = sample >= lower && sample < upper;
        bin = Bin((in_units(inside ? sample : lower) - origin) * scale);
        bin = bin < Bin(last) ? bin : Bin(last);
        return inside;
    }
};

template <class T> using even_bins = either<is_float<T>, float_bins<T>, integer_bins<T>>;
}
