// The batched copies. Ranges expand to their items.
#pragma once

#include "expansion.h"

namespace jp
{
template <class Call> constexpr u64 copied_item_bytes()
{
    if constexpr (present<decltype(Call::item)>)
        return sizeof(item_of<decltype(Call::item)>);
    else
        return Call::item_size;
}

template <class Call> JP_DEVICE void copy_ranges(const Call &call, grid, jp_copy_ranges_args args)
{
    constexpr u64 item_bytes = copied_item_bytes<Call>(), task_bytes = 1 << 19;
    auto size_at = [=](u64 range) { return clamped(load(call.sizes, range), ~0ul); };
    auto fill_range = [=](u64 range, u64, u64 first, u64 last) {
        char *to = (char *)load(call.destinations, range);
        if constexpr (present<decltype(call.item)>) {
            const auto &source = operand(call.sources, range);
            JP_INDEPENDENT
            for (u64 i = first; i < last; i++)
                ((item_of<decltype(call.item)> *)to)[i] = call.read(source, i);
        } else {
            copy_bytes(to + first * item_bytes, (const char *)load(call.sources, range) + first * item_bytes,
                       (last - first) * item_bytes);
        }
    };
    cpu::expand(
        {counted(call.counts, args.count), JP_COPIED_PIECE_RANGES, 1ul << 63, task_bytes / item_bytes,
         args.starts},
        [=](u64 begin, u64 end) { return cpu::total_size(begin, end, size_at); },
        [=](u64 begin, u64 end, cpu::output_span span) {
            cpu::each_expanded(begin, end, span, size_at, fill_range);
        });
}
}
