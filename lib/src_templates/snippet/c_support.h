// What the front end's C++ is written in terms of: the accesses that C has and C++ lacks.
#pragma once

#include "../platform/c_runtime.h"
#include "../thread/numbers.h"
#include "../thread/words.h"
#include "amd_guards.h"
#include "nvidia_guards.h"

namespace jp_c
{
template <jp::u64 Size> struct alignas(Size) unsupported {
};

#ifdef JP_PLATFORM_CPU
// clang 14 makes `x <= 0 ? x : -0.0` a minimum, which gives -0 for +0.
template <class T> constexpr T minus_zero()
{
    jp::unsigned_of<sizeof(T)> bits = jp::top_bit<T>;
#ifdef __clang__
    if (!__builtin_is_constant_evaluated())
        asm("" : "+r"(bits));
#endif
    return __builtin_bit_cast(T, bits);
}
#endif

template <jp::u64 Size, jp::u64 Align> JP_DEVICE void clear(const void *to)
{
    jp::zero_bytes((void *)to, Size);
}

// For arrays, and structs whose copies must not be unrolled.
template <class T, class From> JP_DEVICE T &assign(const void *to, const From &from)
{
    if constexpr (__is_class(T) || __is_union(T))
        jp::copy_item<T>((void *)to, &from);
    else
        jp::copy_bytes((void *)to, &from, sizeof(T));
    return *(T *)to;
}

template <class T> struct large {
    T item;

    JP_DEVICE large() { clear<sizeof(T), alignof(T)>(&item); }
    JP_DEVICE large(const T &from) { assign<T>(&item, from); }
    JP_DEVICE large(const large &from) : large(from.item) {}
    JP_DEVICE operator const T &() const { return item; }
};

// A volatile access stays one if its address turns out to be aligned.
template <class T, bool Volatile = false> JP_DEVICE T load_unaligned(const void *from)
{
    if constexpr (Volatile)
        if (jp::u64(from) % alignof(T) == 0)
            return *(const volatile T *)from;
    T value;
    jp::copy_bytes(&value, (const char *)from, sizeof value);
    return value;
}

template <class T, bool Volatile = false, class From>
JP_DEVICE const From &store_unaligned(const void *to, const From &value)
{
    if constexpr (Volatile) {
        if (jp::u64(to) % alignof(T) == 0) {
            *(volatile T *)to = value;
            return value;
        }
    }
    jp::copy_bytes((char *)to, &value, sizeof(T));
    return value;
}

template <class T, bool Volatile = false, class From>
JP_DEVICE From store_unaligned(const void *to, const volatile From &value)
{
    return store_unaligned<T, Volatile>(to, From(value));
}

// To a bit-field's width, with the sign of T.
template <unsigned Width, class T> JP_DEVICE T narrow(T value)
{
    constexpr unsigned spare = 8 * sizeof(T) - Width;
    return T(jp::unsigned_of<sizeof(T)>(value) << spare) >> spare;
}

// One that begins Bit bits past an address. If Word is not 0, the address is Offset bytes into an aligned
// word of that size which holds it all. A store touches only its own bytes, as other members may be another
// thread's.
template <class T, bool Signed, unsigned Bit, unsigned Width, unsigned Word, unsigned Offset>
struct bit_field {
    static constexpr unsigned bytes = (Bit + Width + 7) / 8;
    static_assert(bytes <= 16, "jitprim: a packed bit-field spans more than 16 bytes");
    using bits = jp::unsigned_of<(bytes <= 4 ? 4 : bytes <= 8 ? 8 : 16)>;
    static constexpr bits mask = ~bits(0) >> (8 * sizeof(bits) - Width);

    JP_DEVICE static T value_of(bits low)
    {
        using signed_bits =
            jp::either<sizeof(bits) == 4, jp::i32, jp::either<sizeof(bits) == 8, jp::i64, jp::i128>>;
        return Signed ? T(narrow<Width>(signed_bits(low))) : T(low & mask);
    }

    JP_DEVICE static bits own_bytes(const void *at)
    {
        bits all = 0;
        jp::copy_bytes(&all, (const char *)at, bytes);
        return all;
    }

    JP_DEVICE static T load(const void *at)
    {
        if constexpr (Word)
            return value_of(
                bits(*(const jp::unsigned_of<Word> *)((const char *)at - Offset) >> (8 * Offset + Bit)));
        else
            return value_of(own_bytes(at) >> Bit);
    }

    template <class From> JP_DEVICE static T store(const void *at, From value)
    {
        bits all = (own_bytes(at) & ~(mask << Bit)) | (bits(value) & mask) << Bit;
        jp::copy_bytes((char *)at, &all, bytes);
        return value_of(bits(value));
    }
};
}
