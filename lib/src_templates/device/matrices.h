// Reduces the columns of matrices, with neighbouring threads on neighbouring columns. A thread takes one
// column of a band of rows. The bands' totals are a shorter matrix, for the next launch.
#pragma once

#include "../thread/accumulation.h"
#include "kernel.h"
#include "matrices_interface.h"

namespace jp
{
// Of `count` items, at least one, which are `stride` apart.
template <class View, class Op>
JP_DEVICE item_of<View> fold_strided(const View &view, u64 first, u64 stride, u64 count, const Op &op)
{
    using T = item_of<View>;
    constexpr unsigned batch = sizeof(T) > 16 ? 1
                                              : JP_BATCHED_ROWS / (sizeof(T) > 8   ? 4
                                                                   : sizeof(T) > 4 ? 2
                                                                                   : 1);
    T total{};
    JP_ROLLED
    for (u64 done = 0; done < count; done += batch) {
        unsigned valid = items_in_span(count, done, batch);
        T held[batch] = {};
        // An array's last item is read again, since loads under guards would wait for each other.
        JP_UNROLL
        for (unsigned i = 0; i < batch; i++)
            if (is_array<View> || i < valid)
                view.read(first + (i < valid ? i : valid - 1) * stride, held[i]);
        first += batch * stride;
        JP_UNROLL
        for (unsigned i = 1; i < batch; i++)
            if (i < valid)
                held[0] = op(held[0], held[i]);
        if (done > 0)
            held[0] = op(total, held[0]);
        total = held[0];
    }
    return total;
}

template <class Call> constexpr bool has_rows = requires
{
    requires present<decltype(Call::in_by_rows)>;
};

template <class Call> JP_DEVICE void fold_bands(const Call &call, grid grid, jp_fold_bands_args args)
{
    if constexpr (has_rows<Call>) {
        using T = total_of<Call>;
        u64 thread = grid.block * Call::threads + thread_in_block();
        u64 band = thread / args.count, segment = thread - band * args.count;
        if (band >= args.bands)
            return;
        u64 matrix = segment / args.columns, begin = band * args.band_rows;
        u64 first = segment + (matrix * (args.rows - 1) + begin) * args.columns;
        u64 rows = band + 1 < args.bands ? args.band_rows : args.rows - begin;
        T total = args.from ? fold_strided(buffer<T>(args.from), first, args.columns, rows, call.combine)
                            : fold_strided(call.in_by_rows, first, args.columns, rows, call.combine);
        if (args.to)
            return buffer<T>(args.to).write(thread, total);
        if constexpr (present<decltype(call.init)>)
            total = call.combine(load(call.init, 0), total);
        call.out.write(segment, total);
    }
}
}
