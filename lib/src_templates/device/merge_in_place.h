// A merge in place by pages, with a launch for each round.
#pragma once

#include "../thread/page_planner.h"
#include "merge.h"

namespace jp
{
// One thread does it all, since there are few pages.
template <class Call> JP_DEVICE void plan_pages(const Call &call, grid, jp_plan_pages_args args)
{
    const tile_start<2> *starts = args.starts;
    jp_page_plan *plan = args.plan;
    if (thread_in_block() > 0)
        return;
    auto &planner = shared<page_planner>();
    planner.start_with(args.spare_pages);
    u64 page_items = args.page_tiles * args.shape.tile_items;
    if constexpr (is_counted<Call>) {
        cut_runs(call, args.shape.na, args.shape.n);
        args.pages = (args.shape.n + page_items - 1) / page_items;
    }
    unsigned next_in_a = 0, next_in_b = 0;
    while (next_in_b * page_items < args.shape.na)
        next_in_b++;
    for (u64 done = args.round_pages; done < args.pages; done += args.round_pages) {
        cut<2> read = merging<Call>{call, args.shape}.tile_at(done * args.page_tiles).edge(starts, 0);
        planner.free_up_to(read.at[0], next_in_a, page_items);
        planner.free_up_to(read.at[1], next_in_b, page_items);
    }
    planner.plan_moves(*plan, args.pages);
}

template <class Call> JP_DEVICE void merge_pages(const Call &call, grid grid, jp_merge_pages_args args)
{
    if (!cut_to_counts(call, args.shape, args.first_page * args.page_tiles + grid.block))
        return;
    const tile_start<2> *starts = args.starts;
    const jp_page_plan *plan = args.plan;
    void *spare = args.spare;
    unsigned page = unsigned(grid.block) / unsigned(args.page_tiles),
             home = plan->homes[args.first_page + page];
    u64 target_tile = home % JP_MOST_PAGES * args.page_tiles + grid.block - page * args.page_tiles;
    merging<Call>{call, args.shape}.merge(args.first_page * args.page_tiles + grid.block, starts,
                                          home < JP_MOST_PAGES ? nullptr : spare,
                                          target_tile * args.shape.tile_items);
}

// A block makes all the moves for its own slice of every page, so no block waits for another.
template <class Call> JP_DEVICE void move_pages(const Call &call, grid grid, jp_move_pages_args args)
{
    args.n = counted(call.counts, args.n);
    const jp_page_plan *plan = args.plan;
    void *spare = args.spare;
    u64 offset = grid.block * args.slice_items;
    unsigned slice = items_in_span(args.page_items, offset, args.slice_items);
    JP_ROLLED
    for (unsigned i = 0; i < plan->move_count; i++) {
        jp_page_plan::jp_page_move move = plan->moves[i];
        auto places_in = [=](unsigned page) {
            return [=](unsigned k) { return page % JP_MOST_PAGES * args.page_items + offset + k; };
        };
        unsigned count = items_in_span(args.n, move.page * args.page_items + offset, slice);
        with_column(call.a, move.from < JP_MOST_PAGES ? nullptr : spare, [&](const auto &from) {
            with_column(call.out_keys, move.to < JP_MOST_PAGES ? nullptr : spare, [&](const auto &to) {
                move_items<Call::threads>(from, to, count, places_in(move.from), places_in(move.to));
            });
        });
        block_barrier();
    }
}
}
