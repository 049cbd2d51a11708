// What x86 does with masks in one instruction, and compilers do not find in a loop.
#pragma once

#include "../platform/platform.h"

namespace jp::cpu
{
// A bit for each of 64 bytes, which are 0 or 1.
JP_DEVICE u64 bits_of_bytes(const u8 *bytes)
{
    u64 bits = 0;
#ifdef __SSE2__
    typedef char vector __attribute__((vector_size(16), aligned(1)));
    _Pragma("GCC unroll 4") for (unsigned i = 0; i < 64; i += 16) bits |=
        u64(u32(__builtin_ia32_pmovmskb128(-*(const vector *)(bytes + i)))) << i;
#else
    for (unsigned i = 0; i < 64; i += 8) {
        u64 eight;
        copy_bytes(&eight, bytes + i, 8);
        bits |= eight * 0x0102040810204080 >> 56 << i;
    }
#endif
    return bits;
}

#ifdef __AVX512F__
template <class T> constexpr bool can_compress = sizeof(T) == 4 || sizeof(T) == 8;

// Copies those of 64 items whose bits are set. It may write 64 bytes of junk after them.
template <class T> JP_DEVICE void compress(T *to, const T *from, u64 bits)
{
    typedef int narrow __attribute__((vector_size(64), aligned(1)));
    typedef long long wide __attribute__((vector_size(64), aligned(1)));
    constexpr unsigned lanes = 64 / sizeof(T);
    _Pragma("GCC unroll 8") for (unsigned i = 0; i < 64; i += lanes)
    {
        unsigned mask = bits >> i & ((1 << lanes) - 1);
        const void *items = from + i;
        if constexpr (sizeof(T) == 4)
            *(narrow *)to =
                __builtin_ia32_compresssi512_mask(*(const narrow *)items, *(const narrow *)items, mask);
        else
            *(wide *)to = __builtin_ia32_compressdi512_mask(*(const wide *)items, *(const wide *)items, mask);
        to += count_bits(mask);
    }
}
#else
template <class T> constexpr bool can_compress = false;
template <class T> void compress(T *to, const T *from, u64 bits);
#endif
}
