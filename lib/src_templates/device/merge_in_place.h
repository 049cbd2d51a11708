// Merging neighbouring runs with little scratch. The items are seen as pages. Each launch merges a few pages
// of the result, into spare pages or into those that earlier launches have emptied. Then the pages go to
// their places. So each item moves about twice.
#pragma once

#include "merge.h"
#include "pages_interface.h"

namespace jp
{
struct page_planner {
    static constexpr unsigned nowhere = ~0u;

    // This struct lives in shared memory. Homes are handed out in the order in which they become free.
    unsigned homes[2 * JP_MOST_PAGES], found;
    unsigned guests[JP_MOST_PAGES]; // the page of the result that lies in each page of the items

    // Pages from `next` that end by `place` are empty.
    JP_DEVICE void free_up_to(u64 place, unsigned &next, u64 page_items)
    {
        while ((next + 1) * page_items <= place)
            homes[found++] = next++;
    }

    // A page that holds nothing takes its own items, which empties another, and so on to a spare page. The
    // remaining pages form cycles, each of which is opened by moving one page to a spare one.
    JP_DEVICE void plan_moves(jp_page_plan &plan, unsigned pages)
    {
        unsigned count = 0;
        auto fill_from = [&](unsigned page) {
            while (page < JP_MOST_PAGES) {
                unsigned home = homes[page];
                plan.moves[count++] = {home, page, page};
                homes[page] = page;
                page = home;
            }
        };
        for (unsigned page = 0; page < pages; page++)
            guests[page] = nowhere;
        for (unsigned page = 0; page < pages; page++) {
            plan.homes[page] = homes[page];
            if (homes[page] < JP_MOST_PAGES)
                guests[homes[page]] = page;
        }
        for (unsigned page = 0; page < pages; page++)
            if (guests[page] == nowhere)
                fill_from(page);
        for (unsigned page = 0; page < pages; page++) {
            if (homes[page] != page) {
                plan.moves[count++] = {page, JP_MOST_PAGES, guests[page]};
                homes[guests[page]] = JP_MOST_PAGES;
                fill_from(page);
            }
        }
        plan.move_count = count;
    }
};

// One thread does it all, since there are few pages. Each launch of merge_pages takes `round_pages`.
template <class Call>
JP_DEVICE void plan_pages(const Call &call, grid, u64 na, u64 n, u64 tile_items, const tile_start<2> *starts,
                          jp_page_plan *plan, u64 page_tiles, u64 pages, u64 spare_pages, u64 round_pages)
{
    if (thread_in_block() > 0)
        return;
    auto &planner = shared<page_planner>();
    for (planner.found = 0; planner.found < spare_pages; planner.found++)
        planner.homes[planner.found] = JP_MOST_PAGES + planner.found;
    u64 page_items = page_tiles * tile_items;
    unsigned next_in_a = 0, next_in_b = 0;
    while (next_in_b * page_items < na)
        next_in_b++;
    for (u64 done = round_pages; done < pages; done += round_pages) {
        cut<2> read = merging<Call>{call, na, n, tile_items}.tile_at(done * page_tiles).edge(starts, 0);
        planner.free_up_to(read.at[0], next_in_a, page_items);
        planner.free_up_to(read.at[1], next_in_b, page_items);
    }
    planner.plan_moves(*plan, pages);
}

template <class Call>
JP_DEVICE void merge_pages(const Call &call, grid grid, u64 na, u64 n, u64 tile_items,
                           const tile_start<2> *starts, const jp_page_plan *plan, u64 page_tiles, void *spare,
                           u64 first_page)
{
    unsigned page = unsigned(grid.block) / unsigned(page_tiles), home = plan->homes[first_page + page];
    u64 target_tile = home % JP_MOST_PAGES * page_tiles + grid.block - page * page_tiles;
    merging<Call>{call, na, n, tile_items}.merge(first_page * page_tiles + grid.block, starts,
                                                 home < JP_MOST_PAGES ? nullptr : spare,
                                                 target_tile * tile_items);
}

// A block makes all the moves for its own slice of every page, so no block waits for another.
template <class Call>
JP_DEVICE void move_pages(const Call &call, grid grid, u64 n, const jp_page_plan *plan, u64 page_items,
                          void *spare, u64 slice_items)
{
    u64 offset = grid.block * slice_items;
    unsigned slice = items_in_span(page_items, offset, slice_items);
    JP_ROLLED
    for (unsigned i = 0; i < plan->move_count; i++) {
        jp_page_plan::jp_page_move move = plan->moves[i];
        auto places_in = [=](unsigned page) {
            return [=](unsigned k) { return page % JP_MOST_PAGES * page_items + offset + k; };
        };
        unsigned count = items_in_span(n, move.page * page_items + offset, slice);
        with_column(call.a, move.from < JP_MOST_PAGES ? nullptr : spare, [&](const auto &from) {
            with_column(call.out_keys, move.to < JP_MOST_PAGES ? nullptr : spare, [&](const auto &to) {
                move_items<Call::threads>(from, to, count, places_in(move.from), places_in(move.to));
            });
        });
        block_barrier();
    }
}
}
