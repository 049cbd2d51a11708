// Onesweep radix sort (Adinets and Merrill, 2022). One reading of the keys counts all their digits. Then
// each digit, from the lowest, takes one pass, in which tiles learn their places by looking back.
#pragma once

#include "../block/move.h"
#include "../block/radix_rank.h"
#include "../thread/packed.h"
#include "digit_look_back.h"
#include "ticket.h"

namespace jp
{
template <class Call> struct radix_sort {
    using key = item_of<decltype(Call::out_keys)>;
    using value = item_of<decltype(Call::out_values)>;
    using codec = radix_key<key, Call::descending>;
    using bits = typename codec::bits;

    static constexpr bool has_values = present<decltype(Call::out_values)>;
    static constexpr unsigned threads = Call::threads, items = Call::items, tile_items = threads * items;
    // A large value stays where it is until its place is known; the tile holds its offset instead.
    using carried = either<Call::large_values, u16, value>;
    static_assert(tile_items <= 1 << 16);

    // The longer a tile, the longer its runs of one digit, and the better their stores coalesce. So all that
    // can take turns in shared memory does.
    struct storage {
        u64 shifts[radix]; // from a key's rank in the tile to its place in the output
        u64 ticket;
        union {
            block_radix_rank<threads> ranks;
            struct {
                bits keys[tile_items];
                u16 sources[Call::large_values ? tile_items : 1];
            } sorted;
            carried values[tile_items];
        };
    };

    // Calls f with the scratch or array at `address`, or with the caller's view if that is null. The host
    // gives a plain array's own address, which saves compiling f twice.
    template <class View, class F> JP_DEVICE static void with(const View &view, u64 address, F f)
    {
        if constexpr (!is_array<View>)
            if (!address)
                return f(view);
        f(buffer(global<item_of<View>>(address)));
    }

    JP_DEVICE static unsigned first_unranked() { return wave_id() * wave_size * items + lane_id(); }

    // Calls take(i, position) for this thread's items among the `valid` of the tile at `first`.
    template <class Take> JP_DEVICE static void each_loaded(u64 first, unsigned valid, Take take)
    {
        unsigned offset = afresh(first_unranked());
        JP_UNROLL
        for (int i = 0; i < int(items); i++)
            if (i * int(wave_size) < int(valid - offset))
                take(i, first + offset + i * wave_size);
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
        constexpr unsigned batch = wave_size == 1 ? 1 : 8;
        unsigned thread = afresh(thread_in_block());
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

// Adds to counts[place][digit].
template <class Call>
JP_DEVICE void count_digits(const Call &call, grid grid, u64 n, u64 per_block, u64 *counts)
{
    using sort = radix_sort<Call>;
    using codec = typename sort::codec;
    using rows_type = wave_rows<typename sort::key, Call::count_rows, Call::count_run>;
    constexpr unsigned bins = codec::digits * radix;
    struct storage {
        u32 counts[bins];
    };
    u32 *local = shared<storage>().counts;
    for (unsigned bin = thread_in_block(); bin < bins; bin += sort::threads)
        local[bin] = 0;
    block_barrier();

    auto count = [&](unsigned, const typename sort::key &key) {
        auto ordered = codec::ordered(bits_as<typename sort::bits>(key));
        JP_UNROLL
        for (unsigned place = 0; place < codec::digits; place++)
            shared_add(&local[place * radix + unsigned(ordered >> place * radix_bits) % radix], 1);
    };
    u64 at = grid.block * per_block, end = at + per_block < n ? at + per_block : n;
    constexpr unsigned step = sort::threads / wave_size * rows_type::size;
    if (runs_aligned<Call::count_run>(call.keys)) {
        JP_ROLLED
        for (; at + step <= end; at += step) {
            rows_type rows;
            rows.load_whole(call.keys, at + wave_id() * rows_type::size);
            rows.each(rows_type::size, count);
        }
    }
    JP_ROLLED
    for (at += thread_in_block(); at < end; at += sort::threads)
        count(0, load(call.keys, at));

    block_barrier();
    for (unsigned bin = thread_in_block(); bin < bins; bin += sort::threads)
        if (local[bin])
            device_add(counts + bin, local[bin]);
}

// Turns counts into where each digit's keys start. One block for each place.
template <class Call> JP_DEVICE void place_digits(const Call &, grid grid, u64 *counts)
{
    per_digit<u64, Call::threads> digits;
    counts += grid.block * radix;
    digits.each([&](unsigned i, unsigned digit) { digits.values[i] = counts[digit]; });
    digits = digits.exclusive_sum(shared<block_scan<u64, Call::threads>>());
    digits.each([&](unsigned i, unsigned digit) { counts[digit] = digits.values[i]; });
}

// One pass over one portion of the input, which begins at `portion_first`. `starts` says where the portion's
// keys of each digit go, and `next_starts` learns it for the next portion. A lone tile needs neither, nor
// states.
template <class Call>
JP_DEVICE void sweep(const Call &call, grid grid, u64 n, u64 portion_first, u64 place, u64 launch,
                     u64 *counter, u32 *states, const u64 *starts, u64 *next_starts, u64 keys_from,
                     u64 values_from, u64 keys_to, u64 values_to)
{
    using sort = radix_sort<Call>;
    using codec = typename sort::codec;
    using bits = typename sort::bits;
    auto &memory = shared<typename sort::storage>();

    bool alone = n <= sort::tile_items;
    memory.ranks.clear();
    wave_barrier();
    unsigned tile = alone ? 0 : take_ticket(counter, memory.ticket) - launch * grid.blocks;
    u64 first = portion_first + u64(tile) * sort::tile_items;
    unsigned valid = items_in_span(n, first, sort::tile_items);

    bits keys[sort::items];
    sort::each_item([&](unsigned i) { keys[i] = codec::last(); });
    sort::with(call.keys, keys_from, [&](const auto &from) {
        sort::each_loaded(first, valid, [&](unsigned i, u64 at) { keys[i] = bits_as<bits>(load(from, at)); });
    });
    sort::each_item([&](unsigned i) { memory.ranks.count(codec::digit(keys[i], place)); });

    // Publishing early and looking back late hides the wait behind the ranking.
    digit_look_back earlier(states, tile, launch);
    auto totals = memory.ranks.totals();
    if (!alone)
        totals.each([&](unsigned i, unsigned digit) { earlier.publish(digit, totals.values[i]); });
    auto in_tile = memory.ranks.starts(totals);

    packed<u16, sort::items> ranks;
    place = afresh(place);
    sort::each_item([&](unsigned i) { ranks.set(i, memory.ranks.rank(codec::digit(keys[i], place))); });
    block_barrier();
    sort::each_item([&](unsigned i) {
        memory.sorted.keys[ranks[i]] = keys[i];
        if constexpr (Call::large_values)
            memory.sorted.sources[ranks[i]] = sort::first_unranked() + i * wave_size;
    });

    totals.each([&](unsigned i, unsigned digit) {
        u64 start = alone ? in_tile.values[i] : starts[digit] + earlier.before_tile(digit, totals.values[i]);
        memory.shifts[digit] = start - in_tile.values[i];
        if (!alone && tile == grid.blocks - 1)
            next_starts[digit] = start + totals.values[i];
    });
    block_barrier();

    packed<u8, sort::items> digits;
    sort::with(call.out_keys, keys_to, [&](const auto &to) {
        auto fetch = [&](unsigned i, unsigned rank) {
            bits key = memory.sorted.keys[rank];
            unsigned digit = codec::digit(key, place);
            if constexpr (sort::has_values)
                digits.set(i, digit);
            return placed<bits>{memory.shifts[digit] + rank, key};
        };
        sort::each_ranked(valid, fetch, [&](placed<bits> key) {
            to.write(key.place, bits_as<typename sort::key>(key.item));
        });
    });

    if constexpr (Call::large_values) {
        auto source = [&](unsigned rank) { return first + memory.sorted.sources[rank]; };
        auto target = [&](unsigned rank) {
            return memory.shifts[codec::digit(memory.sorted.keys[rank], place)] + rank;
        };
        sort::with(call.out_values, values_to, [&](const auto &to) {
            sort::with(call.values, values_from,
                       [&](const auto &from) { move_items<sort::threads>(from, to, valid, source, target); });
        });
    } else if constexpr (sort::has_values) {
        using value = typename sort::value;
        value values[sort::items] = {};
        sort::with(call.values, values_from, [&](const auto &from) {
            sort::each_loaded(first, valid, [&](unsigned i, u64 at) { from.read(at, values[i]); });
        });
        block_barrier();
        sort::each_item([&](unsigned i) { memory.values[ranks[i]] = values[i]; });
        block_barrier();
        sort::with(call.out_values, values_to, [&](const auto &to) {
            auto fetch = [&](unsigned i, unsigned rank) {
                return placed<value>{memory.shifts[digits[i]] + rank, memory.values[rank]};
            };
            sort::each_ranked(valid, fetch,
                              [&](const placed<value> &moved) { to.write(moved.place, moved.item); });
        });
    }
}

// Keys of one digit take one pass, which cannot run in place. They go to scratch, and come back through this.
template <class Call>
JP_DEVICE void copy_back(const Call &call, grid grid, u64 n, typename radix_sort<Call>::key *keys,
                         typename radix_sort<Call>::value *values)
{
    using sort = radix_sort<Call>;
    if constexpr (sort::codec::digits == 1) {
        u64 first = grid.block * sort::tile_items;
        unsigned valid = items_in_span(n, first, sort::tile_items);
        auto position = [=](unsigned k) { return first + k; };
        move_items<sort::threads>(buffer(keys), call.out_keys, valid, position, position);
        if constexpr (sort::has_values)
            move_items<sort::threads>(buffer(values), call.out_values, valid, position, position);
    }
}
}
