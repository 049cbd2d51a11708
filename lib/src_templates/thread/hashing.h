// Hashing and matching keys: numbers, pointers, and zips of them. The two zeros are one key, and so are all
// NaNs.
#pragma once

#include "numbers.h"

namespace jp
{
// SplitMix64's last step (Steele, Lea and Flood, 2014), in which every bit changes every other.
JP_DEVICE u64 mixed(u64 bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// Of a real number or a pointer. Just the same keys have the same bits.
template <class T> JP_DEVICE unsigned_of<sizeof(T)> key_bits(const T &key)
{
    using bits = unsigned_of<sizeof(T)>;
    bits all = bits_as<bits>(key);
    if constexpr (is_float<T>) {
        bits magnitude = all & (top_bit<T> - 1);
        return magnitude > infinity_bits<T> ? bits(-1) : magnitude ? all : 0;
    }
    return all;
}

template <class T> JP_DEVICE u64 hash_of(const T &key, u64 so_far = 0)
{
    if constexpr (has_fields<T>) {
        key.jp_any(key, [&](const auto &field, const auto &) {
            so_far = hash_of(field, so_far);
            return false;
        });
        return so_far;
    } else if constexpr (is_complex<T>) {
        return hash_of(key.imag, hash_of(key.real, so_far));
    } else if constexpr (is_wide_integer<T>) {
        return hash_of(u64(key >> 64), hash_of(u64(key), so_far));
    } else {
        return mixed(so_far ^ key_bits(key));
    }
}

template <class T> JP_DEVICE bool is_same_key(const T &a, const T &b)
{
    if constexpr (has_fields<T>)
        return !a.jp_any(b, [](const auto &x, const auto &y) { return !is_same_key(x, y); });
    else if constexpr (is_complex<T>)
        return is_same_key(a.real, b.real) && is_same_key(a.imag, b.imag);
    else
        return key_bits(a) == key_bits(b);
}

// With the call's `hash` and `equal`, if it has them.
template <class Call, class T> JP_DEVICE u64 hash_under(const Call &call, const T &key)
{
    if constexpr (Call::has_operators)
        return mixed(call.hash(key));
    else
        return hash_of(key);
}

template <class Call, class T> JP_DEVICE bool are_equal_under(const Call &call, const T &a, const T &b)
{
    if constexpr (Call::has_operators)
        return call.equal(a, b);
    else
        return is_same_key(a, b);
}
}
