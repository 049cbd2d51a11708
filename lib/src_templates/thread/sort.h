// A stable sort by one thread. Whatever `less` answers, it leaves a permutation.
#pragma once

#include "in_registers.h"
#include "sort_interface.h"

namespace jp
{
// Sorts the first `count` items by odd-even transposition, which swaps only neighbours and needs no index
// that is unknown at compile time. It skips what lies past `most`, a bound on all lanes' counts.
template <class T, unsigned Count, class Less>
JP_DEVICE void sort_in_registers(T (&items)[Count], unsigned count, const Less &less, unsigned most = Count)
{
    JP_ROLLED
    for (unsigned phase = 0; phase < count; phase += 2) {
        unsigned real = rematerialized(count);
        JP_UNROLL
        for (unsigned parity = 0; parity < 2; parity++) {
            JP_UNROLL
            for (unsigned i = parity; i + 1 < Count; i += 2) {
                if (JP_IS_THREAD_ITEMS(i - parity + 1) && i - parity + 1 >= most)
                    break;
                T first = items[i], second = items[i + 1];
                bool swaps = i + 1 < real && less(second, first);
                items[i] = JP_ONE_OF(swaps, second, first);
                items[i + 1] = JP_ONE_OF(swaps, first, second);
            }
        }
    }
}
}
