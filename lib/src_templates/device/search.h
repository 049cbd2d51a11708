// The first place where a pattern of m items matches, or one value does m times over.
//
// Each lane holds some of a tile's places, and strikes them out by trying the pattern item by item. A wave
// checks the first of its own that survives, and if that goes far, the whole block does. The first mismatch
// is then tried on all other places, both as an item of the pattern and as an item of the input. Long near
// matches that overlap share a period, and fail where the pattern or the input breaks it, so one check
// disposes of them all. With equality that bounds the work by n log m; with any other operator it is just an
// order of testing.
#pragma once

#include "../thread/compare_at.h"
#include "../wave/item_set.h"
#include "earliest.h"

namespace jp
{
struct near_match {
    u64 place, length;
};

template <class Call> class pattern_search
{
    using places_type = item_set<Call::rows, Call::run>;
    static constexpr bool repeats = Call::sought == JP_REPEATED_VALUE;
    static constexpr unsigned wave_items = wave_size * Call::rows * Call::run;
    static constexpr unsigned lane_tests = 64;    // that a lane makes between checks
    static constexpr unsigned paying_length = 16; // a check that goes this far does more than those would
    static constexpr unsigned longest_step = 1 << 20;

public:
    static constexpr unsigned tile_items = Call::threads * Call::rows * Call::run;
    struct storage {
        assignment work;
        block_least<Call::threads> least;
        near_match latest[64]; // of those that outreach a tile, one for each power of two in length
    };

    JP_DEVICE pattern_search(const Call &call, storage &memory, u64 m) : call(call), memory(memory), m(m) {}

    // All threads call it, for tiles in rising order. Gives the offset of the first match, or no_offset.
    JP_DEVICE u32 first_in_tile(u64 tile_first, u64 places)
    {
        unsigned ahead = wave_id() * wave_items;
        first = tile_first + ahead;
        start_tile(items_in_span(places, first, wave_items));
        for (u64 rest = remembered; rest && live.bits; rest &= ~(1ul << magnitude(rest)))
            strike(memory.latest[magnitude(rest)]);
        for (bool by_lanes = true;; by_lanes = false) {
            u32 offset = first_in_wave(by_lanes);
            offset = memory.least.of(offset == no_offset ? offset : ahead + offset);
            if (offset == no_offset)
                return offset;
            near_match checked = {tile_first + offset,
                                  matching_length<Call::threads>(tile_first + offset, m)};
            if (checked.length == m)
                return offset;
            strike(checked);
            if (checked.length >= tile_items) {
                remembered |= 1ul << magnitude(checked.length);
                if (thread_in_block() == 0)
                    memory.latest[magnitude(checked.length)] = checked;
            }
        }
    }

private:
    const Call &call;
    storage &memory;
    u64 m, first = 0, remembered = 0; // a bit for each of `latest` that is set
    places_type live;
    u64 tested = 0, last_tried = 0; // all that are live match so many of the pattern's items, and this one

    JP_DEVICE static unsigned magnitude(u64 number) { return 63 - leading_zeros(number); }

    JP_DEVICE bool agrees(u64 place, u64 i) const
    {
        return compare_at(call.match, call.in, place + i, call.pattern, repeats ? 0 : i);
    }

    JP_DEVICE void start_tile(unsigned valid)
    {
        live = {};
        tested = 0;
        last_tried = m;
        if constexpr (!any_wide<decltype(call.in), decltype(call.pattern)>) {
            if (valid == wave_items) {
                wave_rows<item_of<decltype(call.in)>, Call::rows, Call::run> rows;
                rows.load(call.in, first, wave_items);
                auto head = load(call.pattern, tested++);
                live.add_if(rows, [&](unsigned, const auto &item) { return call.match(item, head); });
            }
        }
        if (!tested)
            live.add_first(valid);
        if constexpr (repeats) // the first match begins a run, so no run is checked twice
            live.keep_if(
                [&](unsigned offset) { return first + offset == 0 || !agrees(first + offset - 1, 0); });
    }

    JP_DEVICE void strike(near_match known)
    {
        live.keep_if([&](unsigned offset) {
            u64 place = first + offset, across = known.place + known.length - place;
            return place > known.place && (across >= m || agrees(place, across)) &&
                   (known.length == last_tried || agrees(place, known.length));
        });
        last_tried = known.length;
    }

    // All lanes call it. Gives the offset of the first place that matches as far as a wave checks.
    JP_DEVICE u32 first_in_wave(bool by_lanes)
    {
        u64 reach = items_in_span(m, 0ul, wave_items);
        for (;;) {
            for (unsigned tests = 0; by_lanes && live.bits && tested < m && tests < lane_tests; tested++) {
                tests += live.count();
                live.keep_if([&](unsigned offset) { return agrees(first + offset, tested); });
            }
            u32 offset = least_in_wave(live.bits ? live.first() : no_offset);
            u64 length = offset == no_offset ? reach : matching_length<wave_size>(first + offset, reach);
            if (length == reach)
                return offset;
            strike({first + offset, length});
            by_lanes = length < paying_length;
        }
    }

    // All threads of a wave or of the block call it. Steps double, so it reads about twice what matches at
    // most.
    template <unsigned Threads> JP_DEVICE u64 matching_length(u64 place, u64 most)
    {
        unsigned step = Threads;
        for (u64 done = 0; done < most; done += step, step += step < longest_step ? step : 0) {
            u32 mismatch = no_offset, count = items_in_span(most, done, step);
            for (unsigned i = thread_in_block() % Threads; i < count; i += Threads)
                mismatch = !agrees(place, done + i) && i < mismatch ? i : mismatch;
            mismatch = Threads == wave_size ? least_in_wave(mismatch) : memory.least.of(mismatch);
            if (mismatch != no_offset)
                return done + mismatch;
        }
        return most;
    }
};

// A ticket is for a range of tiles, long enough to be worth one check of the whole pattern.
template <class Call> JP_DEVICE void search_by_tickets(const Call &call, jp_search_tiles_args args)
{
    using search_type = pattern_search<Call>;
    earliest_match *match = args.match;
    auto &memory = shared<typename search_type::storage>();
    search_type search(call, memory, args.m);
    for (u64 tile = 0;; tile = tile + 1 < args.ticket_tiles ? tile + 1 : 0) {
        assignment work = memory.work.update(match, tile == 0);
        u64 first = (work.ticket * args.ticket_tiles + tile) * search_type::tile_items;
        if (first >= work.known_match)
            return;
        if (u32 found = search.first_in_tile(first, args.places); found != no_offset)
            return match->offer(first + found);
    }
}

template <class Call> JP_DEVICE void search_tiles(const Call &call, grid grid, jp_search_tiles_args args)
{
    if constexpr (has_either_count<Call>) {
        constexpr u64 tile_items = pattern_search<Call>::tile_items;
        args.places = counted_places(call, args);
        args.ticket_tiles = jp_ticket_tiles(Call::sought, args.places, args.m, tile_items);
        if (args.m == 0 || grid.block * args.ticket_tiles * tile_items >= args.places)
            return;
    }
    if constexpr (has_either_count<Call> && Call::sought == JP_LAST_OCCURRENCE) {
        Call cut = call;
        reverse_from(cut, args.n, args.m);
        search_by_tickets(cut, args);
    } else {
        search_by_tickets(call, args);
    }
}
}
