// Set operations on sorted inputs. One launch cuts the balanced path into tiles. In the next, each thread
// walks its part of a tile's path, and look-back tells where the items that it keeps go.
#pragma once

#include "../thread/balanced_path.h"
#include "merge.h"
#include "set_operation_interface.h"
#include "tile_prefix.h"

namespace jp
{
// A thread for each tile but the first.
template <class Call> JP_DEVICE void cut_sets(const Call &call, grid grid, jp_cut_sets_args args)
{
    auto keys = chained(call.a, call.b, args.na);
    if (u64 tile = 1 + grid.block * Call::threads + thread_in_block(); tile < args.tiles)
        ((balanced_cut<u64> *)args.cuts)[tile] = balanced_path(
            args.na, args.n, tile * args.tile_items,
            [&](u64 i) -> decltype(auto) { return operand(keys, i); }, ordering(call.less));
}

// Its slots hold the first input's items, and then the second's.
struct set_tile {
    u64 a_shift, b_shift;
    unsigned middle, count;

    JP_DEVICE set_tile(const jp_combine_sets_args &args, u64 number)
    {
        const balanced_cut<u64> *cuts = args.cuts;
        bool is_last = number + 1 == args.tiles;
        u64 a = number ? cuts[number].a : 0, a_end = is_last ? args.na : cuts[number + 1].a;
        u64 b = number ? cuts[number].b : args.na, b_end = is_last ? args.n : cuts[number + 1].b;
        bool is_sorted = a <= a_end && b <= b_end;
        middle = is_sorted ? a_end - a : 0;
        count = is_sorted ? middle + (b_end - b) : 0;
        a_shift = a;
        b_shift = b - middle;
    }

    JP_DEVICE u64 item_in(unsigned slot) const { return slot + (slot < middle ? a_shift : b_shift); }

    // Calls take(step, slot) for what is kept of the items and pairs that start in this thread's Steps ranks.
    template <unsigned Steps, class At, class Less, class Take>
    JP_DEVICE void walk(unsigned keeps, At at, const Less &less, Take take) const
    {
        unsigned rank = thread_in_block() * Steps < count ? thread_in_block() * Steps : count;
        unsigned end = middle + rank + items_in_span(count, rank, Steps);
        auto [a, b] = balanced_path(middle, count, rank, at, less);
        JP_UNROLL
        for (unsigned step = 0; step < Steps; step++) {
            if (a + b >= end)
                continue;
            bool a_alone = b == count, b_alone = a == middle;
            if (!a_alone && !b_alone) {
                const auto &first = at(a), &second = at(b);
                a_alone = less(first, second);
                b_alone = less(second, first) & !a_alone;
            }
            if (keeps & (a_alone ? JP_KEEPS_A_ALONE : b_alone ? JP_KEEPS_B_ALONE : JP_KEEPS_PAIRS))
                take(step, b_alone ? b : a);
            a += !b_alone;
            b += !a_alone;
        }
    }
};

template <class Call> JP_DEVICE void combine_sets(const Call &call, grid grid, jp_combine_sets_args args)
{
    using Key = item_of<decltype(call.a)>;
    constexpr unsigned steps = Call::thread_items, slots = Call::threads * steps;
    struct storage {
        either<Call::stages_keys, Key[slots], char> keys;
        u16 kept[slots];
    };
    auto &memory = shared<storage>();
    tile_prefix<item_counts<1>, Call> pass(args.tile_states, grid.blocks);
    set_tile tile(args, pass.tile);
    auto keys = chained(call.a, call.b, args.na);
    if constexpr (Call::stages_keys) {
        Key held[steps];
        JP_UNROLL
        for (unsigned i = 0; i < steps; i++)
            if (unsigned slot = i * Call::threads + thread_in_block(); slot < tile.count)
                keys.read(tile.item_in(slot), held[i]);
        JP_UNROLL
        for (unsigned i = 0; i < steps; i++)
            if (unsigned slot = i * Call::threads + thread_in_block(); slot < tile.count)
                assign(memory.keys[slot], held[i]);
        block_barrier();
    }
    auto key_in = [&](unsigned slot) -> decltype(auto) {
        if constexpr (Call::stages_keys)
            return Key(JP_LOADED(memory.keys[slot]));
        else
            return operand(keys, tile.item_in(slot));
    };

    u16 *kept = memory.kept + wave_id() * wave_size * steps;
    unsigned count = 0;
    if constexpr (wave_size == 1) {
        tile.walk<steps>(args.keeps, key_in, ordering(call.less),
                         [&](unsigned, unsigned slot) { kept[count++] = slot; });
    } else {
        unsigned own[steps] = {}, taken = 0;
        tile.walk<steps>(args.keeps, key_in, ordering(call.less), [&](unsigned step, unsigned slot) {
            own[step] = slot;
            taken |= 1 << step;
        });
        unsigned through = wave_inclusive_sum(count_bits(taken)), place = through - count_bits(taken);
        JP_UNROLL
        for (unsigned step = 0; step < steps; step++)
            if (taken >> step & 1)
                kept[place++] = own[step];
        count = from_lane(through, wave_size - 1);
    }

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
