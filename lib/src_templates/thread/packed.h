// A thread's small numbers, several to a register.
#pragma once

#include "../platform/platform.h"

namespace jp
{
// Indices must be known at compile time, and set in rising order.
template <class T, unsigned Count> class packed
{
    static constexpr unsigned per_word = 4 / sizeof(T), width = 8 * sizeof(T);
    u32 words[(Count + per_word - 1) / per_word];

public:
    JP_DEVICE void set(unsigned i, u32 value)
    {
        u32 word = i % per_word ? words[i / per_word] | value << i % per_word * width : value;
        words[i / per_word] = i % per_word ? rematerialized(word) : word;
    }

    JP_DEVICE unsigned operator[](unsigned i) const { return T(words[i / per_word] >> i % per_word * width); }
};
}
