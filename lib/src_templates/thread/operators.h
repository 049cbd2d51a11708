// The built-in operators. Those that can combine have an identity.
#pragma once

#include "numbers.h"

namespace jp
{
// Integers wrap, with no promotion to a signed int that could overflow.
template <class T>
using wrapping = either<is_float<T> || is_complex<T>, T, unsigned_of<(sizeof(T) < 4 ? 4 : sizeof(T))>>;

// Operands may come from snippets, and together make a shape that snippet/amd_guards.h keeps from AMD's
// compilers. They are then hidden from the optimizer. A sum or an XOR that shares no bits becomes an OR.
#ifdef JP_PLATFORM_AMD
#define JP_HIDE_IF(misleads, x, y) \
    if constexpr (__is_integral(T) && sizeof(T) >= 4) { \
        if (misleads) { \
            x = opaque(x); \
            y = opaque(y); \
        } \
    }
#define JP_BECOMES_OR (__clang_major__ >= 17 && __builtin_constant_p((x & y) == 0) && (x & y) == 0)
#else
#define JP_HIDE_IF(misleads, x, y)
#endif

#define JP_ARITHMETIC(name, symbol, neutral, misleads) \
    struct name { \
        template <class T> JP_DEVICE static T apply(const T &a, const T &b) \
        { \
            wrapping<T> x = wrapping<T>(a), y = wrapping<T>(b); \
            JP_HIDE_IF(misleads, x, y); \
            return T(x symbol y); \
        } \
        template <class T> JP_DEVICE static T identity() { return T(neutral); } \
    };
JP_ARITHMETIC(op_sum, +, 0, is_wide_integer<T> || JP_BECOMES_OR)
JP_ARITHMETIC(op_product, *, 1, sizeof(T) >= 8)
JP_ARITHMETIC(op_minus, -, 0, is_wide_integer<T>)
JP_ARITHMETIC(op_and, &, -1, false)
JP_ARITHMETIC(op_or, |, 0, true)
JP_ARITHMETIC(op_xor, ^, 0, JP_BECOMES_OR)

// A NaN beats every number, and no later NaN beats it.
template <bool Highest, class T> JP_DEVICE bool beats(const T &challenger, const T &holder)
{
    return !is_nan(holder) && !(Highest ? challenger <= holder : challenger >= holder);
}

template <bool Highest> struct op_extreme {
    template <class T> JP_DEVICE static T apply(const T &a, const T &b)
    {
        return beats<Highest>(b, a) ? b : a;
    }
    template <class T> JP_DEVICE static T identity() { return extreme<T, !Highest>(); }
};
using op_min = op_extreme<false>;
using op_max = op_extreme<true>;

template <bool Highest> struct op_arg_extreme {
    template <class T> JP_DEVICE static bool second_wins(const T &a, const T &b)
    {
        return b.index < a.index ? !beats<Highest>(a.value, b.value) : beats<Highest>(b.value, a.value);
    }
    template <class T> JP_DEVICE static T apply(const T &a, const T &b)
    {
        bool second = second_wins(a, b);
        return {second ? b.index : a.index, second ? b.value : a.value};
    }
    template <class T> JP_DEVICE static T identity()
    {
        return {~0ul, extreme<decltype(T::value), !Highest>()};
    }
};
using op_arg_min = op_arg_extreme<false>;
using op_arg_max = op_arg_extreme<true>;

// One of the operators above, on each field of a zip.
template <class T> using combining_fields = decltype(T::template jp_identity<op_sum>());
template <class Op> struct by_field {
    template <class T> JP_DEVICE static T apply(const T &a, const T &b)
    {
        if constexpr (can<combining_fields, T>)
            return a.template jp_combine<by_field>(b);
        else
            return Op::apply(a, b);
    }
    template <class T> JP_DEVICE static T identity()
    {
        if constexpr (can<combining_fields, T>)
            return T::template jp_identity<by_field>();
        else
            return Op::template identity<T>();
    }
};

struct op_not_equal {
    template <class T> JP_DEVICE static bool apply(const T &a, const T &b)
    {
        if constexpr (has_fields<T>)
            return a.jp_any(b, [](const auto &x, const auto &y) { return apply(x, y); });
        else
            return a != b;
    }
};

struct op_equal {
    template <class T> JP_DEVICE static bool apply(const T &a, const T &b)
    {
        return !op_not_equal::apply(a, b);
    }
};

struct op_less {
    template <class T> JP_DEVICE static bool apply(const T &a, const T &b)
    {
        if constexpr (has_fields<T>) {
            bool less = false;
            a.jp_any(b, [&](const auto &x, const auto &y) {
                less = apply(x, y);
                return op_not_equal::apply(x, y);
            });
            return less;
        } else {
            return a < b;
        }
    }
};

struct op_greater {
    template <class T> JP_DEVICE static bool apply(const T &a, const T &b) { return op_less::apply(b, a); }
};

struct op_identity {
    template <class T> JP_DEVICE static const T &apply(const T &a) { return a; }
};

// A built-in operator as a call uses it: operands convert to Work and fold from the left.
template <class Op, class Work, class Result, bool Negated = false> struct builtin {
    JP_DEVICE builtin(const char *) {}

    template <class... Operands> JP_DEVICE Result operator()(const Operands &...operands) const
    {
        if constexpr (Negated)
            return convert<Result>(!fold(convert<Work>(operands)...));
        else
            return convert<Result>(fold(convert<Work>(operands)...));
    }

    JP_DEVICE static Result identity() { return Op::template identity<Result>(); }

private:
    template <class First, class... Rest> JP_DEVICE static auto fold(const First &a, const Rest &...rest)
    {
        if constexpr (sizeof...(Rest) < 2) {
            return Op::apply(a, rest...);
        } else {
            Work total = a;
            ((total = Op::apply(total, rest)), ...);
            return total;
        }
    }
};

template <class Op> constexpr bool is_builtin = false;
template <class Op, class Work, class T> constexpr bool is_builtin<builtin<Op, Work, T>> = true;

template <class Op> struct kind_of_op : type_is<void> {
};
template <class Kind, class T> struct kind_of_op<builtin<Kind, T, T>> : type_is<Kind> {
};
template <class Op, class... Kinds>
constexpr bool is_op = (same<typename kind_of_op<Op>::type, Kinds> || ...);

// Of operators that combine. Among floats, JP_MIN and JP_MAX keep the first NaN or zero.
template <class Op> constexpr bool commutes = false;
template <class Op, class T>
constexpr bool commutes<builtin<Op, T, T>> = same<Op, op_sum> || same<Op, by_field<op_sum>> ||
                                             (is_arithmetic<T> && !is_float<T>);
}
