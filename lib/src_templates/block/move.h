// Moving items that are too large for registers.
#pragma once

#include "../thread/views.h"

namespace jp
{
// One thread moves one item, if there is an input.
template <class In, class Out> JP_DEVICE void move_one(const In &in, u64 from, const Out &out, u64 to)
{
    if constexpr (is_bulky<item_of<In>> && has_address<In> && has_address<Out>)
        copy_item<item_of<In>>(out.address(to), in.address(from));
    else if constexpr (present<In>)
        out.write(to, load(in, from));
}

// All threads of a block, or of a wave, call it to move in[from(k)] to out[to(k)] for each k below count.
// No barrier.
template <unsigned Threads, class In, class Out, class From, class To>
JP_DEVICE void move_items(const In &in, const Out &out, unsigned count, From from, To to)
{
    using T = item_of<In>;
    if constexpr (has_address<In> && has_address<Out>) {
        // Neighbouring threads take neighbouring parts of one item, so that their accesses coalesce.
        using part = chunk<(alignof(T) < 16 ? alignof(T) : 16)>;
        constexpr unsigned parts = sizeof(T) / sizeof(part);
        for (unsigned i = thread_in_block() % Threads; i < count * parts; i += Threads)
            ((part *)out.address(to(i / parts)))[i % parts] =
                ((const part *)in.address(from(i / parts)))[i % parts];
    } else {
        JP_ROLLED
        for (unsigned k = thread_in_block() % Threads; k < count; k += Threads)
            out.write(to(k), load(in, from(k)));
    }
}
}
