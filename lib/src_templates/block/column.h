// One view's items in a wave's share of a tile, some of which go on to places that are not known yet.
//
// All lanes call, in turn: the constructor; stage for each item that goes on, with its slot; secure; a
// block's barrier; write for each range of slots. After that barrier, the input may be overwritten.
#pragma once

#include "../thread/adaptors.h"
#include "../wave/marks.h"
#include "move.h"

namespace jp
{
template <class Call> using marks_of = wave_marks<Call::rows, Call::run>;
template <class Call> constexpr unsigned share_items = wave_size *Call::rows *Call::run;

// The wave's part of the block's slots for items of type T. Owner keeps those of two columns apart.
template <class T, class Call, class Owner> JP_DEVICE T *wave_slots()
{
    struct storage {
        T slots[Call::threads / wave_size][share_items<Call>];
    };
    return pinned(shared<storage>().slots[wave_id()]);
}

// All lanes call it.
template <class Out, class T>
JP_DEVICE void write_slots(const Out &out, u64 place, const T *slots, unsigned count)
{
    // Each store then begins a line of memory.
    int k = int(lane_id()) - int(place % wave_size);
    if (k >= 0 && k < int(count))
        out.write(place + k, slots[k]);
    for (k += wave_size; k < int(count); k += wave_size)
        out.write(place + k, slots[k]);
}

// Items come into registers and are packed in shared memory, so that their stores coalesce. Past the end
// stand copies of the first, on which an operator may run.
template <class Call, class View> class held_column
{
    using T = item_of<View>;
    wave_rows<T, Call::rows, Call::run> rows;
    T *slots = wave_slots<T, Call, View>();

public:
    JP_DEVICE held_column(const View &view, u64 first, unsigned valid)
    {
        rows.template load<true, true>(view, first, valid);
    }

    // Also loads the rows of another view. Each on its own, the second's reads would wait for the first's.
    template <class Rows, class Other>
    JP_DEVICE held_column(const View &view, u64 first, unsigned valid, Rows &other_rows, const Other &other)
    {
        if (valid == rows.size && runs_aligned<Call::run>(view) && runs_aligned<Call::run>(other)) {
            rows.load_whole(view, first);
            other_rows.load_whole(other, first);
        } else {
            rows.template load<false, true>(view, first, valid);
            other_rows.template load<false>(other, first, valid);
        }
    }

    JP_DEVICE const T &at(unsigned row, unsigned i) const { return rows.items[row][i]; }
    JP_DEVICE void stage(unsigned row, unsigned i, unsigned slot) const { slots[slot] = at(row, i); }
    JP_DEVICE void secure(u64, unsigned) {}

    template <class Out> JP_DEVICE void write(const Out &out, u64 place, unsigned slot, unsigned count) const
    {
        write_slots(out, place, slots + slot, count);
    }
};

// Large items, one to a lane, stay in memory until their places are known.
template <class Call, class View> class indexed_column
{
    using T = item_of<View>;
    const View &view;
    u64 first;
    T *spill = nullptr;

    JP_DEVICE static u8 *lanes() { return wave_slots<u8, Call, View>(); }

public:
    JP_DEVICE indexed_column(const View &view, u64 first, unsigned) : view(view), first(first) {}
    template <class Rows, class Other>
    JP_DEVICE indexed_column(const View &view, u64 first, unsigned valid, Rows &other_rows,
                             const Other &other)
        : view(view), first(first)
    {
        other_rows.load(other, first, valid);
    }
    JP_DEVICE decltype(auto) at(unsigned, unsigned) const { return operand(view, first + lane_id()); }
    JP_DEVICE decltype(auto) before_own() const { return operand(view, first + lane_id() - 1); }
    JP_DEVICE void stage(unsigned, unsigned, unsigned slot) const { lanes()[slot] = lane_id(); }

    // In place, the staged items move to scratch at `address`, which is else 0.
    JP_DEVICE void secure(u64 address, unsigned count)
    {
        if (!address)
            return;
        spill = global<T>(address) +
                (block_in_launch() * (Call::threads / wave_size) + wave_id()) * Call::wave_items;
        wave_barrier();
        move_items<wave_size>(
            view, buffer(spill), count, [&](unsigned k) { return first + lanes()[k]; },
            [](unsigned k) { return k; });
    }

    template <class Out> JP_DEVICE void write(const Out &out, u64 place, unsigned slot, unsigned count) const
    {
        auto to = [=](unsigned k) { return place + k; };
        if (spill)
            move_items<wave_size>(
                buffer(spill), out, count, [=](unsigned k) { return slot + k; }, to);
        else
            move_items<wave_size>(
                view, out, count, [&](unsigned k) { return first + lanes()[slot + k]; }, to);
    }
};

struct no_column {
    JP_DEVICE no_column(none, u64, unsigned) {}
    JP_DEVICE void stage(unsigned, unsigned, unsigned) const {}
    JP_DEVICE void secure(u64, unsigned) {}
    JP_DEVICE void write(none, u64, unsigned, unsigned) const {}
};

template <class Call, class View>
using column = either<present<View>,
                      either<Call::by_index, indexed_column<Call, View>, held_column<Call, View>>, no_column>;
}
