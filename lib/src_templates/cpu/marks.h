// Compaction without a branch on each item. Tests run in a loop that vectorizes, and leave a word of bits.
#pragma once

#include "mask_instructions.h"

namespace jp::cpu
{
constexpr unsigned word_items = 64;

// Of a piece that is to stay in the cache, with its items of so many bytes.
constexpr u64 piece_items_of(u64 bytes)
{
    u64 items = (128 << 10) / (bytes < 8 ? 8 : bytes);
    return items >= word_items ? items / word_items * word_items : items ? items : 1;
}

JP_DEVICE u64 first_bits(unsigned count)
{
    return ~0ul >> (word_items - count);
}

// Masks from elsewhere may hold any byte for true, such as 255, where the compiler counts on 1.
template <class View> JP_DEVICE bool flag_at(const View &flags, u64 i)
{
    if constexpr (has_address<View> && same<item_of<View>, bool>)
        return *(const u8 *)flags.address(i);
    else
        return bool(load(flags, i));
}

struct marks {
    alignas(64) u8 bytes[word_items] = {};

    // Gives test(i) as bit i, for each i below `count`, which is 1 to 64.
    template <class Test> JP_DEVICE u64 mark(unsigned count, Test test)
    {
        if (count == word_items) {
            for (u64 i = 0; i < word_items; i++)
                bytes[i] = bool(test(i));
            return bits_of_bytes(bytes);
        }
        u64 bits = 0;
        for (u64 i = 0, bit = 1; bit >> count == 0; i++, bit *= 2) // too seldom run to be vectorized
            bits |= bit & -u64(bytes[i] = bool(test(i)));
        return bits;
    }
};

// The marked items of a piece, side by side. They belong to the thread, and Owner keeps two of a kind apart.
template <class T, u64 Capacity, class Owner> class packed_items
{
    struct storage {
        alignas(64) alignas(T) T items[Capacity + (can_compress<T> ? 64 / sizeof(T) : 0)];
    };

public:
    T *const items = shared<storage>().items;
    u64 count = 0;

    template <class View> JP_DEVICE void add(const View &view, u64 i) { view.read(i, items[count++]); }

    // Of the `valid` items from `first`, those whose bits are set.
    template <class View> JP_DEVICE void add(const View &view, u64 first, unsigned valid, u64 bits)
    {
        T *to = items + count;
        if constexpr (is_array<View> && can_compress<T>) {
            if (valid == word_items && bits) {
                compress(to, view.address(first), bits);
                count += __builtin_popcountl(bits);
                return;
            }
        } else if constexpr (sizeof(T) <= 16) {
            if (bits == ~0ul) {
                JP_INDEPENDENT
                for (u64 i = 0; i < word_items; i++)
                    view.read(first + i, to[i]);
                count += word_items;
                return;
            }
        }
        for (; bits; bits &= bits - 1)
            view.read(first + __builtin_ctzl(bits), *to++);
        count = to - items;
    }

    template <class Out> JP_DEVICE void write(const Out &out, u64 place, u64 skipped = 0) const
    {
        const T *from = items + skipped;
        if constexpr (is_array<Out>) {
            if (count > skipped)
                copy_bytes(out.address(place), from, (count - skipped) * sizeof(T));
        } else {
            JP_INDEPENDENT
            for (u64 i = 0; i < count - skipped; i++)
                out.write(place + i, from[i]);
        }
    }
};
}
