// A few neighbouring items of a span, in one thread's registers.
#pragma once

#include "segments.h"

namespace jp
{
// Pieces begin at multiples of their size, so that their runs can move in wide accesses. A span's first and
// last may be partial.
template <class T, unsigned Runs, unsigned Run> class piece
{
    static constexpr unsigned size = Runs * Run;
    T items[Runs][Run];
    u64 base;
    unsigned begin, end;

    JP_DEVICE bool holds(unsigned k) const { return k >= begin && k < end; }

    // Calls whole(view, position, run) or single(view, position, item).
    template <class View, class Whole, class Single>
    JP_DEVICE void move(const View &view, Whole whole, Single single)
    {
        bool aligned = Run > 1 && has_runs<View> && runs_aligned<Run>(view);
        if constexpr (is_array<View>)
            move_from(buffer(unhoisted(view.data + base)), 0, aligned, whole, single);
        else
            move_from(view, base, aligned, whole, single);
    }

    template <class View, class Whole, class Single>
    JP_DEVICE void move_from(const View &view, u64 base, bool aligned, Whole whole, Single single)
    {
        if constexpr (wave_size == 1) {
            for (unsigned k = begin; k < end; k++)
                single(view, base + k, items[k / Run][k % Run]);
            return;
        }
        JP_UNROLL
        for (unsigned run = 0; run < Runs; run++) {
            if (aligned && begin <= run * Run && end >= (run + 1) * Run) {
                whole(view, base + run * Run, items[run]);
                continue;
            }
            JP_UNROLL
            for (unsigned i = 0; i < Run; i++)
                if (holds(run * Run + i))
                    single(view, base + run * Run + i, items[run][i]);
        }
    }

public:
    JP_DEVICE static u64 count(span whole)
    {
        return whole.length() ? (whole.end - 1) / size - whole.begin / size + 1 : 0;
    }

    JP_DEVICE void cut(span whole, u64 index)
    {
        base = (whole.begin / size + index) * size;
        begin = index ? 0 : whole.begin % size;
        end = items_in_span(whole.end, base, size);
    }

    template <class View> JP_DEVICE void load(const View &view)
    {
        move(
            view, [](const auto &view, u64 at, T(&run)[Run]) { read_run(view, at, run); },
            [](const auto &view, u64 at, T &item) { view.read(at, item); });
    }

    template <class View> JP_DEVICE void store(const View &view)
    {
        move(
            view, [](const auto &view, u64 at, T(&run)[Run]) { write_run(view, at, run); },
            [](const auto &view, u64 at, T &item) { view.write(at, item); });
    }

    // Calls f(whether it is the first, item).
    template <class F> JP_DEVICE void each(F f)
    {
        JP_UNROLL
        for (unsigned k = wave_size == 1 ? begin : 0; k < (wave_size == 1 ? end : size); k++)
            if (holds(k))
                f(k == begin, items[k / Run][k % Run]);
    }
};
}
