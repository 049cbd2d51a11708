// Merging neighbouring runs with little scratch. The items are seen as pages. Each round merges a few pages
// of the result, into spare pages or into those that earlier rounds have emptied. Then the pages go to their
// places. So each item moves about twice.
#pragma once

#include "../platform/platform.h"
#include "pages_interface.h"

namespace jp
{
struct page_planner {
    static constexpr unsigned nowhere = ~0u;

    // Homes are handed out in the order in which they become free.
    unsigned homes[2 * JP_MOST_PAGES], found;
    unsigned guests[JP_MOST_PAGES]; // the page of the result that lies in each page of the items

    JP_DEVICE void start_with(u64 spare_pages)
    {
        for (found = 0; found < spare_pages; found++)
            homes[found] = JP_MOST_PAGES + found;
    }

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
}
