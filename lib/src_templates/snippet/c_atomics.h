// What C's atomics and gcc's become. Any order but the relaxed one is sequentially consistent.
#pragma once

#include "../platform/atomics.h"
#include "c_support.h"

namespace jp_c
{
enum { relaxed_order = 0, sequential_order = 5 };

// An atomic of fewer than 4 bytes is a part of its word.
template <class T> struct atomic {
    static constexpr unsigned bytes = sizeof(T);
    static_assert(bytes <= 8 && alignof(T) == bytes,
                  "jitprim: an atomic must be a number or a pointer, of up to 8 bytes");
    using bits = jp::unsigned_of<sizeof(T)>;
    using word = jp::unsigned_of<(sizeof(T) < 4 ? 4 : sizeof(T))>;
    word *address;
    unsigned shift;

    JP_DEVICE atomic(const volatile T *at)
        : address((word *)((const volatile char *)at - offset(at))), shift(8 * offset(at))
    {
    }
    JP_DEVICE static unsigned offset(const volatile T *at) { return bytes < 4 ? jp::u64(at) % 4 : 0; }
    JP_DEVICE bits load() const { return *(volatile word *)address >> shift; }

    // Stores what f makes of the old bits, unless those are the same. Gives the old bits.
    template <class F> JP_DEVICE bits change(F f) const
    {
        for (word seen = *(volatile word *)address;;) {
            bits old = seen >> shift;
            word tried = seen, flips = word(bits(old ^ f(old))) << shift;
            if (!flips || (seen = jp::compare_exchange(address, tried, tried ^ flips)) == tried)
                return old;
        }
    }
};

JP_DEVICE void jitprim_fence(int order)
{
    if (order != relaxed_order)
        jp::fence();
}

template <class T> JP_DEVICE T jitprim_atomic_read(const volatile T *at, int order = sequential_order)
{
    jitprim_fence(order);
    auto bits = atomic<T>(at).load();
    jitprim_fence(order);
    return jp::bits_as<T>(bits);
}

template <class T, class Value>
JP_DEVICE bool jitprim_atomic_replace(volatile T *at, T *expected, Value value, int order = sequential_order,
                                      int order_if_not = relaxed_order)
{
    using bits = typename atomic<T>::bits;
    bits wanted = jp::bits_as<bits>(*expected), next = jp::bits_as<bits>(jp::convert<T>(value));
    jitprim_fence(order | order_if_not);
    bits old = atomic<T>(at).change([=](bits seen) { return seen == wanted ? next : seen; });
    jitprim_fence(order | order_if_not);
    if (old != wanted)
        *expected = jp::bits_as<T>(old);
    return old == wanted;
}

// As fmin and fmax, with -0 below +0, so that the order of updates cannot show.
template <jp::update How, class T> JP_DEVICE T updated_float(T old, T value)
{
    if constexpr (How == jp::update::add)
        return old + value;
    bool is_negative = jp::bits_as<jp::unsigned_of<sizeof(T)>>(value) & jp::top_bit<T>;
    bool is_less = value == old ? is_negative : value < old;
    return !jp::is_nan(value) && (jp::is_nan(old) || is_less == (How == jp::update::min)) ? value : old;
}

template <jp::update How, class T> JP_DEVICE T relaxed_update(volatile T *at, T value)
{
    using jp::update;
    using bits = typename atomic<T>::bits;
    constexpr bool swaps = How == update::exchange, is_float = jp::is_float<T> && !swaps;
    static_assert(swaps || jp::is_arithmetic<T>, "jitprim: atomic arithmetic takes integers and floats");
    static_assert(!is_float || How == update::add || How == update::min || How == update::max,
                  "jitprim: an atomic and, or or xor takes integers");
    atomic<T> place(at);
    if constexpr (is_float) {
        if constexpr (How == update::add && sizeof(T) >= 4)
            if (T old; jp::try_float_add((T *)place.address, value, old))
                return old;
        return jp::bits_as<T>(place.change(
            [=](bits old) { return jp::bits_as<bits>(updated_float<How>(jp::bits_as<T>(old), value)); }));
    } else if constexpr (sizeof(T) >= 4) {
        using word = jp::either<jp::is_signed<T>, jp::either<sizeof(T) == 4, jp::i32, jp::i64>, bits>;
        return jp::bits_as<T>(jp::fetch_and_update<How>((word *)place.address, jp::bits_as<word>(value)));
    } else if constexpr (swaps) {
        return jp::bits_as<T>(place.change([=](bits) { return jp::bits_as<bits>(value); }));
    } else {
        return T(place.change([=](bits old) { return bits(T(jp::updated<How, int>(T(old), value))); }));
    }
}

template <class T> JP_DEVICE T negated(T value)
{
    if constexpr (jp::is_float<T>)
        return -value;
    else
        return T(-jp::u64(value));
}

// Each gives the old value.
#define JP_ATOMIC_UPDATE(name, how, operand) \
    template <class T, class Value> \
    JP_DEVICE T jitprim_atomic_##name(volatile T *at, Value given, int order = sequential_order) \
    { \
        T value = jp::convert<T>(given); \
        jitprim_fence(order); \
        T old = relaxed_update<jp::update::how, T>(at, operand); \
        jitprim_fence(order); \
        return old; \
    }
JP_ATOMIC_UPDATE(add, add, value)
JP_ATOMIC_UPDATE(sub, add, negated(value))
JP_ATOMIC_UPDATE(and, bit_and, value)
JP_ATOMIC_UPDATE(or, bit_or, value)
JP_ATOMIC_UPDATE(xor, bit_xor, value)
JP_ATOMIC_UPDATE(min, min, value)
JP_ATOMIC_UPDATE(max, max, value)
JP_ATOMIC_UPDATE(exchange, exchange, value)
}
