// Indices of any integer type, as bins.
#pragma once

#include "views.h"

namespace jp
{
// At least `bins`, for an index that is not from 0 up to that.
template <class Index> JP_DEVICE u64 bin_of(Index index, u64 bins)
{
    return is_wide_integer<Index> && u128(index) >= bins ? bins : u64(index);
}

template <class View> JP_DEVICE u64 bin_at(const View &indices, u64 i, u64 bins)
{
    return bin_of(load(indices, i), bins);
}
}
