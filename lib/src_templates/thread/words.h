// Any item as 32-bit words, which is how lanes and blocks pass it on.
#pragma once

#include "../platform/platform.h"

namespace jp
{
template <class T> struct words_of {
    static constexpr unsigned count = (sizeof(T) + 3) / 4;
    u32 words[count];

    words_of() = default;

    JP_DEVICE explicit words_of(const T &item)
    {
        words[count - 1] = 0;
        copy_bytes(words, &item, sizeof(T));
    }

    JP_DEVICE T item() const
    {
        T item;
        copy_bytes(&item, words, sizeof(T));
        return item;
    }

    // Calls f(i, word). Small items stay in registers only if the loop is unrolled.
    template <class F> JP_DEVICE void each(F f)
    {
        if constexpr (count <= 32) {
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
