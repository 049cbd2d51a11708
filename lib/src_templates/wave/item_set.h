// Some of a lane's items in wave_rows, for work on the few that pass a test. Lanes need not call together.
#pragma once

#include "rows.h"

namespace jp
{
// Offsets count from the wave's first item.
template <unsigned Rows, unsigned Run> struct item_set {
    static_assert(Rows * Run <= 32);
    u32 bits = 0;

    JP_DEVICE static unsigned offset(unsigned bit)
    {
        return bit / Run * wave_size * Run + lane_id() * Run + bit % Run;
    }

    JP_DEVICE unsigned count() const { return count_bits(bits); }
    JP_DEVICE unsigned first() const { return offset(trailing_zeros(bits)); }

    JP_DEVICE void add_first(unsigned valid)
    {
        JP_ROLLED
        for (unsigned bit = 0; bit < Rows * Run && offset(bit) < valid; bit++)
            bits |= 1u << bit;
    }

    // Adds those for which test(offset, item) holds. The rows are full.
    template <class T, class Test> JP_DEVICE void add_if(const wave_rows<T, Rows, Run> &rows, Test test)
    {
        u32 passed = 0;
        JP_UNROLL
        for (unsigned bit = 0; bit < Rows * Run; bit++)
            passed += rematerialized(test(offset(bit), rows.items[bit / Run][bit % Run]))
                      << bit; // as in marks.h
        bits |= passed;
    }

    template <class Test> JP_DEVICE void keep_if(Test test)
    {
        JP_ROLLED
        for (u32 rest = bits; rest; rest &= rest - 1)
            if (!test(offset(trailing_zeros(rest))))
                bits ^= rest & -rest;
    }
};
}
