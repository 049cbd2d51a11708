// One level of the CPU's sample sort: counting a range's buckets, and moving its items to them in order.
#pragma once

#include "sort_buckets.h"

namespace jp::cpu
{
// A range is worked on by the whole pool, or else within one task.
template <class F> JP_DEVICE void share_out(bool by_pool, u64 tasks, F f)
{
    if (by_pool)
        return parallel_for(tasks, f);
    for (u64 task = 0; task < tasks; task++)
        run_task<F>(&f, task);
}

// Calls f(share, begin, end), and gives the number of shares.
template <class Rows, class F> JP_DEVICE u64 each_share(u64 n, bool by_pool, F f)
{
    u64 shares = 1, each = n;
    if (by_pool) {
        shares = least(divide_up(n * Rows::bytes, JP_CPU_SORT_LEAST_SHARE_BYTES),
                       least(4 * seats(), JP_CPU_SORT_MOST_SHARES));
        each = divide_up(n, shares);
    }
    share_out(by_pool, shares,
              [=](u64 share) { f(share, least(n, share * each), least(n, share * each + each)); });
    return shares;
}

using bucket_starts = u64[JP_CPU_SORT_BUCKETS];

// Tasks work on copies of it.
template <class Call> struct bucket_scatter {
    using order_type = order_of<Call>;
    using rows = rows_of<Call>;
    using map = bucket_map<order_type>;
    static constexpr u64 buckets = JP_CPU_SORT_BUCKETS, batch = map::batch;

    order_type order;
    rows from, to;
    u8 *notes; // the buckets of the first `noted` items
    u64 noted;
    map *chosen;
    bucket_starts *starts; // of each share's items, and last where the buckets end

    JP_DEVICE void count(u64 share, u64 begin, u64 end) const
    {
        // Two of each, so that a key need not wait for the one before.
        u64 counts[buckets][2] = {};
        for (u64 at = begin; at < end; at += batch) {
            u64 n = least(end - at, batch);
            u8 found[batch];
            chosen->find(order, from + at, n, found);
            if (at + n <= noted)
                copy_bytes(notes + at, found, n);
            if constexpr (order_type::ties_are_alike)
                chosen->check_usual_keys(from + at, n, found);
            if (is_one_bucket(found, n)) {
                counts[found[0]][0] += n;
                continue;
            }
#pragma GCC unroll 4
            for (u64 i = 0; i < n; i++)
                counts[found[i]][i % 2]++;
        }
        for (u64 bucket = 0; bucket < buckets; bucket++)
            starts[share][bucket] = counts[bucket][0] + counts[bucket][1];
    }

    // Turns the counts into starts. `bounds` gets those of the buckets, and their end.
    JP_DEVICE void add_up(u64 shares, u64 *bounds) const
    {
        bounds[0] = 0;
        for (u64 bucket = 0, total = 0; bucket < buckets; bucket++) {
            for (u64 share = 0; share < shares; share++) {
                u64 count = starts[share][bucket];
                starts[share][bucket] = total;
                total += count;
            }
            starts[shares][bucket] = bounds[bucket + 1] = total;
        }
    }

    JP_DEVICE void move(u64 share, u64 begin, u64 end) const
    {
        bucket_starts next;
        copy_bytes(next, starts[share], sizeof next);
        for (u64 at = begin; at < end; at += batch) {
            u64 n = least(end - at, batch);
            if (at + n > noted) {
                move_unnoted(next, starts[share + 1], at, n);
            } else if (const u8 *found = notes + at; is_one_bucket(found, n)) {
                (to + next[found[0]]).take_all(from + at, n);
                next[found[0]] += n;
            } else {
#pragma GCC unroll 2
                for (u64 i = 0; i < n; i++)
                    put(next[found[i]]++, at + i);
            }
        }
    }

private:
    JP_DEVICE void put(u64 place, u64 at) const
    {
        to.take(place, from, at);
        to.prefetch_after(place);
    }

    JP_DEVICE void move_unnoted(u64 *next, const u64 *ends, u64 at, u64 n) const
    {
        u8 found[batch];
        chosen->find(order, from + at, n, found);
        for (u64 i = 0; i < n; i++) {
            u8 bucket = found[i];
            while (next[bucket] == ends[bucket]) // an operator has changed its answer since the count
                bucket++;
            put(next[bucket]++, at + i);
        }
    }

    // As in nearly sorted keys, which would otherwise each wait for the bucket's counter.
    JP_DEVICE static bool is_one_bucket(const u8 *found, u64 n)
    {
        if (n < batch || found[0] != found[batch - 1])
            return false;
        u8 differences = 0;
        for (u64 i = 0; i < batch; i++)
            differences |= found[i] ^ found[0];
        return !differences;
    }
};
}
