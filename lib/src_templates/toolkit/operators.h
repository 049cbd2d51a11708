// Function objects. Unlike JP_MIN and JP_MAX, these give a NaN no place of its own.
#pragma once

#include "target.h"

#include "../platform/platform.h"

namespace jitprim
{
struct empty_type {
};

template <class Key, class Value> struct key_value_pair {
    Key key;
    Value value;
};

// With no T, operands keep their own type.
#define JP_FUNCTOR(name, result, expression) \
    template <class T = void> struct name { \
        JP_DEVICE result operator()(const T &a, const T &b) const { return expression; } \
    }; \
    template <> struct name<void> { \
        template <class T> JP_DEVICE result operator()(const T &a, const T &b) const \
        { \
            return name<T>()(a, b); \
        } \
    };
JP_FUNCTOR(plus, T, T(a + b))
JP_FUNCTOR(minus, T, T(a - b))
JP_FUNCTOR(multiplies, T, T(a *b))
JP_FUNCTOR(maximum, T, a < b ? b : a)
JP_FUNCTOR(minimum, T, a < b ? a : b)
JP_FUNCTOR(equal_to, bool, a == b)
JP_FUNCTOR(not_equal_to, bool, a != b)
JP_FUNCTOR(less, bool, a < b)
JP_FUNCTOR(less_equal, bool, a <= b)
JP_FUNCTOR(greater, bool, a > b)
JP_FUNCTOR(greater_equal, bool, a >= b)
#undef JP_FUNCTOR

using sum = plus<>;
using max = maximum<>;
using min = minimum<>;
using equality = equal_to<>;
using inequality = not_equal_to<>;

template <class T = void> struct identity {
    template <class Item> JP_DEVICE const Item &operator()(const Item &item) const { return item; }
};

template <class Equality> struct inequality_wrapper {
    mutable Equality equal;

    JP_DEVICE inequality_wrapper(Equality equal = {}) : equal(equal) {}
    template <class T> JP_DEVICE bool operator()(const T &a, const T &b) const { return !equal(a, b); }
};

// On key_value_pair: the better value, and among equal ones the lower key.
template <class Better> struct arg_best {
    template <class Pair> JP_DEVICE Pair operator()(const Pair &a, const Pair &b) const
    {
        return Better()(b.value, a.value) || (b.value == a.value && b.key < a.key) ? b : a;
    }
};
using arg_max = arg_best<greater<>>;
using arg_min = arg_best<less<>>;
}
