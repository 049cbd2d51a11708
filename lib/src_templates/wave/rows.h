// A wave's share of a tile, in registers. In each row a lane holds a run of consecutive items, so a row is
// one coalesced access and nothing passes through shared memory.
#pragma once

#include "realign.h"

namespace jp
{
template <class T, unsigned Rows, unsigned Run> struct wave_rows {
    static constexpr unsigned row_items = wave_size * Run, size = Rows * row_items;
    T items[Rows][Run];

    JP_DEVICE static unsigned lane_start() { return lane_id() * Run; }
    // An item is real if its offset from the lane's first is below this.
    JP_DEVICE static int items_from_lane(unsigned valid) { return int(valid) - int(lane_start()); }

    // Calls f(offset from the lane's first item, item) for those of the first `valid` that this lane holds.
    template <class F> JP_DEVICE void each(unsigned valid, F f)
    {
        int left = items_from_lane(valid);
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++) {
            JP_UNROLL
            for (unsigned i = 0; i < Run; i++)
                if (int(row * row_items + i) < left)
                    f(row * row_items + i, items[row][i]);
        }
    }

    // In all of these `first` is a multiple of Run. The whole forms need runs_aligned<Run>(view).
    template <class View> JP_DEVICE void load_whole(const View &view, u64 first)
    {
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++)
            read_run(view, first + lane_start() + row * row_items, items[row]);
    }

    template <class View> JP_DEVICE void store_whole(const View &view, u64 first)
    {
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++)
            write_run(view, first + lane_start() + row * row_items, items[row]);
    }

    // These take the whole form where they can, if they may. Their loops are written out, since a compiler
    // optimizes the unrolled code again for each function that it is inlined through.
    template <bool MayBeWhole = true, bool FillWithFirst = false, class View>
    JP_DEVICE void load(const View &view, u64 first, unsigned valid)
    {
        if constexpr (MayBeWhole)
            if (valid == size && runs_aligned<Run>(view))
                return load_whole(view, first);
        T filler{};
        if constexpr (FillWithFirst)
            if (valid > 0 && valid < size)
                view.read(first, filler);
        int left = items_from_lane(valid);
        first += lane_start();
        JP_UNROLL
        for (unsigned i = 0; i < Rows * Run; i++) {
            T &item = items[i / Run][i % Run];
            // Shuffles carry the items past the end too, and compilers may assume that those are defined.
            item = filler;
            if (unsigned offset = i / Run * row_items + i % Run; int(offset) < left)
                view.read(first + offset, item);
        }
    }

    // All lanes call it.
    template <bool MayBeWhole = true, class View>
    JP_DEVICE void store(const View &view, u64 first, unsigned valid)
    {
        if constexpr (MayBeWhole)
            if (valid == size && runs_aligned<Run>(view))
                return store_whole(view, first);
        if constexpr (MayBeWhole && can_realign<View, Run>)
            if (valid == size)
                return store_realigned(view.data + first, items);
        int left = items_from_lane(valid);
        first += lane_start();
        JP_UNROLL
        for (unsigned i = 0; i < Rows * Run; i++)
            if (unsigned offset = i / Run * row_items + i % Run; int(offset) < left)
                view.write(first + offset, items[i / Run][i % Run]);
    }
};
}
