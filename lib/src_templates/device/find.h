// The first item that matches: by itself, with its right neighbour, or with one of the keys.
#pragma once

#include "../thread/compare_at.h"
#include "../wave/item_set.h"
#include "earliest.h"

namespace jp
{
template <class Call, class T> JP_DEVICE bool item_matches(const Call &call, const T &item, u64 at, u64 key)
{
    if constexpr (Call::sought == JP_ADJACENT_PAIR)
        return call.match(item, operand(call.in, at + 1));
    else if constexpr (present<decltype(call.keys)>)
        return call.match(item, operand(call.keys, key));
    else
        return call.match(item);
}

// The offset of this lane's first match among the wave's `valid` items.
template <class Call>
JP_DEVICE u32 first_in_lane(const Call &call, u64 first, unsigned valid, u64 first_key, unsigned keys)
{
    if constexpr (!any_wide<decltype(call.in), decltype(call.keys)>) {
        wave_rows<item_of<decltype(call.in)>, Call::rows, Call::run> rows;
        if (valid == rows.size) {
            item_set<Call::rows, Call::run> found;
            rows.load(call.in, first, rows.size);
            JP_ROLLED
            for (unsigned key = 0; key < keys; key++)
                found.add_if(rows, [&](unsigned offset, const auto &item) {
                    return item_matches(call, item, first + offset, first_key + key);
                });
            return found.bits ? found.first() : no_offset;
        }
    }
    JP_ROLLED
    for (u64 offset = lane_id(); offset < valid; offset += wave_size) {
        const auto &item = operand(call.in, first + offset);
        JP_ROLLED
        for (unsigned key = 0; key < keys; key++)
            if (item_matches(call, item, first + offset, first_key + key))
                return offset;
    }
    return no_offset;
}

// A ticket is for one tile and one batch of the m keys, so that many keys fill the device as many items do.
template <class Call> JP_DEVICE void find_in_tiles(const Call &call, grid grid, jp_find_in_tiles_args args)
{
    constexpr bool has_keys = present<decltype(call.keys)>;
    constexpr unsigned wave_items = wave_size * Call::rows * Call::run;
    constexpr u64 tile_items = Call::threads * Call::rows * Call::run;
    if constexpr (has_either_count<Call>) {
        args.places = counted_places(call, args);
        args.batches = (args.m + JP_BATCH_KEYS - 1) / JP_BATCH_KEYS;
        if (args.places == 0 ||
            unsigned(grid.block) / items_in_span(args.batches, 0ul, JP_MOST_SEARCH_BLOCKS) * tile_items >=
                args.places)
            return;
    }
    earliest_match *match = args.match;
    struct storage {
        assignment work;
        block_least<Call::threads> least;
    };
    storage &memory = shared<storage>();
    for (;;) {
        assignment work = memory.work.update(match, true);
        u64 tile = has_keys && args.batches > 1 ? work.ticket / args.batches : work.ticket;
        u64 first = tile * tile_items;
        if (first >= work.known_match)
            return;
        u64 first_key = has_keys ? (work.ticket - tile * args.batches) * JP_BATCH_KEYS : 0;
        unsigned ahead = wave_id() * wave_items;
        u32 found = first_in_lane(call, first + ahead, items_in_span(args.places, first + ahead, wave_items),
                                  first_key, has_keys ? items_in_span(args.m, first_key, JP_BATCH_KEYS) : 1);
        found = memory.least.of(found == no_offset ? found : ahead + found);
        if (found != no_offset)
            match->offer(first + found);
    }
}
}
