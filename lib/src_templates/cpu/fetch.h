// Asking the cache for an array's items early. Other views do nothing, and no address can fault.
#pragma once

#include "parallel.h"

namespace jp::cpu
{
// A pass that works in phases would leave the memory idle in some of them. So its first phase asks for what
// the later ones will touch.
template <u64 Count, u64 BytesAhead = 0, class View> JP_DEVICE void fetch(const View &view, u64 first)
{
    if constexpr (is_array<View>) {
        JP_UNROLL_ALL
        for (u64 at = 0; at < least(Count * sizeof(item_of<View>), 1024); at += 64)
            __builtin_prefetch((const char *)view.address(first) + BytesAhead + at);
    }
}

// For a pass that is about to read so many. The processor does not look far enough ahead by itself.
template <u64 Count, class View> JP_DEVICE void fetch_ahead(const View &view, u64 first)
{
    fetch<Count, 2048>(view, first);
}
}
