// Merging two sorted inputs.
#pragma once

#include "../thread/ordering.h"
#include "../thread/two_sizes.h"
#include "by_index.h"
#include "merge_interface.h"
#include "merge_tiles.h"
#include "ticket.h"

namespace jp
{
// One view's first `split` items, and then another's.
template <class First, class Second> struct chain {
    using item = item_of<First>;
    First first;
    Second second;
    u64 split;

    JP_DEVICE auto address(u64 i) const requires has_address<First> && has_address<Second>
    {
        return i < split ? first.address(i) : second.address(i - split);
    }

    JP_DEVICE void read(u64 i, item &to) const
    {
        if constexpr (is_array<First> && is_array<Second>) {
            if (item run[1]; runs_aligned<1>(first) && runs_aligned<1>(second)) {
                read_run(buffer(address(i)), 0, run);
                to = run[0];
            } else {
                to = load(buffer(address(i)), 0);
            }
        } else if (i < split) {
            first.read(i, to);
        } else {
            second.read(i - split, to);
        }
    }
};

template <class First, class Second>
JP_DEVICE auto chained(const First &first, const Second &second, u64 split)
{
    if constexpr (present<Second>)
        return chain<First, Second>{first, second, split};
    else
        return first;
}

// Cuts the runs [0, na) and [na, n) to their counts. In place, one count ends them both, and a run that is
// left alone needs no work.
template <class Call> JP_DEVICE void cut_runs(const Call &call, u64 &na, u64 &n)
{
    if constexpr (has_either_count<Call> && present<decltype(call.b)>) {
        u64 nb = counted(call.other_counts, n - na);
        na = counted(call.counts, na);
        n = na + nb;
    } else if constexpr (is_counted<Call>) {
        n = counted(call.counts, n);
        if (n <= na)
            na = n = 0;
    }
}

// Gives false if the counts leave no such tile.
template <class Call> JP_DEVICE bool cut_to_counts(const Call &call, jp_merge_shape &shape, u64 tile)
{
    cut_runs(call, shape.na, shape.n);
    return !has_either_count<Call> || tile * shape.tile_items < shape.n;
}

// The runs [0, na) and [na, n) of `a` and `b` chained, or of `a` alone.
template <class Call> struct merging {
    const Call &call;
    u64 na, n, tile_items;

    JP_DEVICE merging(const Call &call, jp_merge_shape shape)
        : call(call), na(shape.na), n(shape.n), tile_items(shape.tile_items)
    {
    }

    JP_DEVICE auto keys() const { return chained(call.a, call.b, na); }
    JP_DEVICE auto values() const { return chained(call.a_values, call.b_values, na); }
    JP_DEVICE auto less() const { return carried_less<Call>(keys(), ordering(call.less)); }

    JP_DEVICE merge_tile<2> tile_at(u64 number) const
    {
        u64 rank = number * tile_items;
        return {{0, na, n}, number, 0, rank, items_in_span(n, rank, tile_items), 1};
    }

    // All threads call it. Writes a tile from place `first` on, in the outputs or in the array at `keys_to`.
    template <unsigned Items = Call::sort_items>
    JP_DEVICE void merge(u64 number, const tile_start<2> *starts, void *keys_to, u64 first) const
    {
        auto held_keys = carried_keys<Call>(keys());
        auto held_values = carried_values<Call>(values());
        using record_type = record<decltype(held_keys), decltype(held_values)>;
        auto &memory = shared<block_merge_sort<record_type, Call::threads, Items>>();
        merge_tile<2> tile = tile_at(number);
        load_merged(
            memory, tile, tile.edges(starts), [&](u64 i) { return load_record(held_keys, held_values, i); },
            by_key(less()), Items);

        if constexpr (Call::carrying == JP_CARRY_ITEMS) {
            with_outputs(call, {keys_to, nullptr}, [&](auto store) {
                memory.drain(tile.count,
                             [&](unsigned slot, const record_type &record) { store(first + slot, record); });
            });
        } else {
            auto source = [&](unsigned slot) {
                if constexpr (Call::carrying == JP_CARRY_INDICES)
                    return memory.items[slot].key - 1;
                else
                    return memory.items[slot].value - 1;
            };
            auto target = [&](unsigned slot) { return first + slot; };
            with_column(call.out_keys, keys_to, [&](const auto &to) {
                move_items<Call::threads>(keys(), to, tile.count, source, target);
            });
            if constexpr (present<decltype(call.out_values)>)
                move_items<Call::threads>(values(), call.out_values, tile.count, source, target);
        }
    }
};

template <class Call>
JP_DEVICE void partition_inputs(const Call &call, grid grid, jp_partition_inputs_args args)
{
    zero_other_buffer<Call::threads>(args.starts, grid);
    if constexpr (has_either_count<Call>) {
        if (!cut_to_counts(call, args.shape, grid.block))
            return;
        args.tiles = (args.shape.n - 1) / args.shape.tile_items + 1;
        // The launch may now have a wave for each tile.
        args.by_waves |= args.tiles <= grid.blocks * cutting_waves<Call::threads> && args.shape.n < 1 << 27;
    }
    merging<Call> inputs{call, args.shape};
    auto keys = carried_keys<Call>(inputs.keys());
    find_starts<Call::threads>(
        grid, args.tiles, args.by_waves, (tile_start<2> *)zeroed(args.starts),
        [&](u64 number) { return inputs.tile_at(number); }, [&](u64 i) { return load_widely(keys, i); },
        inputs.less());
}

template <class Call> JP_DEVICE void merge_inputs(const Call &call, grid grid, jp_merge_inputs_args args)
{
    if (!cut_to_counts(call, args.shape, grid.block))
        return;
    const tile_start<2> *starts = args.starts;
    merging<Call>{call, args.shape}.merge(grid.block, starts, nullptr, grid.block * args.shape.tile_items);
}

template <class Call>
JP_DEVICE void merge_short_inputs(const Call &call, grid grid, jp_merge_short_inputs_args args)
{
    if (!cut_to_counts(call, args.shape, grid.block))
        return;
    const tile_start<2> *starts = args.starts;
    if constexpr (Call::short_items > 0)
        merging<Call>{call, args.shape}.template merge<Call::short_items>(grid.block, starts, nullptr,
                                                                          grid.block * args.shape.tile_items);
}
}
