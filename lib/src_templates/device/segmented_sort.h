// Sorting segments. Those that fit a tile share tiles. The others' tiles are listed for merge_sort.h.
#pragma once

#include "../block/scan.h"
#include "../thread/partition_point.h"
#include "../thread/segments.h"
#include "merge_sort.h"

namespace jp
{
// Gives each short segment a team of as many threads as its length needs.
template <class Call> struct shared_tile {
    using sort = merge_sort<Call>;
    static constexpr unsigned threads = Call::threads;

    union { // this struct lives in shared memory
        typename sort::memory_type tile;
        struct {
            u64 begins[threads];
            u32 lengths[threads], first_threads[threads];
            block_scan<u32, threads> scan;
        } offered;
    };
    u64 shifts[threads]; // for each thread: from its slots to their positions
    u16 ends[threads];   // and the slot where its segment ends
    lane_mask members;   // a team's highest member has no bit above these
    u32 taken, busy_threads;

    // Each thread offers a segment, and the first so many that fit are sorted, with `items` to a thread.
    // Gives how many.
    JP_DEVICE unsigned sort_some(const sort_job<Call> &job, span segment, unsigned items, places from,
                                 places to)
    {
        admit(segment, items);
        unsigned count = uniform(taken), slots = uniform(busy_threads) * items;
        unsigned longest = (uniform(u32(members)) + 1) * items;
        team own = join_team(items);
        if (slots) {
            unsigned inverse = (1 << 20) / items + 1;
            auto holder = [&](unsigned slot) { return slot * inverse >> 20; };
            auto position = [&](unsigned slot) { return shifts[holder(slot)] + slot; };
            auto is_real = [&](unsigned slot) { return slot < ends[holder(slot)]; };
            auto fetch = sort::input(job, from);
            tile.fill(slots, [&](unsigned slot) {
                unsigned last = ends[holder(slot)] - 1;
                return fetch(shifts[holder(slot)] + (slot < last ? slot : last));
            });
            tile.sort_each(own, longest, sort::order(job), items);
            with_outputs(job, to, [&](auto store) {
                tile.drain(slots, [&](unsigned slot, const auto &record) {
                    if (is_real(slot))
                        store(position(slot), record);
                });
            });
        }
        block_barrier();
        return count;
    }

private:
    JP_DEVICE void admit(span segment, unsigned items)
    {
        unsigned thread = thread_in_block(), length = segment.length();
        if (thread == 0)
            members = 0;
        unsigned needed = (length + items - 1) / items, before = offered.scan.exclusive_sum(needed);
        offered.begins[thread] = segment.begin;
        offered.lengths[thread] = length;
        offered.first_threads[thread] = before;
        bool fits = before + needed <= threads;
        if (fits && needed > 1)
            shared_or(&members, needed - 1);
        if (before <= threads && (!fits || thread == threads - 1)) {
            taken = thread + fits;
            busy_threads = fits ? before + needed : before;
        }
        block_barrier();
    }

    JP_DEVICE team join_team(unsigned items)
    {
        unsigned thread = thread_in_block();
        unsigned segment =
            last_passing<threads>([&](unsigned i) { return offered.first_threads[i] <= thread; });
        unsigned leader = offered.first_threads[segment], length = offered.lengths[segment];
        shifts[thread] = offered.begins[segment] - leader * items;
        ends[thread] = leader * items + length;
        bool busy = thread < busy_threads;
        block_barrier();
        return busy ? team{leader * items, leader * items + length, thread - leader} : team{};
    }
};

// A block's segments come in groups that lie far apart, so that a crowd of longish ones is spread over many
// blocks. Also empties the list of tiles.
template <class Call>
JP_DEVICE void sort_short_segments(const Call &call, grid grid, u64 n, u64 segments, u64 per_block,
                                   u64 per_group, u64 each, tile_list *list, void *keys_from,
                                   void *values_from, void *keys_to, void *values_to)
{
    using sort = merge_sort<Call>;
    sort_job<Call> job(call);
    places from{keys_from, values_from}, to{keys_to, values_to};
    if (grid.block == 0 && thread_in_block() == 0)
        *list = {0, ~0ul};
    unsigned items = each;
    JP_ROLLED
    for (unsigned done = 0; done < per_block;) {
        unsigned own = done + thread_in_block(), group = own / unsigned(per_group);
        u64 number = (group * grid.blocks + grid.block - group) * per_group + own;
        span segment = own < per_block && number < segments ? job.segment(number, n) : span{};
        if (segment.length() > Call::sort_tile)
            segment = {};
        if constexpr (Call::threads > 1) {
            unsigned sorted = shared<shared_tile<Call>>().sort_some(job, segment, items, from, to);
            done += sorted;
            items = sorted ? each : Call::sort_items; // a segment may need the whole tile
        } else {
            if (segment.length())
                sort::sort_tile(job, segment.begin, segment.length(), items, from, to);
            done++;
        }
    }
}

// Segments that overlap may have more tiles than there is room for. Those are left unsorted.
template <class Call>
JP_DEVICE void list_long_segments(const Call &call, grid grid, u64 n, u64 segments, u64 per_block, u64 room,
                                  tile_list *list)
{
    constexpr u64 tile_items = Call::sort_tile;
    sort_job<Call> job(call);
    JP_ROLLED
    for (u64 done = 0; done < per_block; done += Call::threads) {
        u64 number = grid.block * per_block + done + thread_in_block();
        span own = number < segments ? job.segment(number, n) : span{};
        bool is_long = own.length() > tile_items;
        u64 own_first = is_long ? device_add(&list->count, (own.length() + tile_items - 1) / tile_items) : 0;
        JP_ROLLED
        for (lane_mask lanes = ballot(is_long); lanes; lanes &= lanes - 1) {
            span segment = from_lane(own, trailing_zeros(lanes));
            u64 first = from_lane(own_first, trailing_zeros(lanes));
            u64 tiles = (segment.length() + tile_items - 1) / tile_items;
            u64 length = first + tiles <= room ? segment.length() : 0;
            if (lane_id() == 0 && ~length < device_load(&list->not_longest))
                device_min(&list->not_longest, ~length);
            JP_ROLLED
            for (u64 index = lane_id(); index < tiles && first + index < room; index += wave_size)
                list->tiles()[first + index] = {segment.begin, length, index};
        }
    }
}
}
