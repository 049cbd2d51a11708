// Large keys and values stay where they are while their indices are ordered, and then move once.
#pragma once

#include "../block/move.h"
#include "../thread/compare_at.h"
#include "extracted_keys.h"

namespace jp
{
// Indices from 1, which leaves 0 for a place outside every segment.
struct ordinals {
    using item = u64;
    JP_DEVICE void read(u64 i, u64 &to) const { to = i + 1; }
};

template <class Keys, class Less> struct less_by_ordinal {
    Keys keys;
    Less less;

    JP_DEVICE bool operator()(u64 a, u64 b) const { return compare_at(less, keys, a - 1, keys, b - 1); }
};

// These give what is carried in the place of a call's keys, values and comparator.
template <class Call, class Keys> JP_DEVICE auto carried_keys(const Keys &keys)
{
    if constexpr (Call::carrying == JP_CARRY_INDICES)
        return ordinals{};
    else
        return keys;
}

template <class Call, class Values> JP_DEVICE auto carried_values(const Values &values)
{
    if constexpr (Call::carrying == JP_CARRY_INDICES)
        return none(nullptr);
    else if constexpr (Call::carrying == JP_CARRY_KEYS_AND_INDICES)
        return ordinals{};
    else
        return values;
}

template <class Call, class Keys, class Less> JP_DEVICE auto carried_less(const Keys &keys, const Less &less)
{
    if constexpr (Call::carrying == JP_CARRY_INDICES)
        return less_by_ordinal<Keys, Less>{keys, less};
    else
        return less;
}

template <class Call, class Carried, class Out> JP_DEVICE auto carried_output(const Carried &, const Out &out)
{
    if constexpr (Call::carrying == JP_CARRY_ITEMS)
        return out;
    else if constexpr (present<Carried>)
        return in_scratch<item_of<Carried>>();
    else
        return none(nullptr);
}

// The columns that a sort's passes move.
template <class Call> struct carried_columns {
    const Call &call;
    decltype(carried_keys<Call>(call.keys)) keys = carried_keys<Call>(call.keys);
    decltype(carried_values<Call>(call.values)) values = carried_values<Call>(call.values);
    decltype(carried_output<Call>(keys, call.out_keys)) out_keys = carried_output<Call>(keys, call.out_keys);
    decltype(carried_output<Call>(values, call.out_values)) out_values =
        carried_output<Call>(values, call.out_values);

    JP_DEVICE carried_columns(const Call &call) : call(call) {}
};

// For each place i of this block's share of [first, end), moves item ordinal_at(i) - 1 there, unless that is
// 0.
template <class Call, class OrdinalAt, class Move>
JP_DEVICE void move_by_ordinal(grid grid, u64 first, u64 end, OrdinalAt ordinal_at, Move move)
{
    struct storage {
        u64 sources[Call::gather_items], targets[Call::gather_items];
        u32 count;
    };
    auto &memory = shared<storage>();
    if constexpr (is_counted<Call>)
        if (first + grid.block * Call::gather_items >= end)
            return;
    if (thread_in_block() == 0)
        memory.count = 0;
    block_barrier();
    first += grid.block * Call::gather_items;
    for (unsigned k = thread_in_block(); k < items_in_span(end, first, Call::gather_items);
         k += Call::threads) {
        if (u64 ordinal = ordinal_at(first + k)) {
            unsigned slot = shared_add(&memory.count, 1);
            memory.sources[slot] = ordinal - 1;
            memory.targets[slot] = first + k;
        }
    }
    block_barrier();
    move([&](const auto &from, const auto &to) {
        if constexpr (present<decltype(from)>)
            move_items<Call::threads>(
                from, to, memory.count, [&](unsigned k) { return memory.sources[k]; },
                [&](unsigned k) { return memory.targets[k]; });
    });
}

// Moves the inputs' items to their places in [first, end).
template <class Call> JP_DEVICE void gather(const Call &call, grid grid, jp_gather_args args)
{
    if constexpr (is_counted<Call>)
        args.end = counted(call.counts, args.end);
    if constexpr (extracts_keys<Call>) {
        gather_items(call, grid, args);
    } else if constexpr (Call::carrying != JP_CARRY_ITEMS) {
        const u64 *order = args.order;
        bool *filled = args.filled;
        void *keys_to = args.to.keys;
        void *values_to = args.to.values;
        auto ordinal_at = [&](u64 i) {
            if (filled)
                filled[i] = order[i];
            return order[i];
        };
        move_by_ordinal<Call>(grid, args.first, args.end, ordinal_at, [&](auto move) {
            with_column(call.out_keys, keys_to, [&](const auto &to) { move(call.keys, to); });
            with_column(call.out_values, values_to, [&](const auto &to) { move(call.values, to); });
        });
    }
}

// A sort in place gathers into scratch, and ends with this.
template <class Call> JP_DEVICE void put_back(const Call &call, grid grid, jp_put_back_args args)
{
    if constexpr (is_counted<Call>)
        args.end = counted(call.counts, args.end);
    if constexpr (extracts_keys<Call>) {
        put_items_back(call, grid, args);
    } else if constexpr (Call::carrying != JP_CARRY_ITEMS) {
        const bool *filled = args.filled;
        item_of<decltype(Call::keys)> *keys = args.from.keys;
        item_of<decltype(Call::values)> *values = args.from.values;
        auto ordinal_at = [&](u64 i) { return filled[i] ? i + 1 : 0; };
        move_by_ordinal<Call>(grid, args.first, args.end, ordinal_at, [&](auto move) {
            move(buffer(keys), call.out_keys);
            if constexpr (present<decltype(call.values)>)
                move(buffer(values), call.out_values);
        });
    }
}
}
