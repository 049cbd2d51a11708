// A merge in place by pages. Items at either end that are already in their places take no part.
#pragma once

#include "../thread/page_planner.h"
#include "merge_interface.h"
#include "merging.h"

namespace jp::cpu
{
// A page in a view, or in scratch if `spare` is set.
template <class View> struct page_view {
    using item = item_of<View>;
    const View &view;
    item *spare;
    u64 first;

    JP_DEVICE void read(u64 i, item &to) const
    {
        spare ? void(to = spare[first + i]) : view.read(first + i, to);
    }
    JP_DEVICE void write(u64 i, const item &from) const
    {
        spare ? void(spare[first + i] = from) : view.write(first + i, from);
    }
};

// Of the n items from `origin` on.
template <class T> struct paging {
    u64 origin, n, page_items;
    T *spare;

    template <class View> JP_DEVICE auto page(const View &view, unsigned home) const
    {
        bool is_spare = home >= JP_MOST_PAGES;
        u64 first = home % JP_MOST_PAGES * page_items + (is_spare ? 0 : origin);
        if constexpr (is_array<View>)
            return buffer<T>((is_spare ? spare : view.data) + first);
        else
            return page_view<View>{view, is_spare ? spare : nullptr, first};
    }
};

// Merges `span` into the pages at `homes`.
template <class Call, class T>
JP_DEVICE void merge_round(const Call &call, paging<T> paging, run_span span, const unsigned *homes)
{
    u64 n = span.end.rank() - span.at.rank(), each = merged_piece(n, sizeof(T));
    u64 page_pieces = divide_up(paging.page_items, each);
    each = divide_up(paging.page_items, page_pieces);
    u64 pieces = n / paging.page_items * page_pieces + divide_up(n % paging.page_items, each);
    auto merge_piece = [=](u64 piece) {
        auto page_rank = [&](u64 i) { return span.at.rank() + i / page_pieces * paging.page_items; };
        auto rank_of = [&](u64 i) { return page_rank(i) + i % page_pieces * each; };
        auto runs = runs_of(call, call.a);
        merge_span(call, runs, span_of_piece(runs, span, piece, pieces, rank_of),
                   paging.page(call.out_keys, homes[piece / page_pieces]), -page_rank(piece));
    };
    parallel_for(pieces, merge_piece, paging.n < surely_long_items);
}

// A task makes all the moves for its own slice of every page.
template <class Call, class T>
JP_DEVICE void move_pages(const Call &call, paging<T> paging, const jp_page_plan *plan)
{
    u64 longest = least(paging.page_items, paging.n);
    u64 slice = most(divide_up(longest, 4 * seats()), divide_up(4096, sizeof(T)));
    auto move_slice = [=](u64 index) {
        u64 begin = index * slice, end = least(begin + slice, longest);
        for (unsigned i = 0; i < plan->move_count; i++) {
            auto [from, to, page] = plan->moves[i];
            move_range(paging.page(call.a, from), begin, paging.page(call.out_keys, to), begin,
                       most(least(end, paging.n - page * paging.page_items), begin) - begin);
        }
    };
    parallel_for(divide_up(longest, slice), move_slice, paging.n < surely_long_items);
}
}

namespace jp
{
template <class Call> JP_DEVICE void merge_by_pages(const Call &call, grid, jp_merge_by_pages_args args)
{
    using T = item_of<decltype(call.a)>;
    u64 na = args.na, end = counted(call.counts, args.n);
    auto runs = cpu::runs_of(call, call.a);
    if (end <= na || !runs.b_is_less(na - 1, na))
        return;
    u64 origin = partition_point(0ul, na, [&](u64 i) { return !runs.b_is_less(i, na); });
    end = partition_point(na, end, [&](u64 i) { return runs.b_is_less(na - 1, i); });

    u64 n = end - origin, page_items = jp_page_items(n, sizeof(T)), pages = cpu::divide_up(n, page_items);
    u64 spare_pages = n <= args.spare_items ? pages : args.spare_items / page_items;
    u64 round_pages = spare_pages < pages ? spare_pages - JP_LAGGING_PAGES : pages;
    cpu::paging<T> paging = {origin, n, page_items, args.spare};
    page_planner planner;
    planner.start_with(spare_pages);
    unsigned next_in_a = 0, next_in_b = cpu::divide_up(na - origin, page_items);
    cpu::run_span rest = {{origin, na}, {na, end}};
    for (u64 done = 0; done < pages; done += round_pages) {
        auto read = runs.cut_at(cpu::least(rest.at.rank() + round_pages * page_items, rest.end.rank()), rest);
        cpu::merge_round(call, paging, {rest.at, read}, planner.homes + done);
        planner.free_up_to(read.a - origin, next_in_a, page_items);
        planner.free_up_to(read.b - origin, next_in_b, page_items);
        rest.at = read;
    }
    jp_page_plan plan;
    planner.plan_moves(plan, pages);
    cpu::move_pages(call, paging, &plan);
}
}
