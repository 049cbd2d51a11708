// JP_LESS and JP_GREATER as orderings: every NaN ranks above +inf, in a zip's fields too.
#pragma once

#include "operators.h"
#include "radix_key.h"

namespace jp
{
struct op_ranks_below {
    template <class T> JP_DEVICE static bool apply(const T &a, const T &b)
    {
        if constexpr (has_fields<T>) {
            bool below = false;
            a.jp_any(b, [&](const auto &x, const auto &y) {
                below = apply(x, y);
                return below || apply(y, x);
            });
            return below;
        } else if constexpr (is_float<T>) {
            return !is_nan(a) & !(a >= b);
        } else {
            return a < b;
        }
    }
};

struct op_ranks_above {
    template <class T> JP_DEVICE static bool apply(const T &a, const T &b)
    {
        return op_ranks_below::apply(b, a);
    }
};

// A number's place in that order. The front end calls it on the keys that it finds in a comparator.
template <class Key> JP_DEVICE unsigned_of<sizeof(Key)> rank_of(Key key)
{
    return radix_key<Key, false>::ordered(bits_as<unsigned_of<sizeof(Key)>>(key));
}

// The comparator to use for a call's `less`.
template <class Op> JP_DEVICE Op ordering(const Op &less)
{
    return less;
}

template <class Op, class Work, bool Negated>
JP_DEVICE auto ordering(const builtin<Op, Work, bool, Negated> &)
{
    return builtin<either<same<Op, op_less>, op_ranks_below, op_ranks_above>, Work, bool, Negated>(nullptr);
}
}
