// Moving up to 16 bytes at any alignment, in aligned words where they are whole. No other byte is touched.
#pragma once

#include "views.h"

namespace jp
{
constexpr unsigned chunk_bytes = 16;
using whole_chunk = chunk<chunk_bytes>;

// The bytes from `begin` to `end`, counted from the start of some word.
struct byte_span {
    unsigned begin, end;

    JP_DEVICE unsigned first_word() const { return (begin + 3) / 4; }
    JP_DEVICE unsigned end_word() const { return end / 4; }

    // Calls f(byte, in_tail, place in its word) for the bytes before and after the whole words.
    template <class F> JP_DEVICE void each_loose_byte(F f) const
    {
        JP_UNROLL
        for (int i = 0; i < 3; i++) {
            if (int byte = 4 * first_word() - 3 + i; byte >= int(begin) && byte < int(end))
                f(byte, false, i + 1);
            if (int byte = 4 * end_word() + i; end_word() >= first_word() && byte < int(end))
                f(byte, true, i);
        }
    }
};

// The 16 bytes that start `shift` bytes into the words, which is less than 4.
JP_DEVICE whole_chunk shifted_chunk(const u32 *words, unsigned shift)
{
    whole_chunk shifted;
    JP_UNROLL
    for (unsigned i = 0; i < 4; i++)
        shifted.words[i] = (u64(words[i + 1]) << 32 | words[i]) >> 8 * shift % 32;
    return shifted;
}

// A part of the 16 bytes at any address. The rest are junk.
JP_DEVICE whole_chunk load_part(u64 address, byte_span part)
{
    if (address % chunk_bytes == 0 && part.end - part.begin == chunk_bytes)
        return *global<whole_chunk>(address);
    unsigned shift = address % 4;
    byte_span span = {part.begin + shift, part.end + shift};
    const u8 *bytes = global<u8>(address - shift);
    u32 words[5] = {}, loose[2][4] = {};
    JP_UNROLL
    for (unsigned i = 0; i < 5; i++)
        if (i >= span.first_word() && i < span.end_word())
            words[i] = ((const u32 *)bytes)[i];
    span.each_loose_byte([&](int byte, bool in_tail, int place) { loose[in_tail][place] = bytes[byte]; });
    u32 head = loose[0][1] << 8 | loose[0][2] << 16 | loose[0][3] << 24;
    u32 tail = loose[1][0] | loose[1][1] << 8 | loose[1][2] << 16;
    JP_UNROLL
    for (unsigned i = 0; i < 5; i++)
        words[i] = i < span.first_word() ? head : i < span.end_word() ? words[i] : tail;
    return shifted_chunk(words, shift);
}

// The address is a multiple of 16, and the part's ends are multiples of Grain.
template <unsigned Grain> JP_DEVICE void store_part(u64 address, const whole_chunk &from, byte_span part)
{
    if (part.end - part.begin == chunk_bytes) {
        *global<whole_chunk>(address) = from;
        return;
    }
    u8 *bytes = global<u8>(address);
    u32 head = 0, tail = 0;
    JP_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        u32 word = from.words[i];
        if (i >= part.first_word() && i < part.end_word())
            ((u32 *)bytes)[i] = word;
        head = i < part.first_word() ? word : head;
        tail = i <= part.end_word() ? word : tail;
    }
    if constexpr (Grain < 4)
        part.each_loose_byte(
            [&](int byte, bool in_tail, int place) { bytes[byte] = (in_tail ? tail : head) >> 8 * place; });
}

// The 16 bytes at any address, from the two aligned chunks around them, which must be readable.
struct straddling_chunk {
    whole_chunk around[2];

    JP_DEVICE void load(u64 address)
    {
        JP_UNROLL
        for (unsigned i = 0; i < 2; i++)
            around[i] = global<whole_chunk>(address / chunk_bytes * chunk_bytes)[i];
    }

    JP_DEVICE whole_chunk at(u64 address) const
    {
        u32 words[6];
        JP_UNROLL
        for (unsigned i = 0; i < 6; i++) {
            u32 near = around[i / 4].words[i % 4], far = around[(i + 2) / 4].words[(i + 2) % 4];
            words[i] = address & 8 ? far : near;
        }
        JP_UNROLL
        for (unsigned i = 0; i < 5; i++) {
            u32 near = words[i], far = words[i + 1];
            words[i] = address & 4 ? far : near;
        }
        return shifted_chunk(words, address % 4);
    }
};

struct aligned_chunk {
    whole_chunk whole;

    JP_DEVICE void load(u64 address) { whole = *global<whole_chunk>(address); }
    JP_DEVICE whole_chunk at(u64) const { return whole; }
};
}
