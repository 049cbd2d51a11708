// Keys as bits in sorting order. The two zeros tie, and a NaN goes where its sign and payload lead.
#pragma once

#include "../thread/radix_key.h"
#include "group.h"

namespace jitprim
{
template <class Key, bool Descending = false> struct radix_key_codec {
    JP_REQUIRE(jp::is_arithmetic<Key>, "a radix key is a number; give a decomposer for any other");
    using bit_key_type = jp::unsigned_of<sizeof(Key)>;

    JP_DEVICE static bit_key_type encode(Key key)
    {
        return jp::radix_key<Key, Descending, true>::ordered(jp::bits_as<bit_key_type>(key));
    }

    // Either zero comes back as +0.
    JP_DEVICE static Key decode(bit_key_type bits)
    {
        constexpr bit_key_type top = jp::top_bit<Key>;
        bits = Descending ? ~bits : bits;
        return jp::bits_as<Key>(bit_key_type(jp::is_float<Key> && bits < top           ? ~bits
                                             : jp::is_float<Key> || jp::is_signed<Key> ? bits ^ top
                                                                                       : bits));
    }

    // `count` bits from `begin`, fewer than 32.
    JP_DEVICE static unsigned extract_digit(bit_key_type bits, unsigned begin, unsigned count)
    {
        return unsigned(bits >> begin) & ((1u << count) - 1);
    }
};

// What a decomposer gives: fields(key.a, key.b ...), the most significant first.
template <class... Numbers> struct radix_fields {
    static constexpr unsigned width = 0;
    JP_DEVICE unsigned bits_from(unsigned) const { return 0; }
};

template <class High, class... Lower> struct radix_fields<High, Lower...> {
    High high;
    radix_fields<Lower...> lower;
    static constexpr unsigned below = radix_fields<Lower...>::width, width = below + 8 * sizeof(High);

    // `begin` is below the width.
    JP_DEVICE unsigned bits_from(unsigned begin) const
    {
        auto bits = radix_key_codec<High>::encode(high);
        if constexpr (below == 0)
            return unsigned(bits >> begin);
        else
            return jp::field_in_window<unsigned>(bits, int(below - begin)) |
                   (begin < below ? lower.bits_from(begin) : 0);
    }
};

JP_DEVICE radix_fields<> fields()
{
    return {};
}

template <class High, class... Lower> JP_DEVICE radix_fields<High, Lower...> fields(High high, Lower... lower)
{
    return {high, fields(lower...)};
}

struct identity_decomposer {
    template <class Key> JP_DEVICE radix_fields<Key> operator()(const Key &key) const { return fields(key); }
};
}
