// A stable sample sort. A range is scattered into buckets, between the spare and its home, until the buckets
// are pieces that fit the cache.
#pragma once

#include "sort_scatter.h"

namespace jp::cpu
{
constexpr u64 most_pooled_parts = 64;

template <class Call> struct range_sorter {
    using order_type = order_of<Call>;
    using rows = rows_of<Call>;
    using range = sort_range<rows>;
    using map = bucket_map<order_type>;
    static constexpr u64 buckets = JP_CPU_SORT_BUCKETS, piece = piece_items<order_type>();
    static constexpr unsigned most_levels = 6;

    order_type order;
    bucket_starts *pools_starts;
    u8 *notes;
    u64 noted;

    // The most of n items that one task takes on. Fewer than most_pooled_parts are longer.
    JP_DEVICE static u64 longest_task(u64 n)
    {
        return seats() == 1 ? n : most(piece, n / least(4 * seats(), most_pooled_parts));
    }

    JP_OUT_OF_LINE JP_INLINING_ALL void sort(const range &items, bool by_pool, unsigned level = 0) const
    {
        if (items.n <= 1 || (items.n > 4 * map::batch && is_sorted(items, by_pool)))
            each_share<rows>(items.n, by_pool, [&items](u64, u64 begin, u64 end) {
                (items.home + begin).take_all(items.from + begin, end - begin);
            });
        else if (items.n <= piece)
            sort_piece(order, items);
        else if (level < most_levels)
            sort_by_buckets(items, by_pool, level);
        else
            sort_by_halves(items);
    }

private:
    JP_OUT_OF_LINE JP_INLINING_ALL static bool has_descent(const order_type order, const rows keys, u64 n)
    {
        constexpr u64 stretch = order_type::has_ranks ? 64 : 1;
        unsigned descents = 0;
        for (u64 first = 1; first < n && !descents; first += stretch)
            for (u64 i = first; i < least(first + stretch, n); i++)
                descents |= order(order.probe_of(keys.key(i)), order.probe_of(keys.key(i - 1)));
        return descents;
    }

    // This also ends the sort of a bucket whose keys all tie.
    JP_DEVICE bool is_sorted(const range &items, bool by_pool) const
    {
        bool found = has_descent(order, items.from, map::batch);
        if (!found)
            each_share<rows>(items.n - 1, by_pool, [&found, &items, this](u64, u64 begin, u64 end) {
                if (!device_load(&found) && has_descent(order, items.from + begin, end - begin + 1))
                    device_store(&found, true);
            });
        return !found;
    }

    JP_OUT_OF_LINE JP_INLINING_ALL void sort_by_buckets(const range &items, bool by_pool,
                                                        unsigned level) const
    {
        u64 bounds[buckets + 1], longest = by_pool ? longest_task(items.n) : items.n;
        if (!scatter(items, by_pool, level, bounds))
            return;
        auto sort_bucket = [&](u64 bucket, bool pooled) {
            u64 at = bounds[bucket], n = bounds[bucket + 1] - at;
            if (n > 0 && pooled == (n > longest))
                sort({items.other_side() + at, items.spare + at, items.home + at, items.at + at, n,
                      !items.is_in_spare},
                     pooled, level + 1);
        };
        share_out(by_pool, buckets, [=](u64 bucket) { sort_bucket(bucket, false); });
        for (u64 bucket = 0; by_pool && bucket < buckets; bucket++)
            sort_bucket(bucket, true);
    }

    // For what samples fail to divide: keys that are made to mislead them, or ties under `a <= b`.
    JP_DEVICE void sort_by_halves(const range &items) const
    {
        const rows spare = items.spare, home = items.home;
        const u64 n = items.n, half = n / 2;
        sort({items.from, spare, home, items.at, half, items.is_in_spare}, false, most_levels);
        sort({items.from + half, spare + half, home + half, items.at + half, n - half, items.is_in_spare},
             false, most_levels);
        spare.take_all(home, n);
        for (u64 at = 0, left = 0, right = half; left < half; at++) {
            bool takes_right =
                right < n && order(order.probe_of(spare.key(right)), order.probe_of(spare.key(left)));
            home.take(at, spare, takes_right ? right++ : left++);
        }
    }

    // Gives false if the counts were enough to sort the keys.
    JP_OUT_OF_LINE JP_INLINING_ALL bool scatter(const range &items, bool by_pool, unsigned level,
                                                u64 *bounds) const
    {
        bucket_starts own_starts[2];
        u64 first_note = least(items.at, noted);
        const bucket_scatter<Call> pass = {.order = order,
                                           .from = items.from,
                                           .to = items.other_side(),
                                           .notes = notes + first_note,
                                           .noted = noted - first_note,
                                           .chosen = &shared<map>(),
                                           .starts = by_pool ? pools_starts : own_starts};
        pass.chosen->choose(order, pass.from, pass.to, items.n, level * items.n);
        u64 shares = 0;
        if constexpr (order_type::ties_are_alike) {
            if (pass.chosen->has_very_few_keys())
                shares = each_share<rows>(items.n, by_pool, [pass](u64 share, u64 begin, u64 end) {
                    pass.chosen->count_usual_keys(pass.from + begin, end - begin, pass.starts[share]);
                });
        }
        if (!shares || !pass.chosen->has_only_usual_keys())
            shares = each_share<rows>(
                items.n, by_pool, [pass](u64 share, u64 begin, u64 end) { pass.count(share, begin, end); });
        pass.add_up(shares, bounds);
        if constexpr (order_type::ties_are_alike) {
            if (pass.chosen->has_only_usual_keys()) {
                each_share<rows>(
                    items.n, by_pool,
                    [chosen = pass.chosen, home = items.home.keys, bounds](u64, u64 begin, u64 end) {
                        chosen->write_usual_keys(home, bounds, begin, end);
                    });
                return false;
            }
        }
        each_share<rows>(items.n, by_pool,
                         [pass](u64 share, u64 begin, u64 end) { pass.move(share, begin, end); });
        return true;
    }
};
}
