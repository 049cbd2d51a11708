// Says what becomes of a segment's buckets. Neighbours that fit a tile together form a group, and a bucket
// that is too long for one is a segment of the next level.
#pragma once

#include "../block/radix_rank.h"
#include "../thread/partition_point.h"
#include "bucket_map.h"

namespace jp
{
template <class Call> class bucket_lister
{
    static constexpr unsigned threads = Call::threads, capacity = Call::group_items;
    static constexpr unsigned most_pieces = 1024; // of a long run of equal keys
    // Samples leave a last level's bucket of so many tiles less than once in 10^20 times. So the comparator
    // is no ordering, and any order will do.
    static constexpr unsigned most_by_chance = 32;
    using per_bucket = per_digit<u64, threads>;

    // This class lives in shared memory. It counts the items before each bucket, and in the upper halves the
    // buckets that need sorting.
    u64 before[JP_MOST_BUCKETS + 1];
    block_scan<u64, threads> scan;
    u16 ends[JP_MOST_BUCKETS]; // of the group that would begin at each bucket
    bool begins[JP_MOST_BUCKETS];
    u32 groups, first_group;

public:
    // All threads call it.
    JP_DEVICE void list(const sample_order<Call> &order, const jp_scatter_buckets_args &args,
                        const segment_buckets<Call> &segment)
    {
        cut(order, segment, args.joined_items);
        jp_bucket_group own[per_bucket::count];
        unsigned slots[per_bucket::count];
        per_bucket::each([&](unsigned i, unsigned bucket) {
            u64 within = begins[bucket] ? before[ends[bucket]] - before[bucket] : 0;
            own[i] = {segment.begin + u32(before[bucket]), u32(within), args.level.depth % 2 == 0,
                      !(within >> 32)};
            if (own[i].is_sorted && args.to_output) {
                own[i].size = 0;
            } else if (own[i].size > capacity && !own[i].is_sorted && args.next_segments) {
                jp_sampled_segment &next = global<jp_sampled_segment>(
                    args.next_segments)[device_add(&lengths_at(args.level, 1).segments, 1)];
                next.begin = own[i].begin;
                next.size = own[i].size;
                own[i].size = 0;
            } else if (!sample_order<Call>::by_numbers && own[i].size / capacity > most_by_chance) {
                own[i].is_sorted = true;
            }
            slots[i] = shared_add(&groups, pieces_of(own[i]));
        });
        block_barrier();
        if (thread_in_block() == 0)
            first_group = device_add(&global<jp_list_lengths>(args.level.lengths)->groups, groups);
        block_barrier();
        per_bucket::each([&](unsigned i, unsigned) {
            jp_bucket_group *listed = global<jp_bucket_group>(args.groups) + first_group + slots[i];
            unsigned length = piece_length(own[i]);
            JP_ROLLED
            for (u64 done = 0; done < own[i].size; done += length)
                *listed++ = {own[i].begin + u32(done), items_in_span(u64(own[i].size), done, length),
                             own[i].in_spare, own[i].is_sorted};
        });
    }

private:
    // What only needs copying is shared among blocks.
    JP_DEVICE static unsigned piece_length(const jp_bucket_group &group)
    {
        return group.is_sorted ? (group.size / (capacity * most_pieces) + 1) * capacity : group.size;
    }

    JP_DEVICE static unsigned pieces_of(const jp_bucket_group &group)
    {
        return group.size ? (group.size - 1) / piece_length(group) + 1 : 0;
    }

    // Ends with a barrier.
    JP_DEVICE void cut(const sample_order<Call> &order, const segment_buckets<Call> &segment,
                       unsigned joined_items)
    {
        per_bucket sizes;
        sizes.each([&](unsigned i, unsigned bucket) {
            u32 size = bucket < segment.buckets ? segment.sizes()[bucket] : 0;
            sizes.values[i] = size | u64(size > 1 && !holds_ties(order, segment, bucket)) << 32;
        });
        per_bucket starts = sizes.exclusive_sum(scan);
        sizes.each([&](unsigned i, unsigned bucket) {
            before[bucket + 1] = starts.values[i] + sizes.values[i];
            begins[bucket] = false;
        });
        if (thread_in_block() == 0)
            before[0] = groups = 0;
        block_barrier();
        sizes.each([&](unsigned, unsigned bucket) {
            ends[bucket] = partition_point(bucket + 1, unsigned(JP_MOST_BUCKETS), [&](unsigned last) {
                return u32(before[last + 1] - before[bucket]) <= joined_items;
            });
        });
        block_barrier();
        if (thread_in_block() == 0) {
            JP_ROLLED
            for (unsigned bucket = 0; bucket < JP_MOST_BUCKETS; bucket = ends[bucket])
                begins[bucket] = true;
        }
        block_barrier();
    }
};
}
