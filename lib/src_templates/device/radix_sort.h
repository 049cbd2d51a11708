// Onesweep radix sort (Adinets and Merrill, 2022). One reading of the keys counts all their digits. Then
// each digit, from the lowest, takes one pass, in which tiles learn their places by looking back.
#pragma once

#include "../block/move.h"
#include "../block/radix_rank.h"
#include "../thread/packed.h"
#include "../thread/radix_order.h"
#include "by_index.h"
#include "digit_look_back.h"
#include "ticket.h"

namespace jp
{
template <class Call> struct radix_sort {
    using key = item_of<decltype(Call::keys)>;
    using value = item_of<decltype(carried_columns<Call>::values)>;

    static constexpr bool has_values = present<decltype(carried_columns<Call>::values)>;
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
            block_radix_rank<threads> ranks;
            struct {
                held keys[tile_items];
                u16 sources[has_sources ? tile_items : 1];
            } sorted;
            carried values[tile_items];
        };
    };

    // As moved_to and with_column, but the host gives every plain array's address. A choice made here would
    // cost NVRTC's knowledge that the accesses are global.
    template <class View> JP_DEVICE static auto place(const View &view, void *address)
    {
        if constexpr (is_array<View>)
            return buffer((item_of<View> *)address);
        else
            return view;
    }

    template <class View, class F> JP_DEVICE static void with(const View &view, void *address, F f)
    {
        if constexpr (is_array<View>)
            f(place(view, address));
        else
            with_column(view, address, f);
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

// Adds to counts[place][digit], for the digits of `bits` bits from `first_bit`, which fit the order's window.
template <class Call>
JP_DEVICE void count_digits(const Call &call, grid grid, u64 n, u64 per_block, void *keys_at, u64 *counts,
                            u64 first_bit, u64 bits)
{
    using sort = radix_sort<Call>;
    using order = radix_order<Call>;
    constexpr unsigned places =
        order::bytes < sizeof(typename order::window) ? order::bytes : sizeof(typename order::window);
    struct storage {
        u32 counts[places * radix];
    };
    u32 *local = shared<storage>().counts;
    for (unsigned bin = thread_in_block(); bin < places * radix; bin += sort::threads)
        local[bin] = 0;
    block_barrier();

    auto keys = sort::place(call.keys, keys_at);
    auto mask = order::low_bits(bits);
    auto count = [&](unsigned, const typename sort::key &key) {
        auto ordered = order{call}.from(key, first_bit) & mask;
        JP_UNROLL
        for (unsigned place = 0; place < places; place++)
            shared_add(&local[place * radix + unsigned(ordered >> place * radix_bits) % radix], 1);
    };
    u64 at = grid.block * per_block, end = at + per_block < n ? at + per_block : n;
    if constexpr (!Call::large_keys) {
        using rows_type = wave_rows<typename sort::key, Call::count_rows, Call::count_run>;
        constexpr unsigned step = sort::threads / wave_size * rows_type::size;
        if (runs_aligned<Call::count_run>(keys)) {
            JP_ROLLED
            for (; at + step <= end; at += step) {
                rows_type rows;
                rows.load_whole(keys, at + wave_id() * rows_type::size);
                rows.each(rows_type::size, count);
            }
        }
    }
    JP_ROLLED
    for (at += thread_in_block(); at < end; at += sort::threads)
        count(0, operand(keys, at));

    block_barrier();
    for (unsigned bin = thread_in_block(); bin < (bits + radix_bits - 1) / radix_bits * radix;
         bin += sort::threads)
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

// One pass over one portion of the input, which begins at `portion_first`. The digit is the bits from
// `first_bit` under `mask`. `starts` says where the portion's keys of each digit go, and `next_starts` learns
// it for the next portion. A lone tile needs neither, nor states.
template <class Call>
JP_DEVICE void sweep(const Call &call, grid grid, u64 n, u64 portion_first, u64 first_bit, u64 mask,
                     u64 launch, u64 *counter, u32 *states, const u64 *starts, u64 *next_starts,
                     void *keys_from, void *values_from, void *keys_to, void *values_to)
{
    using sort = radix_sort<Call>;
    using held = typename sort::held;
    carried_columns<Call> columns(call);
    auto &memory = shared<typename sort::storage>();

    bool alone = n <= sort::tile_items;
    memory.ranks.clear();
    wave_barrier();
    unsigned tile = alone ? 0 : take_ticket(counter, memory.ticket) - launch * grid.blocks;
    u64 first = portion_first + u64(tile) * sort::tile_items;
    unsigned valid = items_in_span(n, first, sort::tile_items), shift = first_bit;

    auto digit_of_key = [&](const typename sort::key &key) {
        return unsigned(radix_order<Call>{call}.from(key, shift)) & unsigned(mask);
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
        bool fills = Call::fields && int(i * wave_size) >= int(valid - afresh(sort::first_unranked()));
        return fills ? radix - 1 : digit_of(keys[i]);
    };
    sort::with(columns.keys, keys_from, [&](const auto &from) {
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
    });
    sort::each_item([&](unsigned i) { memory.ranks.count(digit_at(i)); });

    // Publishing early and looking back late hides the wait behind the ranking.
    digit_look_back earlier(states, tile, launch);
    auto totals = memory.ranks.totals();
    if (!alone)
        totals.each([&](unsigned i, unsigned digit) { earlier.publish(digit, totals.values[i]); });
    auto in_tile = memory.ranks.starts(totals);

    packed<u16, sort::items> ranks;
    shift = afresh(shift);
    sort::each_item([&](unsigned i) { ranks.set(i, memory.ranks.rank(digit_at(i))); });
    block_barrier();
    sort::each_item([&](unsigned i) {
        memory.sorted.keys[ranks[i]] = keys[i];
        if constexpr (sort::has_sources)
            memory.sorted.sources[ranks[i]] = sort::first_unranked() + i * wave_size;
    });

    totals.each([&](unsigned i, unsigned digit) {
        u64 start = alone ? in_tile.values[i] : starts[digit] + earlier.before_tile(digit, totals.values[i]);
        memory.shifts[digit] = start - in_tile.values[i];
        if (!alone && tile == grid.blocks - 1)
            next_starts[digit] = start + totals.values[i];
    });
    block_barrier();

    auto move_by_source = [&](const auto &in, void *from_address, const auto &out, void *to_address) {
        auto source = [&](unsigned rank) { return first + memory.sorted.sources[rank]; };
        auto target = [&](unsigned rank) { return memory.shifts[digit_of(memory.sorted.keys[rank])] + rank; };
        sort::with(out, to_address, [&](const auto &to) {
            sort::with(in, from_address,
                       [&](const auto &from) { move_items<sort::threads>(from, to, valid, source, target); });
        });
    };

    packed<u8, sort::items> digits;
    if constexpr (Call::large_keys) {
        move_by_source(columns.keys, keys_from, columns.out_keys, keys_to);
    } else {
        sort::with(columns.out_keys, keys_to, [&](const auto &to) {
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
        move_by_source(columns.values, values_from, columns.out_values, values_to);
    } else if constexpr (sort::has_values) {
        using value = typename sort::value;
        value values[sort::items] = {};
        sort::with(columns.values, values_from, [&](const auto &from) {
            sort::each_loaded(first, valid, [&](unsigned i, u64 at) { values[i] = load_widely(from, at); });
        });
        block_barrier();
        sort::each_item([&](unsigned i) { memory.values[ranks[i]] = values[i]; });
        block_barrier();
        sort::with(columns.out_values, values_to, [&](const auto &to) {
            auto fetch = [&](unsigned i, unsigned rank) {
                return placed<value>{memory.shifts[digits[i]] + rank, memory.values[rank]};
            };
            sort::each_ranked(valid, fetch,
                              [&](const placed<value> &moved) { store_widely(to, moved.place, moved.item); });
        });
    }
}

// jp_radix_sort_buffers goes back and forth between views, which only plain arrays can do by their addresses.
template <class Call> struct going_back : Call {
    decltype(Call::back_keys) keys = Call::back_keys;
    decltype(Call::back_values) values = Call::back_values;
    decltype(Call::back_out_keys) out_keys = Call::back_out_keys;
    decltype(Call::back_out_values) out_values = Call::back_out_values;

    JP_DEVICE going_back(const Call &call) : Call(call) {}
};

template <class Call, class... Words> JP_DEVICE void count_back(const Call &call, grid grid, Words... words)
{
    if constexpr (requires { call.back_keys; })
        count_digits(going_back<Call>(call), grid, words...);
}

template <class Call, class... Words> JP_DEVICE void sweep_back(const Call &call, grid grid, Words... words)
{
    if constexpr (requires { call.back_keys; })
        sweep(going_back<Call>(call), grid, words...);
}
}
