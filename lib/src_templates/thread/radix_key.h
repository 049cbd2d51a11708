// Numbers as unsigned integers of the same order.
#pragma once

#include "numbers.h"

namespace jp
{
constexpr unsigned radix_bits = 8; // in a digit, unless a call says otherwise

// Keys move as `bits`, unchanged. Among floats the two zeros tie. So do all NaNs, above +inf, unless ByBits
// puts each where its sign and payload lead.
template <class Key, bool Descending, bool ByBits = false> struct radix_key {
    using bits = unsigned_of<sizeof(Key)>;

    // A NaN has every bit set, or with `NanIsNear` comes straight after +inf, which is quicker.
    template <bool NanIsNear = false> JP_DEVICE static bits ordered(bits key)
    {
        bits rank = is_signed<Key> ? key ^ top_bit<Key> : key;
        if constexpr (is_float<Key> && ByBits) {
            rank = key > top_bit<Key> ? ~key : key | top_bit<Key>;
        } else if constexpr (is_float<Key>) {
            // The distance from -inf. For a NaN of either sign, that wraps to beyond +inf.
            constexpr bits minus_infinity = infinity_bits<Key> | top_bit<Key>;
            rank = key & top_bit<Key> ? minus_infinity - key : infinity_bits<Key> + key;
            constexpr bits least_nan = 2 * infinity_bits<Key> + 1;
            rank = rank < least_nan ? rank : NanIsNear ? least_nan : ~bits(0);
        }
        return Descending ? ~rank : rank;
    }

    // Whether no two keys have the same rank, of those from `lowest` to `highest`.
    JP_DEVICE static bool are_distinct(bits lowest, bits highest)
    {
        auto has = [&](bits key) { return bits(ordered(key) - lowest) <= bits(highest - lowest); };
        if constexpr (is_float<Key>)
            return !has(0) &&
                   (ByBits || bits(Descending ? ~lowest : highest) <= bits(2 * infinity_bits<Key>));
        return true;
    }

    // The key of such a rank.
    JP_DEVICE static bits with_rank(bits rank)
    {
        rank = Descending ? ~rank : rank;
        if constexpr (is_float<Key> && ByBits)
            return rank & top_bit<Key> ? rank ^ top_bit<Key> : ~rank;
        else if constexpr (is_float<Key>)
            return rank < infinity_bits<Key> ? (infinity_bits<Key> | top_bit<Key>)-rank
                                             : rank - infinity_bits<Key>;
        else
            return is_signed<Key> ? rank ^ top_bit<Key> : rank;
    }

    // A key whose every digit is the highest. It fills a partial tile, and stays behind the real keys.
    JP_DEVICE static bits last()
    {
        if constexpr (is_float<Key> && ByBits)
            return Descending ? ~bits(0) : ~top_bit<Key>;
        else if constexpr (is_float<Key>)
            return Descending ? infinity_bits<Key> | top_bit<Key> : ~bits(0);
        else
            return (Descending ? 0 : ~bits(0)) ^ (is_signed<Key> ? top_bit<Key> : 0);
    }
};

// What shows in a window of a key's bits from one of its fields, whose lowest bit is `shift` above the
// window's.
template <class Window, class Bits> JP_DEVICE Window field_in_window(Bits field, int shift)
{
    if (shift <= -int(8 * sizeof(Bits)) || shift >= int(8 * sizeof(Window)))
        return 0;
    return shift < 0 ? Window(field >> -shift) : Window(field) << shift;
}
}
