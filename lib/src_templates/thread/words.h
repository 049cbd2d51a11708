// Any item as 32-bit words, which is how lanes and blocks pass it on.
#pragma once

#include "../platform/platform.h"

namespace jp
{
// Two sizes bound what is unrolled. An operator on wide items is compiled once, and called. So is every copy
// of a bulky item. What a tile holds in registers is a matter of speed, which each algorithm's C file
// decides.
template <class T> constexpr bool is_wide = sizeof(T) > 64;
template <class T> constexpr bool is_bulky = sizeof(T) > 128;

// Addresses go as integers. Given a pointer to a member, NVRTC 13.0 forgets the members before it.
template <u64 Size, u64 Align> JP_OUT_OF_LINE void copy_bulky(u64 to, u64 from)
{
    using part = unsigned_of<(Align < 4 ? Align : 4)>;
    JP_ROLLED
    for (unsigned i = 0; i < Size / sizeof(part); i++)
        ((part *)to)[i] = ((const part *)from)[i];
}

template <class T> JP_DEVICE void copy_item(void *to, const void *from)
{
    if constexpr (is_bulky<T> && wave_size > 1)
        copy_bulky<sizeof(T), alignof(T)>(u64(to), u64(from));
    else
        copy_bytes(to, from, sizeof(T));
}

template <class T> struct words_of {
    static constexpr unsigned count = (sizeof(T) + 3) / 4;
    u32 words[count];

    words_of() = default;

    JP_DEVICE explicit words_of(const T &item)
    {
        words[count - 1] = 0;
        copy_item<T>(words, &item);
    }

    JP_DEVICE T item() const
    {
        T item;
        copy_item<T>(&item, words);
        return item;
    }

    // Calls f(i, word). Small items stay in registers only if the loop is unrolled.
    template <class F> JP_DEVICE void each(F f)
    {
        if constexpr (!is_bulky<T>) {
            JP_UNROLL
            for (unsigned i = 0; i < count; i++)
                f(i, words[i]);
        } else {
            JP_ROLLED
            for (unsigned i = 0; i < count; i++)
                f(i, words[i]);
        }
    }
};
}
