// jp_expand.
#pragma once

#include "expansion.h"

namespace jp
{
template <class Call> struct sizes_of {
    const Call &call;

    JP_DEVICE u64 operator()(u64 i) const
    {
        auto size = load(call.sizes, i);
        return size <= 0 ? 0 : is_wide_integer<decltype(size)> && u128(size) >> 64 ? ~0ul : u64(size);
    }
};

template <class Call> JP_DEVICE void sum_sizes(const Call &call, grid grid, jp_sum_sizes_args args)
{
    find_share_starts(call, grid, args.expansion, sizes_of<Call>{call});
}

template <class Call> JP_DEVICE void expand_items(const Call &call, grid grid, jp_expand_items_args args)
{
    write_expansion(call, grid, args.expansion, sizes_of<Call>{call}, [&](u64 place, u64 item, u64 rank) {
        call.out_items.write(place, item);
        call.out_ranks.write(place, rank);
    });
}
}
