// jp_expand.
#pragma once

#include "expansion.h"

namespace jp
{
template <class Call> JP_DEVICE void expand_pieces(const Call &call, grid, jp_expand_pieces_args args)
{
    auto size_at = [=](u64 item) { return clamped(load(call.sizes, item), ~0ul); };
    auto write_item = [=](u64 item, u64 place, u64 first, u64 last) {
        JP_INDEPENDENT
        for (u64 rank = first; rank < last; rank++) {
            call.out_items.write(place + rank, item);
            call.out_ranks.write(place + rank, rank);
        }
    };
    cpu::expand_and_count(
        call, args.expansion, [=](u64 begin, u64 end) { return cpu::total_size(begin, end, size_at); },
        [=](u64 begin, u64 end, cpu::output_span span) {
            cpu::each_expanded(begin, end, span, size_at, write_item);
        });
}
}
