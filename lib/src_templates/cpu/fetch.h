// Asking for memory early: that of arrays, also under small maps and zips. A prefetch cannot fault.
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

template <u64 Count, u64 BytesAhead = 0, class T, class Op, class... Slots>
JP_DEVICE void fetch(const map<T, Op, Slots...> &view, u64 first)
{
    if constexpr (sizeof...(Slots) <= 4)
        (fetch<Count, BytesAhead>(static_cast<const Slots &>(view).view, first), ...);
}

// A new array gets its pages as they are first written, and threads that meet on one would each zero a page
// for it. So the piece at the start of each huge page touches a later one, unless that lies past `last`.
template <class View> JP_DEVICE void touch_page_ahead(const View &out, u64 begin, u64 end, u64 last)
{
    constexpr u64 page = 2 << 20;
    if constexpr (is_array<View>) {
        u64 next = divide_up(u64(out.address(begin)), page) * page, ahead = next + (1 + seats() / 2) * page;
        if (next < u64(out.address(end)) && ahead < u64(out.address(last)) && !is_alone())
            __atomic_fetch_or((volatile u8 *)ahead, 0, __ATOMIC_RELAXED);
    }
}

// For a pass that is about to read so many. The processor does not look far enough ahead by itself.
template <u64 Count, class View> JP_DEVICE void fetch_ahead(const View &view, u64 first)
{
    fetch<Count, 4096>(view, first);
}
}
