// Onesweep radix sort (Adinets and Merrill, 2022). One reading of the keys counts all their digits. Then
// each digit, from the lowest, takes one pass, in which tiles learn their places by looking back.
#pragma once

#include "../block/move.h"
#include "../block/radix_rank.h"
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

    struct storage {
        block_radix_rank<threads> ranks;
        u64 shifts[radix]; // from a key's rank in the tile to its place in the output
        u64 ticket;
        union {
            bits keys[tile_items];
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

    // Calls f(i, offset in the tile) for a thread's items, before and after ranking.
    template <class F> JP_DEVICE static void each_unranked(F f)
    {
        unsigned first = wave_id() * wave_size * items + lane_id();
        JP_UNROLL
        for (unsigned i = 0; i < items; i++)
            f(i, first + i * wave_size);
    }

    template <class F> JP_DEVICE static void each_ranked(unsigned valid, F f)
    {
        JP_UNROLL
        for (unsigned i = 0; i < items; i++)
            if (unsigned rank = i * threads + thread_in_block(); valid == tile_items || rank < valid)
                f(i, rank);
    }
};

// Adds to counts[place][digit].
template <class Call> JP_DEVICE void count_digits(const Call &call, grid grid, u64 n, u64 per_block, u64 *counts)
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
// keys of each digit go, and `next_starts` learns it for the next portion. A lone tile needs neither, nor states.
template <class Call>
JP_DEVICE void sweep(const Call &call, grid grid, u64 n, u64 portion_first, u64 place, u64 launch, u64 *counter,
                     u32 *states, const u64 *starts, u64 *next_starts, u64 keys_from, u64 values_from, u64 keys_to, u64 values_to)
{
    using sort = radix_sort<Call>;
    using codec = typename sort::codec;
    using bits = typename sort::bits;
    auto &memory = shared<typename sort::storage>();
    auto digit_of = [place = unsigned(place)](bits key) { return codec::digit(key, place); };

    bool alone = n <= sort::tile_items;
    memory.ranks.clear();
    wave_barrier();
    unsigned tile = alone ? 0 : take_ticket(counter, memory.ticket) - launch * grid.blocks;
    u64 first = portion_first + u64(tile) * sort::tile_items;
    unsigned valid = items_in_span(n, first, sort::tile_items);

    bits keys[sort::items];
    sort::with(call.keys, keys_from, [&](const auto &from) {
        sort::each_unranked([&](unsigned i, unsigned offset) {
            keys[i] = offset < valid ? bits_as<bits>(load(from, first + offset)) : codec::last();
        });
    });
    sort::each_unranked([&](unsigned i, unsigned) { memory.ranks.count(digit_of(keys[i])); });

    // Publishing early and looking back late hides the wait behind the ranking.
    digit_look_back earlier(states, tile, launch);
    auto totals = memory.ranks.totals();
    if (!alone)
        totals.each([&](unsigned i, unsigned digit) { earlier.publish(digit, totals.values[i]); });
    auto in_tile = memory.ranks.starts(totals);

    [[maybe_unused]] u16 ranks[sort::items];
    sort::each_unranked([&](unsigned i, unsigned) {
        ranks[i] = memory.ranks.rank(digit_of(keys[i]));
        memory.keys[ranks[i]] = keys[i];
    });

    [[maybe_unused]] typename sort::carried values[sort::items];
    if constexpr (sort::has_values && !Call::large_values)
        sort::with(call.values, values_from, [&](const auto &from) {
            sort::each_unranked([&](unsigned i, unsigned offset) {
                if (offset < valid)
                    from.read(first + offset, values[i]);
            });
        });

    totals.each([&](unsigned i, unsigned digit) {
        u64 start = alone ? in_tile.values[i] : starts[digit] + earlier.before_tile(digit, totals.values[i]);
        memory.shifts[digit] = start - in_tile.values[i];
        if (!alone && tile == grid.blocks - 1)
            next_starts[digit] = start + totals.values[i];
    });
    block_barrier();

    u64 places[sort::items];
    // Unguarded, so that the reads overlap.
    sort::each_ranked(sort::tile_items, [&](unsigned i, unsigned rank) {
        keys[i] = memory.keys[rank];
        places[i] = memory.shifts[digit_of(keys[i])] + rank;
    });
    sort::with(call.out_keys, keys_to, [&](const auto &to) {
        sort::each_ranked(valid, [&](unsigned i, unsigned) { to.write(places[i], bits_as<typename sort::key>(keys[i])); });
    });
    if constexpr (sort::has_values)
        sort::with(call.out_values, values_to, [&](const auto &to) {
            if constexpr (Call::large_values) {
                struct sources {
                    u16 of_rank[sort::tile_items];
                };
                u16 *source = shared<sources>().of_rank;
                sort::each_unranked([&](unsigned i, unsigned offset) { source[ranks[i]] = offset; });
                block_barrier();
                sort::with(call.values, values_from, [&](const auto &from) {
                    move_items<sort::threads>(
                        from, to, valid, [&](unsigned rank) { return first + source[rank]; },
                        [&](unsigned rank) { return memory.shifts[digit_of(memory.keys[rank])] + rank; });
                });
            } else {
                block_barrier();
                sort::each_unranked([&](unsigned i, unsigned offset) {
                    if (offset < valid)
                        memory.values[ranks[i]] = values[i];
                });
                block_barrier();
                sort::each_ranked(sort::tile_items, [&](unsigned i, unsigned rank) { values[i] = memory.values[rank]; });
                sort::each_ranked(valid, [&](unsigned i, unsigned) { to.write(places[i], values[i]); });
            }
        });
}

// Keys of one digit take one pass, which cannot run in place. They go to scratch, and come back through this.
template <class Call>
JP_DEVICE void copy_back(const Call &call, grid grid, u64 n, typename radix_sort<Call>::key *keys, typename radix_sort<Call>::value *values)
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
