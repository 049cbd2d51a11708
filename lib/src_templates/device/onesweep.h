// One pass of the Onesweep radix sort: a stable scatter by one digit.
#pragma once

#include "../block/move.h"
#include "../block/radix_rank.h"
#include "../block/striped.h"
#include "../thread/packed.h"
#include "../thread/radix_order.h"
#include "by_index.h"
#include "digit_look_back.h"
#include "radix_interface.h"
#include "ticket.h"

namespace jp
{
template <class Call> struct radix_sort {
    using key = item_of<decltype(Call::keys)>;
    using value = item_of<decltype(carried_columns<Call>::values)>;

    static constexpr bool has_values = present<decltype(carried_columns<Call>::values)>;
    // Keys that tie in all their bits cannot be told apart.
    static constexpr bool ties_are_alike = !has_values && !Call::fields && !is_float<key>;
    static constexpr unsigned radix = 1 << Call::radix_bits;
    static constexpr unsigned threads = Call::threads, items = Call::items, tile_items = threads * items;
    // A large key or value stays where it is until its place is known. The tile holds its offset instead, and
    // for a key its digit.
    static constexpr bool has_sources = Call::large_keys || Call::large_values;
    using held = either<Call::large_keys, u8, key>;
    using carried = either<has_sources, u16, value>;
    static_assert(tile_items <= 1 << 16);

    // The longer a tile, the longer its runs of one digit, and the better their stores coalesce. So all that
    // can take turns in shared memory does.
    struct storage {
        u64 shifts[radix]; // from a key's rank in the tile to its place in the output
        u64 ticket;
        union {
            block_radix_rank<threads, Call::radix_bits> ranks;
            struct {
                held keys[tile_items];
                u16 sources[has_sources ? tile_items : 1];
            } sorted;
            carried values[tile_items];
        };
    };

    // Calls f(from, to) for a column that moves between two such places.
    template <class In, class Out, class F>
    JP_DEVICE static void between(const In &in, void *from_address, const Out &out, void *to_address, F f)
    {
        with_address(out, to_address, [&](const auto &to) {
            with_address(in, from_address, [&](const auto &from) { f(from, to); });
        });
    }

    // Calls take(i, position) for this thread's items among the `valid` of the tile at `first`.
    template <class Take> JP_DEVICE static void each_loaded(u64 first, unsigned valid, Take take)
    {
        each_wave_striped<threads, items>(valid, [&](unsigned i, u64 offset, bool is_real) {
            if (is_real)
                take(i, first + offset);
        });
    }

    template <class F> JP_DEVICE static void each_item(F f)
    {
        JP_UNROLL
        for (unsigned i = 0; i < items; i++)
            f(i);
    }

    // Calls store(fetch(i, rank)) for this thread's ranks below `valid`. Fetches go a few at a time and
    // unguarded, so that their reads overlap.
    template <class Fetch, class Store>
    JP_DEVICE static void each_ranked(unsigned valid, Fetch fetch, Store store)
    {
        constexpr unsigned batch = 8;
        unsigned thread = rematerialized(thread_in_block());
        JP_UNROLL
        for (unsigned start = 0; start < items; start += batch) {
            decltype(fetch(0, 0)) fetched[batch];
            JP_UNROLL
            for (unsigned i = start; i < start + batch && i < items; i++)
                fetched[i - start] = fetch(i, i * threads + thread);
            JP_UNROLL
            for (unsigned i = start; i < start + batch && i < items; i++)
                if (int(i * threads) < int(valid - thread))
                    store(fetched[i - start]);
        }
    }
};

template <class T> struct placed {
    u64 place;
    T item;
};

// The digit is the bits from `shift` under `mask`. `starts` says where the launch's keys of each digit go,
// and `next_starts` learns it for the next portion. A lone tile needs neither, nor states.
template <class Call>
JP_DEVICE void onesweep_tile(const Call &call, u64 n, u64 first, unsigned tile, unsigned tiles,
                             unsigned shift, unsigned mask, bool in_any_order, u64 launch, u32 *states,
                             const u64 *starts, u64 *next_starts, void *keys_from, void *values_from,
                             void *keys_to, void *values_to)
{
    using sort = radix_sort<Call>;
    using held = typename sort::held;
    carried_columns<Call> columns(call);
    auto &memory = shared<typename sort::storage>();
    bool alone = n <= sort::tile_items;
    unsigned valid = items_in_span(n, first, sort::tile_items);

    auto digit_of_key = [&](const typename sort::key &key) {
        return unsigned(radix_order<Call>{call}.from(key, shift)) & mask;
    };
    auto digit_of = [&](const held &key) -> unsigned {
        if constexpr (Call::large_keys)
            return key;
        else
            return digit_of_key(key);
    };
    // A partial tile is filled with keys that stay behind the real ones. No key is sure to do that for the
    // user's fields, so there a real one is given the highest digit.
    held keys[sort::items];
    auto digit_at = [&](unsigned i) {
        bool fills = Call::fields &&
                     int(i * wave_size) >= int(valid - rematerialized(first_wave_striped<sort::items>()));
        return fills ? sort::radix - 1 : digit_of(keys[i]);
    };
    with_address(columns.keys, keys_from, [&](const auto &from) {
        held filler{};
        if constexpr (Call::fields == 0)
            filler = bits_as<held>(radix_key<held, Call::descending, Call::by_bits>::last());
        else if constexpr (!Call::large_keys)
            filler = load_widely(from, valid ? first : 0); // the last portion may end in empty tiles
        sort::each_item([&](unsigned i) { keys[i] = filler; });
        sort::each_loaded(first, valid, [&](unsigned i, u64 at) {
            if constexpr (Call::large_keys)
                keys[i] = digit_of_key(operand(from, at));
            else
                keys[i] = load_widely(from, at);
        });
        // With values, fetching ahead only slows the stores.
        constexpr unsigned share = wave_size * sort::items;
        if constexpr (!sort::has_values && !sort::has_sources)
            if (u64 later = first + tiles_ahead * sort::tile_items + wave_id() * share; later + share <= n)
                prefetch<share>(from, later);
    });
    sort::each_item([&](unsigned i) { memory.ranks.count(digit_at(i)); });

    // Publishing early and looking back late hides the wait behind the ranking.
    digit_look_back<sort::radix> earlier(states, tile, launch);
    auto totals = memory.ranks.totals();
    if (!alone)
        totals.each([&](unsigned i, unsigned digit) { earlier.publish(digit, totals.values[i]); });
    auto in_tile = memory.ranks.starts(totals);

    packed<u16, sort::items> ranks;
    shift = rematerialized(shift);
    bool crowded = memory.ranks.is_crowded(digit_at(sort::items / 2));
    if (sort::ties_are_alike && in_any_order && valid == sort::tile_items && !crowded)
        sort::each_item([&](unsigned i) { ranks.set(i, memory.ranks.any_rank(digit_at(i))); });
    else
        sort::each_item([&](unsigned i) { ranks.set(i, memory.ranks.rank(digit_at(i), crowded)); });
    block_barrier();
    sort::each_item([&](unsigned i) {
        memory.sorted.keys[ranks[i]] = keys[i];
        if constexpr (sort::has_sources)
            memory.sorted.sources[ranks[i]] = first_wave_striped<sort::items>() + i * wave_size;
    });

    totals.each([&](unsigned i, unsigned digit) {
        u64 start = alone ? in_tile.values[i] : starts[digit] + earlier.before_tile(digit, totals.values[i]);
        memory.shifts[digit] = start - in_tile.values[i];
        if (!alone && tile == tiles - 1)
            next_starts[digit] = start + totals.values[i];
    });
    block_barrier();

    auto move_by_source = [&](const auto &from, const auto &to) {
        auto source = [&](unsigned rank) { return first + memory.sorted.sources[rank]; };
        auto target = [&](unsigned rank) { return memory.shifts[digit_of(memory.sorted.keys[rank])] + rank; };
        move_items<sort::threads>(from, to, valid, source, target);
    };

    packed<u8, sort::items> digits;
    if constexpr (Call::large_keys) {
        sort::between(columns.keys, keys_from, columns.out_keys, keys_to, move_by_source);
    } else {
        with_address(columns.out_keys, keys_to, [&](const auto &to) {
            auto fetch = [&](unsigned i, unsigned rank) {
                held key = memory.sorted.keys[rank];
                unsigned digit = digit_of(key);
                if constexpr (sort::has_values)
                    digits.set(i, digit);
                return placed<held>{memory.shifts[digit] + rank, key};
            };
            sort::each_ranked(valid, fetch,
                              [&](const placed<held> &key) { store_widely(to, key.place, key.item); });
        });
    }

    if constexpr (sort::has_values && sort::has_sources) {
        sort::between(columns.values, values_from, columns.out_values, values_to, move_by_source);
    } else if constexpr (sort::has_values) {
        using value = typename sort::value;
        value values[sort::items] = {};
        with_address(columns.values, values_from, [&](const auto &from) {
            sort::each_loaded(first, valid, [&](unsigned i, u64 at) { values[i] = load_widely(from, at); });
        });
        block_barrier();
        sort::each_item([&](unsigned i) { assign(memory.values[ranks[i]], values[i]); });
        block_barrier();
        with_address(columns.out_values, values_to, [&](const auto &to) {
            auto fetch = [&](unsigned i, unsigned rank) {
                return placed<value>{memory.shifts[digits[i]] + rank, memory.values[rank]};
            };
            sort::each_ranked(valid, fetch,
                              [&](const placed<value> &moved) { store_widely(to, moved.place, moved.item); });
        });
    }
}

// Shares the tiles that have items among as few of the host's portions as hold them. So all launches that run
// still have as many tiles and blocks. False in a block that is not needed.
template <class Call> JP_DEVICE bool cut_portions(const Call &call, grid &grid, jp_onesweep_args &args)
{
    args.n = counted(call.counts, args.n);
    if (args.n == 0)
        return false;
    u64 tiles = (args.n - 1) / radix_sort<Call>::tile_items + 1;
    bool needs_several = tiles > args.tiles;
    args.portions = needs_several ? (tiles - 1) / args.tiles + 1 : 1;
    args.tiles = needs_several ? (tiles - 1) / args.portions + 1 : tiles;
    grid.blocks = clamped(grid.blocks, args.tiles);
    return args.portion < args.portions && grid.block < grid.blocks;
}

// One pass over one portion of the input. With fewer blocks than tiles, a block takes tickets until one is
// too high.
template <class Call> JP_DEVICE void onesweep(const Call &call, grid grid, jp_onesweep_args args)
{
    using sort = radix_sort<Call>;
    if constexpr (is_counted<Call>)
        if (!cut_portions(call, grid, args))
            return;
    u64 *counter = args.counter;
    u32 *states = args.tile_states;
    u64 *starts = args.starts;
    places from = pointers_to(args.from), to = pointers_to(args.to);
    auto &memory = shared<typename sort::storage>();
    unsigned place = args.pass, turn = args.pass;
    if (args.plan) {
        jp_radix_pass planned = global<jp_radix_plan>(args.plan)->passes[args.pass];
        if (!uniform(planned.runs))
            return;
        place = uniform(planned.place);
        turn = uniform(planned.turn);
    }
    unsigned first_bit = args.begin_bit + place * Call::radix_bits;
    unsigned mask = (1 << items_in_span(args.end_bit, first_bit, Call::radix_bits)) - 1;
    u64 launch = turn * args.portions + args.portion;
    // Only later passes have an order to keep, unless keys that tie can differ.
    bool in_any_order = turn == 0 && args.begin_bit == 0 && args.end_bit == 8 * sizeof(typename sort::key);
    bool goes_on = Call::persists && grid.blocks < args.tiles;
    JP_ROLLED
    do {
        memory.ranks.clear();
        wave_barrier();
        unsigned tile = args.n <= sort::tile_items ? 0
                                                   : take_ticket(counter, memory.ticket) -
                                                         launch * (args.tiles + (goes_on ? grid.blocks : 0));
        if (tile >= args.tiles)
            return;
        onesweep_tile(call, args.n, (args.portion * args.tiles + tile) * sort::tile_items, tile, args.tiles,
                      mask ? first_bit : 0, mask, in_any_order, launch, states,
                      starts + (args.portion ? (args.portion - 1) % 2 : 2 + place) * sort::radix,
                      starts + args.portion % 2 * sort::radix, from.keys, from.values, to.keys, to.values);
        if (goes_on)
            block_barrier();
    } while (goes_on);
}
}
