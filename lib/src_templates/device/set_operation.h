// Set operations on sorted inputs. One launch cuts the balanced path into tiles. In the next, each thread
// walks its part of a tile's path, and look-back tells where the items that it keeps go.
#pragma once

#include "../thread/balanced_path.h"
#include "merge.h"
#include "set_operation_interface.h"
#include "tile_prefix.h"

namespace jp
{
// Makes the arguments those of a plain call of the counted sizes. Gives false if they leave no such tile.
template <class Call> JP_DEVICE bool cut_to_counts(const Call &call, jp_cut_sets_args &args, u64 tile)
{
    if constexpr (has_either_count<Call>) {
        constexpr u64 tile_items = Call::threads * Call::thread_items - 1;
        cut_runs(call, args.na, args.n);
        args.tiles = args.n ? (args.n - 1) / tile_items + 1 : 1;
        args.most_kept = jp_most_kept(args.keeps, args.na, args.n - args.na);
        return tile < args.tiles;
    }
    return true;
}

// A thread for each tile but the first.
template <class Call> JP_DEVICE void cut_sets(const Call &call, grid grid, jp_cut_sets_args args)
{
    if (!cut_to_counts(call, args, 1 + grid.block * Call::threads))
        return;
    auto keys = chained(call.a, call.b, args.na);
    auto at = [&](u64 i) -> decltype(auto) { return operand(keys, i); };
    auto less = ordering(call.less);
    u64 tile = 1 + grid.block * Call::threads + thread_in_block(), rank = tile * args.tile_items, a;
    if (tile >= args.tiles)
        return;
    if constexpr (Call::stages_keys)
        a = runs<2>{{0, args.na, args.n}}.merged_cut(rank, at, less).at[0];
    else
        a = merge_path<u64>(0, args.na, args.n, rank, at, less);
    ((balanced_cut<u64> *)args.cuts)[tile] = balanced_path(args.na, args.n, rank, a, at, less);
}

// Its slots hold the first input's items, and then the second's.
struct set_tile {
    u64 a_shift, b_shift;
    unsigned middle, count;

    JP_DEVICE set_tile(const jp_combine_sets_args &args, u64 number)
    {
        const balanced_cut<u64> *cuts = args.cuts;
        u64 a = 0, b = args.na, a_end = args.na, b_end = args.n;
        if (number > 0) {
            a = cuts[number].a;
            b = cuts[number].b;
        }
        if (number + 1 < args.tiles) {
            a_end = cuts[number + 1].a;
            b_end = cuts[number + 1].b;
        }
        bool is_sorted = a <= a_end && b <= b_end;
        middle = is_sorted ? a_end - a : 0;
        count = is_sorted ? middle + (b_end - b) : 0;
        a_shift = a;
        b_shift = b - middle;
    }

    JP_DEVICE u64 item_in(unsigned slot) const { return slot + (slot < middle ? a_shift : b_shift); }

