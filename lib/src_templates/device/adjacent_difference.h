// out[i] = f(in[i], its neighbour), where the neighbour is on the left or the right. The item that has none
// goes through `lone`.
#pragma once

#include "../wave/rows.h"
#include "../wave/shuffle.h"
#include "adjacent_difference_interface.h"
#include "kernel.h"

namespace jp
{
template <class Call> using input_of = item_of<decltype(Call::in)>;
template <class Call> constexpr unsigned difference_tile = Call::threads *Call::rows *Call::run;

// In place, a tile may find its neighbour overwritten, so this runs first. Edge e is where tile e ends.
template <class Call> JP_DEVICE void save_edges(const Call &call, grid grid, jp_save_edges_args args)
{
    input_of<Call> *edges = args.edges;
    u64 edge = grid.block * Call::threads + thread_in_block();
    if constexpr (is_counted<Call>)
        if ((edge + 1) * difference_tile<Call> >= counted(call.counts, args.n))
            return;
    if (edge < args.count)
        call.in.read((edge + 1) * difference_tile<Call> - !Call::right, edges[edge]);
}

template <class Call>
JP_DEVICE void difference_tiles(const Call &call, grid grid, jp_difference_tiles_args args)
{
    using T = input_of<Call>;
    using rows_type = wave_rows<T, Call::rows, Call::run>;
    constexpr unsigned run = Call::run, outer = Call::right ? run - 1 : 0;
    constexpr int step = Call::right ? 1 : -1;
    const input_of<Call> *edges = args.edges;
    for (jp::grid tile : tiles_of_count<false>(call.counts, args.n, grid, difference_tile<Call>)) {

        u64 tile_first = tile.block * difference_tile<Call>, first = tile_first + wave_id() * rows_type::size;
        u64 lane_first = first + rows_type::lane_start(), without_neighbour = Call::right ? args.n - 1 : 0;
        unsigned valid = items_in_span(args.n, first, rows_type::size);
        rows_type rows;
        rows.load(call.in, first, valid);

        // A run's outer neighbour comes from the next lane, or the next row. At the share's end, or if it is
        // large, it is read again.
        constexpr bool shuffles = sizeof(T) <= 16;
        constexpr unsigned end_lane = Call::right ? wave_size - 1 : 0,
                           end_row = Call::right ? Call::rows - 1 : 0;
        T neighbours[Call::rows];
        JP_UNROLL
        for (unsigned row = 0; row < Call::rows; row++) {
            if constexpr (shuffles) {
                unsigned inner = run - 1 - outer;
                neighbours[row] = Call::right ? from_next_lane(rows.items[row][inner])
                                              : from_previous_lane(rows.items[row][inner]);
                if (row != end_row) {
                    T beyond =
                        from_lane(rows.items[(row + step) % Call::rows][inner], wave_size - 1 - end_lane);
                    neighbours[row] = JP_ONE_OF(lane_id() == end_lane, beyond, neighbours[row]);
                }
                if (row != end_row || lane_id() != end_lane)
                    continue;
            }
            u64 at = lane_first + row * rows_type::row_items + outer;
            if (at >= args.n || at == without_neighbour)
                continue;
            if (args.in_place && at + step - tile_first >= difference_tile<Call>)
                neighbours[row] = edges[tile.block - !Call::right];
            else
                call.in.read(at + step, neighbours[row]);
        }
        block_barrier();

        wave_rows<item_of<decltype(call.out)>, Call::rows, run> results;
        results.each(valid, [&](unsigned offset, auto &result) {
            unsigned row = offset / rows_type::row_items, i = offset % rows_type::row_items;
            const T &item = rows.items[row][i];
            if (lane_first + offset == without_neighbour)
                result = call.lone(item);
            else if (i == outer)
                result = call.f(item, neighbours[row]);
            else
                result = call.f(item, rows.items[row][i + step]);
        });
        results.store(call.out, first, valid);
    }
}
}
