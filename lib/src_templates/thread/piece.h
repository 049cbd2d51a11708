// Items of a span in one thread's registers, in runs that move in wide accesses unless the span cuts them.
#pragma once

#include "segments.h"

namespace jp
{
// Runs that lie Stride items apart from `base`, a multiple of Run. Offsets from `begin` up to `end` are real.
template <unsigned Stride> struct cut_runs {
    u64 base;
    int begin, end;

    JP_DEVICE bool holds(int offset) const { return offset >= begin && offset < end; }

    template <class View, class T, unsigned Runs, unsigned Run>
    JP_DEVICE void load(const View &view, T (&items)[Runs][Run]) const
    {
        move(
            view, items, [](const auto &view, u64 at, T(&run)[Run]) { read_run(view, at, run); },
            [](const auto &view, u64 at, T &item) { view.read(at, item); });
    }

    template <class View, class T, unsigned Runs, unsigned Run>
    JP_DEVICE void store(const View &view, T (&items)[Runs][Run]) const
    {
        move(
            view, items, [](const auto &view, u64 at, T(&run)[Run]) { write_run(view, at, run); },
            [](const auto &view, u64 at, T &item) { view.write(at, item); });
    }

private:
    // Calls whole(view, position, run) or single(view, position, item).
    template <class View, class T, unsigned Runs, unsigned Run, class Whole, class Single>
    JP_DEVICE void move(const View &view, T (&items)[Runs][Run], Whole whole, Single single) const
    {
        bool aligned = Run > 1 && has_runs<View> && runs_aligned<Run>(view);
        if constexpr (is_array<View>)
            move_from(buffer(unhoisted(view.data + base)), 0, aligned, items, whole, single);
        else
            move_from(view, base, aligned, items, whole, single);
    }

    template <class View, class T, unsigned Runs, unsigned Run, class Whole, class Single>
    JP_DEVICE void move_from(const View &view, u64 base, bool aligned, T (&items)[Runs][Run], Whole whole,
                             Single single) const
    {
        JP_UNROLL
        for (unsigned run = 0; run < Runs; run++) {
            if (aligned && begin <= int(run * Stride) && end >= int(run * Stride + Run)) {
                whole(view, base + run * Stride, items[run]);
                continue;
            }
            JP_UNROLL
            for (unsigned i = 0; i < Run; i++)
                if (holds(run * Stride + i))
                    single(view, base + run * Stride + i, items[run][i]);
        }
    }
};

// A few neighbouring items. Pieces begin at multiples of their size, so a span's first and last may be
// partial.
template <class T, unsigned Runs, unsigned Run> class piece
{
    static constexpr unsigned size = Runs * Run;
    T items[Runs][Run];
    cut_runs<Run> place;

public:
    JP_DEVICE static u64 count(span whole)
    {
        return whole.length() ? (whole.end - 1) / size - whole.begin / size + 1 : 0;
    }

    JP_DEVICE piece(span whole, u32 index)
    {
        place.base = (whole.begin / size + index) * size;
        place.begin = index ? 0 : whole.begin % size;
        place.end = items_in_span(whole.end, place.base, size);
    }

    template <class View> JP_DEVICE void load(const View &view) { place.load(view, items); }
    template <class View> JP_DEVICE void store(const View &view) { place.store(view, items); }

    // Calls f(whether it is the first, item).
    template <class F> JP_DEVICE void each(F f)
    {
        JP_UNROLL
        for (int k = 0; k < int(size); k++)
            if (place.holds(k))
                f(k == place.begin, items[k / Run][k % Run]);
    }
};
}
