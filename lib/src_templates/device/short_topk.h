// Top-k of segments that fit in shared memory, where they are sorted many at a time. Unlike in
// segmented_sort.h, only keys and offsets are sorted, and each team reads and writes its own segment.
#pragma once

#include "../block/least.h"
#include "../block/merge_sort.h"
#include "../block/scan.h"
#include "../thread/partition_point.h"
#include "../thread/segments.h"
#include "selection.h"

namespace jp
{
// What is sorted for an item of a short segment: its key if that is small, and its offset if anything is to
// be looked up. The sort is stable by itself, and its time follows this size.
template <class Call, bool Held = Call::holds_keys, bool Alone = !present<decltype(Call::values)>>
struct short_entry {
    selected_key<Call> key;
    u32 offset;
};
template <class Call> struct short_entry<Call, true, true> {
    selected_key<Call> key;
};
template <class Call, bool Alone> struct short_entry<Call, false, Alone> {
    u32 offset;
};

template <class Call> struct short_segment {
    static constexpr bool looks_up = !Call::holds_keys || present<decltype(Call::values)>;
    const Call &call;
    u64 begin;

    JP_DEVICE void read(unsigned offset, short_entry<Call> &to) const
    {
        if constexpr (Call::holds_keys)
            call.keys.read(begin + offset, to.key);
        if constexpr (looks_up)
            to.offset = offset;
    }

    JP_DEVICE bool operator()(const short_entry<Call> &a, const short_entry<Call> &b) const
    {
        if constexpr (Call::holds_keys)
            return ordering(call.less)(a.key, b.key);
        else
            return compare_at(ordering(call.less), call.keys, begin + a.offset, call.keys, begin + b.offset);
    }

    JP_DEVICE void write(u64 place, const short_entry<Call> &item) const
    {
        if constexpr (Call::holds_keys)
            call.out_keys.write(place, item.key);
        else
            move_one(call.keys, begin + item.offset, call.out_keys, place);
        if constexpr (looks_up)
            move_one(call.values, begin + item.offset, call.out_values, place);
    }
};

// A block takes its segments, one to a thread at a time, and gives each a team of threads.
template <class Call>
JP_DEVICE void sort_short_segments(const Call &call, grid grid, jp_sort_short_segments_args args)
{
    constexpr unsigned items = Call::select_items, threads = Call::threads;
    struct storage {
        block_merge_sort<short_entry<Call>, threads, items> sorter;
        block_scan<u32, threads> scan;
        block_least<threads> least;
        u32 starts[threads + 1]; // of the teams, if all had threads at once
    };
    if constexpr (has_counts<Call>)
        args.count = segments_left(call, args.n, args.count);
    storage &memory = shared<storage>();
    unsigned thread = thread_in_block();
    auto length_of = [&](span whole) { return whole.length() > threads * items ? 0 : u32(whole.length()); };
    JP_ROLLED
    for (u64 first = grid.block * args.per_block;
         first < args.count && first < (grid.block + 1) * args.per_block; first += threads) {
        unsigned segments =
            items_in_span(args.count, first, args.per_block < threads ? args.per_block : threads);
        u32 length = thread < segments ? length_of(segment_at(call, first + thread, args.n)) : 0;
        u32 members = (length + items - 1) / items, longest = ~memory.least.of(~length);
        memory.starts[thread + 1] = memory.scan.exclusive_sum(members) + members;
        if (thread == 0)
            memory.starts[0] = 0;
        block_barrier();
        auto team_at = [&](u32 position) {
            return last_passing<threads + 1>([&](unsigned i) { return memory.starts[i] <= position; });
        };
        JP_ROLLED
        for (u32 begin = 0, end; begin < memory.starts[threads]; begin = end) {
            end = memory.starts[team_at(begin + threads)];
            u64 segment = first + team_at(begin + thread);
            span whole{};
            team own{};
            if (begin + thread < end) {
                whole = segment_at(call, segment, args.n);
                unsigned leader = memory.starts[segment - first] - begin;
                own = {leader * items, leader * items + length_of(whole), thread - leader};
            }
            unsigned rank = own.member * items, held = items_in_span(own.end - own.begin, rank, items);
            short_segment<Call> source{call, whole.begin};
            JP_UNROLL
            for (unsigned i = 0; i < items; i++)
                if (i < held)
                    source.read(rank + i, memory.sorter.items[thread * items + i]);
            block_barrier();
            memory.sorter.sort_each(own, longest, source);
            // A team's threads take turns, since the top k are all in the first ones' slots.
            unsigned step = (own.end - own.begin + items - 1) / items;
            JP_ROLLED
            for (unsigned i = own.member; i < items_in_span(args.k, 0ul, own.end - own.begin); i += step)
                source.write(segment * args.k + i, memory.sorter.items[own.begin + i]);
            block_barrier();
        }
    }
}
}