    // All threads call it, for a tile that a block will soon take.
    template <unsigned WaveSlots, class Call> JP_DEVICE void fetch(const Call &call, u64 na) const
    {
        unsigned slot = wave_id() * WaveSlots;
        if (slot + WaveSlots <= middle)
            prefetch<WaveSlots>(call.a, item_in(slot));
        else if (slot >= middle && slot + WaveSlots <= count)
            prefetch<WaveSlots>(call.b, item_in(slot) - na);
    }
};

// A thread's part of a tile's path: the items and pairs that start in its Steps ranks.
template <unsigned Steps> struct set_walk {
    unsigned middle, count, end;
    balanced_cut<unsigned> place;

    template <class At, class Less>
    JP_DEVICE set_walk(const set_tile &tile, At at, const Less &less) : middle(tile.middle), count(tile.count)
    {
        unsigned rank = thread_in_block() * Steps < count ? thread_in_block() * Steps : count;
        end = middle + rank + items_in_span(count, rank, Steps);
        place = balanced_path(middle, count, rank, merge_path(0u, middle, count, rank, at, less), at, less);
    }

    // Sets `bit` in the mask of each input that it advances in: both for a pair, and neither past its end.
    template <class At, class Less>
    JP_DEVICE void step(At at, const Less &less, u32 bit, u32 &in_a, u32 &in_b)
    {
        bool goes_on = place.a + place.b < end;
        bool takes_a = goes_on & (place.a < middle), takes_b = goes_on & (place.b < count);
        if (takes_a & takes_b) {
            const auto &first = at(place.a), &second = at(place.b);
            takes_b = !less(first, second);
            takes_a = !less(second, first) | !takes_b;
        }
        if (takes_a) {
            place.a++;
            in_a |= bit;
        }
        if (takes_b) {
            place.b++;
            in_b |= bit;
        }
    }
};

JP_DEVICE u32 kept_steps(unsigned keeps, u32 in_a, u32 in_b)
{
    return (keeps & JP_KEEPS_A_ALONE ? in_a & ~in_b : 0) | (keeps & JP_KEEPS_B_ALONE ? in_b & ~in_a : 0) |
           (keeps & JP_KEEPS_PAIRS ? in_a & in_b : 0);
}

// All lanes call it. Lists the slots that the wave keeps, and gives their number.
template <unsigned Steps, class At, class Less>
JP_DEVICE unsigned list_kept(const set_tile &tile, unsigned keeps, At at, const Less &less, u16 *list)
{
    set_walk<Steps> walk(tile, at, less);
    auto [a, b] = walk.place;
    u32 in_a = 0, in_b = 0;
    JP_UNROLL
    for (unsigned step = 0; step < Steps; step++)
        walk.step(at, less, 1u << step, in_a, in_b);
    // Or each step's bits would wait in registers of their own.
    in_a = rematerialized(in_a);
    in_b = rematerialized(in_b);
    u32 kept = kept_steps(keeps, in_a, in_b);
    unsigned through = wave_inclusive_sum(count_bits(kept));
    u16 *next = list + (through - count_bits(kept));
    JP_UNROLL
    for (unsigned step = 0; step < Steps; step++) {
        if (kept >> step & 1)
            *next++ = in_a >> step & 1 ? a : b;
        if (in_a >> step & 1)
            a++;
        if (in_b >> step & 1)
            b++;
    }
    return from_lane(through, wave_size - 1);
}

template <class Call> JP_DEVICE void combine_sets(const Call &call, grid grid, jp_combine_sets_args args)
{
    using Key = item_of<decltype(call.a)>;
    constexpr unsigned steps = Call::thread_items, slots = Call::threads * steps;
    struct storage {
        either<Call::stages_keys, Key[slots], char> keys;
        u16 kept[slots];
    };
    if (!cut_to_counts(call, args, grid.block))
        return;
    auto &memory = shared<storage>();
    tile_prefix<item_counts<1>, Call> pass(args.tile_states,
                                           has_either_count<Call> ? args.tiles : grid.blocks);
    set_tile tile(args, pass.tile);
    auto keys = chained(call.a, call.b, args.na);
    if constexpr (Call::stages_keys) {
        Key held[steps] = {};
        u64 a_first = tile.a_shift + thread_in_block(), b_first = tile.b_shift - args.na + thread_in_block();
        int left_in_a = tile.middle - thread_in_block(), left = tile.count - thread_in_block();
        JP_UNROLL
        for (int i = 0, ahead = 0; i < int(steps); i++, ahead += Call::threads) {
            if (ahead < left_in_a)
                call.a.read(a_first + ahead, held[i]);
            if ((ahead >= left_in_a) & (ahead < left))
                call.b.read(b_first + ahead, held[i]);
        }
        JP_UNROLL
        for (unsigned i = 0; i < steps; i++)
            assign(memory.keys[i * Call::threads + thread_in_block()], held[i]);
        if (u64 later = pass.tile + 2 * tiles_ahead; line_bytes && later < args.tiles)
            set_tile(args, later).fetch<wave_size * steps>(call, args.na);
        block_barrier();
    }
    auto key_in = [&](unsigned slot) -> decltype(auto) {
        if constexpr (Call::stages_keys)
            return Key(JP_LOADED(memory.keys[slot]));
        else
            return operand(keys, tile.item_in(slot));
    };

    u16 *kept = memory.kept + wave_id() * wave_size * steps;
    unsigned count = list_kept<steps>(tile, args.keeps, key_in, ordering(call.less), kept);

    auto add = [](item_counts<1> a, item_counts<1> b) { return item_counts<1>{a.of[0] + b.of[0]}; };
    u64 first = pass.before_wave({count}, add).of[0];
    // Inputs that are not sorted could give more than any output needs room for.
    count = items_in_span(args.most_kept, first, count);
    auto source = [&](unsigned k) { return tile.item_in(kept[k]); };
    auto target = [&](unsigned k) { return first + k; };
    if constexpr (Call::stages_keys)
        move_items<wave_size>(
            buffer(memory.keys), call.out, count, [&](unsigned k) { return kept[k]; }, target);
    else
        move_items<wave_size>(keys, call.out, count, source, target);
    if constexpr (present<decltype(call.out_values)>)
        move_items<wave_size>(chained(call.a_values, call.b_values, args.na), call.out_values, count, source,
                              target);
    if (pass.tile + 1 == args.tiles && thread_in_block() == Call::threads - 1)
        call.out_count.write(0, first < args.most_kept ? first + count : args.most_kept);
}
}
