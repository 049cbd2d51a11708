// Once the entry of the wanted rank is known, one pass puts what precedes it at the front, in order, and the
// rest at the back. Whatever the comparator answers, that is a permutation. Large pairs go through it as
// indices, and move once at the end.
#pragma once

#include "../block/column.h"
#include "copy.h"
#include "narrowing.h"
#include "tile_prefix.h"

namespace jp
{
template <class Call> using arranged_keys = either<Call::indirect, positions, decltype(Call::keys)>;
template <class Call> using arranged_values = either<Call::indirect, none, decltype(Call::values)>;

template <class T> struct from_the_back {
    T *end;
    JP_DEVICE void write(u64 i, const T &item) const { *(end - 1 - i) = item; }
};

// One column of the pass, and the array that it fills as far as `limit`.
template <class Call, class View> struct arranged_column {
    using T = item_of<View>;
    View view;
    column<Call, View> items;
    T *to;

    JP_DEVICE arranged_column(const View &view, u64 first, unsigned valid, u64 to)
        : view(view), items(view, first, valid), to(global<T>(to))
    {
    }

    JP_DEVICE void write_front(u64 place, unsigned count, u64 limit, u64 elsewhere = 0) const
    {
        if constexpr (present<View>)
            items.write(buffer(elsewhere ? global<T>(elsewhere) : to), place, 0,
                        items_in_span(limit, place, count));
    }

    JP_DEVICE void write_back(u64 place, unsigned slot, unsigned count, u64 n, u64 limit) const
    {
        unsigned skipped = items_in_span(n - limit, place, count);
        if constexpr (present<View>)
            items.write(from_the_back<T>{to + n}, place + skipped, slot + skipped, count - skipped);
    }

    JP_DEVICE void write_one(u64 place, u64 index) const
    {
        if constexpr (present<View>)
            view.read(index, to[place]);
    }
};

template <class Wanted, class View> JP_DEVICE Wanted itself_or_made(const View &view)
{
    if constexpr (same<Wanted, View>)
        return view;
    else
        return Wanted(nullptr);
}

// In place, the front can go straight over the keys at `front_to`, since earlier tiles have been read by
// then. Its length is left in the level's `below`.
template <class Call> JP_DEVICE void arrange(const Call &call, grid grid, jp_arrange_args args)
{
    if constexpr (is_counted<Call>) {
        if (!cut_to_count(call.counts, args.n, grid, Call::wave_items * (Call::threads / wave_size)))
            return;
        if (args.n == 0)
            return zero_other_buffer<Call::threads>(args.tile_states, grid);
        args.limit = clamped(args.limit, args.n);
    }
    level<Call> *found = args.last_level;
    entry<Call> chosen = JP_LOADED(found->kept.high);
    tile_prefix<u64, Call> pass(args.tile_states, grid.blocks);
    u64 first = pass.share() * Call::wave_items, chosen_at = chosen.index();
    unsigned valid = items_in_span(args.n, first, Call::wave_items);
    arranged_column<Call, arranged_keys<Call>> keys(itself_or_made<arranged_keys<Call>>(call.keys), first,
                                                    valid, args.to.keys);
    arranged_column<Call, arranged_values<Call>> values(itself_or_made<arranged_values<Call>>(call.values),
                                                        first, valid, args.to.values);
    pass.template fetch_ahead<Call::wave_items>(args.n, keys.view, values.view);
    auto stage = [&](unsigned row, unsigned i, unsigned slot) {
        keys.items.stage(row, i, slot);
        values.items.stage(row, i, slot);
    };

    marks_of<Call> later, own;
    if constexpr (Call::indirect) {
        ranking<Call> before{call};
        later = {valid,
                 [&](unsigned row, unsigned i) { return before(chosen, before.at(keys.items.at(row, i))); }};
    } else {
        pivot<Call> bound(call, chosen, first);
        later = {valid, [&](unsigned row, unsigned i) {
                     return bound.precedes(later.offset(row, i), keys.items.at(row, i));
                 }};
    }
    if (chosen_at - first < valid)
        own.mark(chosen_at - first);
    marks_of<Call> front = later.neither(own, valid), back = front.neither(own, valid);
    unsigned fronts = front.pack(0, stage), backs = back.pack(fronts, stage) - fronts;

    u64 front_place = pass.before_wave(fronts, [](u64 a, u64 b) { return a + b; });
    u64 back_place = first - front_place - (chosen_at < first);
    keys.write_front(front_place, fronts, args.limit, args.front_to);
    values.write_front(front_place, fronts, args.limit);
    keys.write_back(back_place, fronts, backs, args.n, args.limit);
    values.write_back(back_place, fronts, backs, args.n, args.limit);
    if (pass.tile + 1 == grid.blocks && thread_in_block() + 1 == Call::threads &&
        front_place + fronts < args.limit) {
        if constexpr (Call::holds_keys && !Call::indirect)
            keys.to[front_place + fronts] = JP_LOADED(chosen.key);
        else
            keys.write_one(front_place + fronts, chosen_at);
        values.write_one(front_place + fronts, chosen_at);
        if (args.front_to)
            found->kept.below = front_place + fronts;
    }
}

template <class Call, class Out, bool ItemByItem> struct delivery {
    static constexpr unsigned threads = Call::threads, rows = Call::split_rows, run = Call::split_run;
    static constexpr bool item_by_item = ItemByItem || !Call::holds_keys;
    buffer<item_of<Out>> in;
    const Out &out;
    none counts{nullptr};
};

// Copies each column that was arranged in scratch to its output, but for a front that is there already. The
// other's address is 0.
template <class Call> JP_DEVICE void deliver(const Call &call, grid grid, jp_deliver_args args)
{
    using keys_type = delivery<Call, decltype(call.out_keys), false>;
    using values_type = delivery<Call, decltype(call.out_values), true>;
    if constexpr (is_counted<Call>)
        if (!cut_to_count(call.counts, args.count, grid, split_tile<Call>::size) || args.count == 0)
            return;
    level<Call> *found = args.last_level;
    u64 front = found->kept.below, first = grid.block * split_tile<Call>::size;
    jp_copy_tiles_args tiles{.n = args.count, .tile_items = split_tile<Call>::size};
    keys_type column{global<selected_key<Call>>(args.from.keys), call.out_keys};
    if (args.from.keys && first >= front) {
        copy_tiles(column, grid, tiles);
    } else if constexpr (Call::holds_keys && is_array<decltype(call.out_keys)>) {
        u64 end = args.from.keys ? first + items_in_span(args.count, first, split_tile<Call>::size) : 0;
        for (u64 i = front + thread_in_block(); i < end; i += Call::threads)
            column.out.write(i, load(column.in, i));
    }
    if constexpr (present<arranged_values<Call>>)
        if (args.from.values)
            copy_tiles(values_type{global<item_of<decltype(call.values)>>(args.from.values), call.out_values},
                       grid, tiles);
}

// Moves large pairs by the arranged indices: to the outputs, or in place to scratch at `keys_to`.
template <class Call> JP_DEVICE void follow_indices(const Call &call, grid grid, jp_follow_indices_args args)
{
    if constexpr (Call::indirect) {
        if constexpr (is_counted<Call>)
            if (!cut_to_count(call.counts, args.count, grid, args.per_block) || args.count == 0)
                return;
        const u64 *indices = args.indices;
        u64 first = grid.block * args.per_block;
        unsigned valid = items_in_span(args.count, first, args.per_block);
        auto from = [=](unsigned k) { return indices[first + k]; };
        auto to = [=](unsigned k) { return first + k; };
        if (Call::only_top || !args.keys_to)
            move_items<Call::threads>(call.keys, call.out_keys, valid, from, to);
        else
            move_items<Call::threads>(call.keys, buffer(global<selected_key<Call>>(args.keys_to)), valid,
                                      from, to);
        if constexpr (present<decltype(call.values)>)
            move_items<Call::threads>(call.values, call.out_values, valid, from, to);
    }
}
}
