// A block selects from each long segment. The very longest are cut into pieces, and the best of the pieces'
// best are selected once more.
#pragma once

#include "short_topk.h"
#include "ticket.h"

namespace jp
{
// All threads call it, to sort entries in scratch that is followed by as much again. Gives where they end up.
template <class Call>
JP_DEVICE entry<Call> *sort_in_scratch(const ranking<Call> &before, entry<Call> *from, unsigned count)
{
    entry<Call> *to = from + count;
    JP_ROLLED
    for (unsigned run = 1; run < count; run *= 2) {
        unsigned items = Call::threads == 1 || run < 8 ? 2 * run : 16;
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

// All threads call it, to give write(entries, count, first rank) the `end` best of a source, a stretch at a
// time. With `room` for so many entries twice over in scratch, stretches can be that long.
template <class Call, class Write>
JP_DEVICE void select_best(const candidates<Call> &source, u64 end, entry<Call> *scratch, unsigned room,
                           Write write)
{
    auto &select = shared<block_select<Call>>();
    bracket<Call> gap{};
    JP_ROLLED
    while (end > 0) {
        bool leaps = gap.has_high && room > 0 && end > select.capacity / 2;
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

// One of a very long segment's `count` pieces, which are listed from `first` on. Unused ones are all zero.
struct piece {
    u64 segment;
    u32 first, count;
};

enum selection_stage { of_segments, of_pieces, of_their_best };

// All threads call it. False if the segment is not worth cutting, or overlapping segments have filled the
// list.
template <class Call>
JP_DEVICE bool cut_into_pieces(u64 segment, u64 count, u64 *used, piece *pieces, u64 most)
{
    if (count < 2)
        return false;
    u64 &first = shared<u64>();
    if (thread_in_block() == 0)
        first = device_add(used, count);
    block_barrier();
    if (first + count > most)
        return false;
    for (unsigned i = thread_in_block(); i < count; i += Call::threads)
        pieces[first + i] = {segment, u32(first), u32(count)};
    return true;
}

// At the first stage, each block takes every so many of the segments. At the others there is a block for each
// piece. `scratch` has k entries for each piece, or where none are cut, twice `room` for each block.
template <class Call>
JP_DEVICE void select_in_long_segments(const Call &call, grid grid, u64 n, u64 k, u64 count, u64 stage,
                                       u64 piece_items, u64 most_pieces, u64 *used, piece *pieces,
                                       scratch_pointer<entry<Call>> scratch, u64 room)
{
    auto &least = shared<block_least<Call::threads>>();
    piece own = stage == of_segments ? piece{} : pieces[grid.block];
    if (stage != of_segments && (own.count == 0 || (stage == of_their_best && own.first != grid.block)))
        return;
    JP_ROLLED
    for (u64 segment = stage == of_segments ? grid.block : own.segment; segment < count;
         segment += grid.blocks) {
        if (stage == of_segments) {
            u64 ahead = segment + thread_in_block() * grid.blocks;
            bool is_long =
                ahead < count && segment_at(call, ahead, n).length() > block_select<Call>::capacity;
            u32 first_long = least.of(is_long ? thread_in_block() : no_offset);
            segment += (first_long == no_offset ? Call::threads - 1 : first_long) * grid.blocks;
            if (first_long == no_offset)
                continue;
        }
        span whole = segment_at(call, segment, n);
        candidates<Call> source{{call}, nullptr, whole.begin, whole.length()};
        if (stage == of_pieces) {
            u64 number = grid.block - own.first, each = source.count / own.count;
            source.first += number * each;
            source.count = number + 1 < own.count ? each : source.count - number * each;
        } else if (stage == of_their_best) {
            source.entries = scratch + own.first * k;
            source.count = own.count * k;
        } else if (most_pieces &&
                   cut_into_pieces<Call>(segment, source.count / piece_items, used, pieces, most_pieces)) {
            continue;
        }
        select_best(source, k < source.count ? k : source.count, scratch + grid.block * 2 * room, room,
                    [&](const entry<Call> *entries, unsigned length, u64 rank) {
                        if (stage != of_pieces)
                            return write_entries(call, entries, length, segment * k + rank);
                        for (unsigned i = thread_in_block(); i < length; i += Call::threads)
                            scratch[grid.block * k + rank + i] = entries[i];
                    });
        if (stage != of_segments)
            return;
    }
}
}
