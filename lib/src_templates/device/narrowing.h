// Finding the entry of a given rank with the whole device. At each level, two blocks pick pivots from a
// sample, and a pass keeps the few entries between them. One block then finishes. Should a level miss the
// rank or overflow, which takes an input built against the sample, that block starts over from all the keys.
#pragma once

#include "../block/select.h"
#include "../wave/item_set.h"
#include "nth_element_interface.h"
#include "selection.h"

namespace jp
{
template <class Call> struct alignas(JP_LEVEL_BYTES) level {
    bracket<Call> kept;
    u64 count, rank; // of and among the entries that come in; none come after a level that failed
};

// A launch of two blocks picks the level's pivots. A launch of one ends the search: it makes `high` the entry
// of that rank. They share a kernel, since a second copy of the block's selection would be slow to compile.
template <class Call> JP_DEVICE void choose(const Call &call, grid grid, jp_choose_args args)
{
    static_assert(sizeof(level<Call>) == JP_LEVEL_BYTES);
    level<Call> *here = args.level;
    entry<Call> *samples = args.samples;
    u64 rank = args.rank;
    auto &select = shared<block_select<Call>>();
    bool last = grid.blocks == 1, for_high = grid.block == 0;
    if constexpr (is_counted<Call>) {
        args.n = counted(call.counts, args.n);
        if (last && args.n == 0)
            return;
        rank = clamped(rank, args.n - 1);
    }
    candidates<Call> source{{call}, nullptr, 0, args.n};
    if (args.entries) {
        const level<Call> &previous = here[-1];
        if (previous.kept.holds(previous.rank) && previous.kept.inside <= args.room) {
            source.entries = global<entry<Call>>(args.entries);
            source.count = previous.kept.inside;
            rank = previous.rank - previous.kept.below;
        } else if (!last) {
            source.count = 0;
        }
    }
    if (for_high && thread_in_block() == 0) {
        here->count = source.count;
        here->rank = rank;
        here->kept.below = here->kept.inside = 0;
    }

    bool chooses = last || source.count > select.capacity;
    if (!last && chooses) {
        unsigned count = items_in_span(source.count, 0ul, Call::samples);
        sample_window window(rank, source.count, count, Call::deviations);
        rank = for_high ? window.high : window.low;
        chooses = rank < count;
        samples += grid.block * Call::samples;
        if (chooses)
            source.template sample<8>(samples, count);
        source.entries = samples;
        source.count = count;
    }
    entry<Call> chosen{};
    if (chooses)
        chosen = JP_LOADED(select.sorter.items[rank - select.sort_around(source, rank).begin]);
    if (thread_in_block() == 0) {
        (for_high ? here->kept.high : here->kept.low) = JP_LOADED(chosen);
        (for_high ? here->kept.has_high : here->kept.has_low) = chooses;
    }
}

template <class Call> struct split_tile {
    static constexpr unsigned wave_items = wave_size * Call::split_rows * Call::split_run;
    static constexpr unsigned size = Call::threads * Call::split_rows * Call::split_run;

    u16 kept[size]; // offsets; this struct lives in shared memory
    u32 inside, below;
    u64 place;

    // For a full tile of keys that fit in registers.
    JP_DEVICE void sift_keys(const Call &call, const bracket<Call> &bracket, u64 tile_first)
    {
        unsigned ahead = wave_id() * wave_items;
        wave_rows<selected_key<Call>, Call::split_rows, Call::split_run> rows;
        rows.load(call.keys, tile_first + ahead, wave_items);
        auto after = [&](const entry<Call> &chosen) {
            pivot<Call> bound(call, chosen, tile_first + ahead);
            item_set<Call::split_rows, Call::split_run> later;
            later.add_if(rows, [&](unsigned offset, const auto &key) { return bound.precedes(offset, key); });
            return later.bits;
        };
        item_set<Call::split_rows, Call::split_run> own{~0u >> (32 - Call::split_rows * Call::split_run)};
        if (bracket.has_low) {
            own.bits = after(bracket.low);
            u32 through = wave_inclusive_sum(own.count());
            if (lane_id() == wave_size - 1)
                shared_add(&below, wave_items - through);
        }
        if (bracket.has_high)
            own.bits &= ~after(bracket.high);
        unsigned slot = own.bits ? shared_add(&inside, own.count()) : 0;
        for (; own.bits; own.bits &= own.bits - 1)
            kept[slot++] = ahead + own.first();
    }

    JP_DEVICE void sift(const candidates<Call> &source, const bracket<Call> &bracket, u64 first,
                        unsigned valid)
    {
        constexpr unsigned together = candidates<Call>::in_flight(4);
        u32 own_below = 0;
        JP_ROLLED
        for (unsigned start = thread_in_block(); start < valid; start += together * Call::threads) {
            entry<Call> items[together];
            auto offset = [=](unsigned i) { return start + i * Call::threads; };
            source.read(items, [&](unsigned i) { return first + (offset(i) < valid ? offset(i) : start); });
            JP_UNROLL
            for (unsigned i = 0; i < together && offset(i) < valid; i++) {
                bool is_below = bracket.lies_above(source.order, items[i]);
                own_below += is_below;
                if (!(is_below | bracket.lies_below(source.order, items[i])))
                    kept[shared_add(&inside, 1)] = offset(i);
            }
        }
        if (own_below)
            shared_add(&below, own_below);
    }
};

template <class Call> JP_DEVICE void split(const Call &call, grid grid, jp_split_args args)
{
    level<Call> *here = args.level;
    entry<Call> *to = args.kept;
    auto &tile = shared<split_tile<Call>>();
    candidates<Call> source{
        {call}, args.entries ? global<entry<Call>>(args.entries) : nullptr, 0, here->count};
    u64 first = grid.block * args.tile_items;
    unsigned valid = items_in_span(source.count, first, args.tile_items);
    if (valid == 0)
        return;
    bracket<Call> bounds{here->kept.low, here->kept.high, here->kept.has_low, here->kept.has_high, 0, 0};
    if (thread_in_block() == 0)
        tile.inside = tile.below = 0;
    block_barrier();
    constexpr bool in_rows = !any_wide<decltype(call.keys)>;
    if (!in_rows || args.entries || valid < tile.size)
        tile.sift(source, bounds, first, valid);
    else if constexpr (in_rows)
        tile.sift_keys(call, bounds, first);
    block_barrier();

    if (thread_in_block() == 0) {
        if (tile.below)
            device_add(&here->kept.below, u64(tile.below));
        tile.place = tile.inside ? device_add(&here->kept.inside, u64(tile.inside)) : 0;
    }
    block_barrier();
    for (unsigned k = thread_in_block(); k < items_in_span(args.room, tile.place, tile.inside);
         k += Call::threads)
        to[tile.place + k] = source.at(first + tile.kept[k]);
}
}
