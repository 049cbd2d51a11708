// The sizes that the host passed with jpi_pass_counts.
#pragma once

#include "list.h"

namespace jp
{
template <class Integer> JP_DEVICE u64 clamped(Integer number, u64 most)
{
    if constexpr (is_signed<Integer>)
        if (number < 0)
            return 0;
    return unsigned_of<sizeof(Integer)>(number) < most ? u64(number) : most;
}

// The number of items. It is the same in all of a call's kernels, even if one writes over a count.
JP_DEVICE u64 counted(none, u64 capacity)
{
    return capacity;
}
template <class... Slots> JP_DEVICE u64 counted(const list<Slots...> &counts, u64 capacity)
{
    ((capacity = clamped(load(static_cast<const Slots &>(counts).view, 0), capacity)), ...);
    return capacity;
}

// Of the size whose counts are passed as `counts`.
template <class Call> using listing_counts = decltype(decltype(Call::counts)::count);
template <class Call> constexpr bool is_counted = can<listing_counts, Call>;
}
