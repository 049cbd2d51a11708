// Segmented top-k. Where k is too large for top_k.h, a block selects by rank from each long segment.
#pragma once

#include "../block/select.h"
#include "short_topk.h"
#include "top_k.h"
#include "top_k_of_rows.h"

namespace jp
{
// All threads call it, to sort entries in scratch that is followed by as much again. Gives where they end up.
template <class Call>
JP_DEVICE entry<Call> *sort_in_scratch(const ranking<Call> &before, entry<Call> *from, unsigned count)
{
    entry<Call> *to = from + count;
    JP_ROLLED
    for (unsigned run = 1; run < count; run *= 2) {
        unsigned items = run < 8 ? 2 * run : 16;
        JP_ROLLED
        for (unsigned first = thread_in_block() * items; first < count; first += Call::threads * items) {
            unsigned begin = first & -(2 * run), middle = begin + items_in_span(count, begin, run);
            unsigned end = begin + items_in_span(count, begin, 2 * run);
            auto at = [=](unsigned i) { return from[i]; };
            unsigned a = merge_path(begin, middle, end, first - begin, at, before), b = middle + first - a;
            JP_ROLLED
            for (unsigned i = 0; i < items_in_span(count, first, items); i++)
                to[first + i] = from[b < end && (a == middle || before(from[b], from[a])) ? b++ : a++];
        }
        block_barrier();
        entry<Call> *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

// All threads call it, to write the top `end` of a source from `place` on, a batch at a time. There is
// `room` for such a batch twice over in scratch.
template <class Call>
JP_DEVICE void select_top(const candidates<Call> &source, u64 end, entry<Call> *scratch, unsigned room,
                          u64 place)
{
    auto &select = shared<block_select<Call>>();
    auto write = [&](const entry<Call> *entries, unsigned count, u64 rank) {
        auto entry_at = [=](unsigned i) -> const entry<Call> & { return entries[i]; };
        write_entries<Call::threads>(source.order.call, 0, entry_at, count, place + rank);
    };
    bracket<Call> gap{};
    JP_ROLLED
    while (end > 0) {
        bool leaps = gap.has_high && end > select.capacity / 2;
        ranks found = select.sort_around(source, !leaps ? end - 1 : end > room ? end - room : 0);
        entry<Call> least = select.sorter.items[0];
        write(select.sorter.items, (found.end < end ? found.end : end) - found.begin, found.begin);
        if (found.end < end) {
            gap.low = select.sorter.items[found.end - found.begin - 1];
            gap.has_low = true;
            unsigned count = select.template gather<2>(source, gap, scratch, room);
            write(sort_in_scratch(source.order, scratch, count), items_in_span(end, found.end, count),
                  found.end);
        }
        gap.high = least;
        gap.has_high = true;
        end = found.begin;
    }
}

// Each block takes every so many of the segments over the `shortest`, and has twice `room` entries of
// scratch.
template <class Call> JP_DEVICE void select_by_rank(const Call &call, grid grid, jp_select_by_rank_args args)
{
    if constexpr (has_counts<Call>)
        args.count = segments_left(call, args.n, args.count);
    entry<Call> *scratch = args.scratch;
    JP_ROLLED
    for (u64 segment = grid.block; find_longer(call, grid, args.n, args.count, args.shortest, segment);
         segment += grid.blocks) {
        span whole = segment_at(call, segment, args.n);
        select_top<Call>({{call}, nullptr, whole.begin, whole.length()},
                         args.k < whole.length() ? args.k : whole.length(),
                         scratch + grid.block * 2 * args.room, args.room, segment * args.k);
    }
}
}
