// A stable sample sort. A range is scattered into buckets, between the spare and its home, until the buckets
// are pieces that fit the cache.
#pragma once

#include "sort_buckets.h"

namespace jp::cpu
{
// A range is sorted by the whole pool, or else within one task.
template <class F> JP_DEVICE void share_out(bool by_pool, u64 tasks, F f)
{
    if (by_pool)
        return parallel_for(tasks, f);
    for (u64 task = 0; task < tasks; task++)
        run_task<F>(&f, task);
}

constexpr u64 most_pooled_parts = 64;

template <class Call> struct range_sorter {
    using order_type = order_of<Call>;
    using rows = rows_of<Call>;
    using range = sort_range<rows>;
    using map = bucket_map<order_type>;
    using bucket_starts = u64[JP_CPU_SORT_BUCKETS];
    static constexpr u64 buckets = JP_CPU_SORT_BUCKETS, piece = piece_items<order_type>();
    static constexpr unsigned most_levels = 6;

    order_type order;
    bucket_starts *pools_starts;

    // The most of n items that one task takes on. Fewer than most_pooled_parts are longer.
    JP_DEVICE static u64 longest_task(u64 n)
    {
        return seats() == 1 ? n : most(piece, n / least(4 * seats(), most_pooled_parts));
    }

    // Calls f(share, begin, end), and gives the number of shares.
    template <class F> JP_DEVICE static u64 each_share(u64 n, bool by_pool, F f)
    {
        u64 shares =
            by_pool ? least(divide_up(n, JP_CPU_SORT_LEAST_SHARE), least(4 * seats(), JP_CPU_SORT_MOST_SHARES)) : 1;
        u64 each = by_pool ? divide_up(n, shares) : n;
        share_out(by_pool, shares, [=](u64 share) { f(share, share * each, least(n, share * each + each)); });
        return shares;
    }

    JP_OUT_OF_LINE JP_INLINING_ALL void sort(const range &items, bool by_pool, unsigned level = 0) const
    {
        if (items.n <= 1 || (items.n > 4 * map::batch && is_sorted(items, by_pool)))
            each_share(items.n, by_pool, [&items](u64, u64 begin, u64 end) {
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
            each_share(items.n - 1, by_pool, [&found, &items, this](u64, u64 begin, u64 end) {
                if (!device_load(&found) && has_descent(order, items.from + begin, end - begin + 1))
                    device_store(&found, true);
            });
        return !found;
    }

    JP_OUT_OF_LINE JP_INLINING_ALL void sort_by_buckets(const range &items, bool by_pool, unsigned level) const
    {
        u64 bounds[buckets + 1], longest = by_pool ? longest_task(items.n) : items.n;
        if (!scatter(items, by_pool, level, bounds))
            return;
        auto sort_bucket = [&](u64 bucket, bool pooled) {
            u64 at = bounds[bucket], n = bounds[bucket + 1] - at;
            if (n > 0 && pooled == (n > longest))
                sort({(items.is_in_spare ? items.home : items.spare) + at, items.spare + at, items.home + at,
                      items.buckets + at, n, !items.is_in_spare},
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
        sort({items.from, spare, home, nullptr, half, items.is_in_spare}, false, most_levels);
        sort({items.from + half, spare + half, home + half, nullptr, n - half, items.is_in_spare}, false,
             most_levels);
        spare.take_all(home, n);
        for (u64 at = 0, left = 0, right = half; left < half; at++) {
            bool takes_right =
                right < n && order(order.probe_of(spare.key(right)), order.probe_of(spare.key(left)));
            home.take(at, spare, takes_right ? right++ : left++);
        }
    }

    // As in nearly sorted keys, which would otherwise each wait for the bucket's counter.
    JP_DEVICE static bool is_one_bucket(const u8 *found, u64 n)
    {
        if (n < map::batch || found[0] != found[map::batch - 1])
            return false;
        u8 differences = 0;
        for (u64 i = 0; i < map::batch; i++)
            differences |= found[i] ^ found[0];
        return !differences;
    }

    // Gives false if the keys were only those of the sample, in which case they are now sorted.
    JP_OUT_OF_LINE JP_INLINING_ALL bool scatter(const range &items, bool by_pool, unsigned level, u64 *bounds) const
    {
        const order_type order = this->order;
        const rows from = items.from, to = items.is_in_spare ? items.home : items.spare;
        u8 *const kept = items.buckets;
        map *const chosen = &shared<map>();
        chosen->choose(order, from, to, items.n, level * items.n);

        bucket_starts own_starts[2], *starts = by_pool ? pools_starts : own_starts;
        u64 shares = each_share(items.n, by_pool, [=](u64 share, u64 begin, u64 end) {
            u64 counts[buckets][2] = {};
            for (u64 at = begin; at < end; at += map::batch) {
                u64 n = least(end - at, map::batch);
                u8 found[map::batch];
                chosen->find(order, from + at, n, found);
                if constexpr (Call::keeps_buckets)
                    copy_bytes(kept + at, found, n);
                if constexpr (order_type::ties_are_alike)
                    if (device_load(&chosen->has_usual_keys) && !chosen->are_usual(from + at, n, found))
                        device_store(&chosen->has_usual_keys, false);
                if (is_one_bucket(found, n))
                    counts[found[0]][0] += n;
                else
                    _Pragma("GCC unroll 4") for (u64 i = 0; i < n; i++) counts[found[i]][i % 2]++;
            }
            for (u64 bucket = 0; bucket < buckets; bucket++)
                starts[share][bucket] = counts[bucket][0] + counts[bucket][1];
        });

        bounds[0] = 0;
        for (u64 bucket = 0, total = 0; bucket < buckets; bucket++) {
            for (u64 share = 0; share < shares; share++) {
                u64 count = starts[share][bucket];
                starts[share][bucket] = total;
                total += count;
            }
            starts[shares][bucket] = bounds[bucket + 1] = total;
        }

        if constexpr (order_type::ties_are_alike) {
            if (chosen->has_usual_keys) {
                each_share(items.n, by_pool, [=, home = items.home.keys](u64, u64 begin, u64 end) {
                    for (u64 bucket = 0; bucket < buckets; bucket++) {
                        auto key = bits_as<typename rows::key_type>(chosen->usual[bucket]);
                        for (u64 i = most(bounds[bucket], begin), last = least(bounds[bucket + 1], end); i < last; i++)
                            home[i] = key;
                    }
                });
                return false;
            }
        }

        each_share(items.n, by_pool, [=](u64 share, u64 begin, u64 end) {
            u64 next[buckets];
            copy_bytes(next, starts[share], sizeof next);
            for (u64 at = begin; at < end; at += map::batch) {
                u64 n = least(end - at, map::batch);
                u8 own[map::batch], *found = Call::keeps_buckets ? kept + at : own;
                if constexpr (!Call::keeps_buckets) {
                    chosen->find(order, from + at, n, found);
                } else if (is_one_bucket(found, n)) {
                    (to + next[found[0]]).take_all(from + at, n);
                    next[found[0]] += n;
                    continue;
                }
                _Pragma("GCC unroll 2") for (u64 i = 0; i < n; i++)
                {
                    u8 bucket = found[i];
                    // An operator may have changed its answer since the count.
                    while (!Call::keeps_buckets && next[bucket] == starts[share + 1][bucket])
                        bucket++;
                    u64 place = next[bucket]++;
                    to.take(place, from, at + i);
                    to.prefetch_after(place);
                }
            }
        });
        return true;
    }
};
}
