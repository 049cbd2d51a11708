// The top k of each segment. A thread takes whole segments, with a shortlist of its own. The longest are
// left until last, and cut into pieces for all threads.
#pragma once

#include "../thread/segments.h"
#include "merge_sort.h"
#include "shortlist.h"

namespace jp::cpu
{
constexpr unsigned most_ranked_by_counting = 64;

// Sorts the indices of a few entries, which are numbers in the input's order, by counting what precedes each.
template <class Entry> JP_DEVICE void rank_by_counting(Entry *entries, unsigned count)
{
    using score = decltype(entries->value);
    constexpr unsigned lanes = 32 / sizeof(score);
    typedef score vector __attribute__((vector_size(32)));
    u64 indices[most_ranked_by_counting];
    for (unsigned first = 0; first < count; first += lanes) {
        vector own, places, ranks = {};
        JP_UNROLL_ALL
        for (unsigned lane = 0; lane < lanes; lane++) {
            own[lane] = entries[least(first + lane, count - 1)].value;
            places[lane] = first + lane;
        }
        for (score other = 0; other < count; other++)
            ranks -=
                vector((entries[other].value < own) | ((entries[other].value == own) & (other < places)));
        for (unsigned lane = 0; lane < least(lanes, count - first); lane++)
            indices[ranks[lane]] = entries[first + lane].index;
    }
    for (unsigned i = 0; i < count; i++)
        entries[i].index = indices[i];
}

// The same for many, byte by byte. Gives where they end up: in their own place or in `spare`.
template <class Entry> JP_DEVICE Entry *sort_by_digits(Entry *entries, Entry *spare, u32 count)
{
    constexpr unsigned digits = sizeof(entries->value);
    u32 places[digits][256] = {};
    for (u32 i = 0; i < count; i++) {
        JP_UNROLL_ALL
        for (unsigned digit = 0; digit < digits; digit++)
            places[digit][u8(entries[i].value >> 8 * digit)]++;
    }
    for (unsigned digit = 0; digit < digits; digit++) {
        u32 *next = places[digit];
        if (next[u8(entries->value >> 8 * digit)] == count)
            continue;
        for (u32 value = 0, before = 0; value < 256; value++) {
            u32 own = next[value];
            next[value] = before;
            before += own;
        }
        for (u32 i = 0; i < count; i++)
            spare[next[u8(entries[i].value >> 8 * digit)]++] = entries[i];
        Entry *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}

template <class Call> JP_DEVICE void write_pair(const Call &call, u64 index, u64 place)
{
    copy_one(call.keys, index, call.out_keys, place);
    copy_one(call.values, index, call.out_values, place);
}

// Writes the pairs of a list's `wanted` least entries in order, and gives the last one's index.
template <class Call>
JP_OUT_OF_LINE JP_INLINING_ALL u64 write_top(shortlist<Call> &list, u64 wanted, u64 place)
{
    auto *entries = list.entries;
    auto can_count = [&] {
        return Call::by_number && list.is_in_input_order && list.count <= most_ranked_by_counting;
    };
    if (list.count > wanted && !can_count())
        list.prune(wanted);
    if (!Call::by_number || !list.is_in_input_order) {
        merge_sort(entries, entries + wanted, wanted, list.order);
    } else if constexpr (Call::by_number) {
        if (can_count())
            rank_by_counting(entries, list.count);
        else
            entries = sort_by_digits(entries, entries + wanted, wanted);
    }
    for (u64 i = 0; i < wanted; i++)
        write_pair(list.order.call, entries[i].index, place + i);
    return entries[wanted - 1].index;
}

// Takes the best one of a short segment, or the best few of small numbers, in less time than a list would
// take to set up. False for any other segment.
template <class Call> JP_DEVICE bool top_in_registers(const Call &call, span whole, u64 k, u64 place)
{
    constexpr unsigned few = Call::by_number && sizeof(item_of<decltype(call.keys)>) <= 4 ? 4 : 1;
    const entry_order<Call> order{call};
    u64 wanted = least(k, whole.length());
    if (whole.length() > word_items || wanted > few)
        return false;
    if (wanted == 1) {
        auto best = order.at(whole.begin);
        for (u64 i = whole.begin + 1; i < whole.end; i++) {
            auto own = order.score_at(i);
            bool is_less = order.less(own, best.value);
            best = {is_less ? own : best.value, is_less ? i : best.index};
        }
        write_pair(call, best.index, place);
    } else if constexpr (few > 1) {
        u64 best[few] = {~0ul, ~0ul, ~0ul, ~0ul}; // each a score above its offset
        for (u64 offset = 0; offset < whole.length(); offset++) {
            u64 own = u64(order.score_at(whole.begin + offset)) << 32 | offset;
            JP_UNROLL_ALL
            for (unsigned slot = few - 1; slot > 0; slot--)
                best[slot] = least(best[slot], most(best[slot - 1], own));
            best[0] = least(best[0], own);
        }
        JP_UNROLL_ALL
        for (unsigned slot = 0; slot < few; slot++)
            if (slot < wanted)
                write_pair(call, whole.begin + u32(best[slot]), place + slot);
    }
    return true;
}

// A k that is too large for the list takes a read for each batch.
template <class Call>
JP_DEVICE void top_of_segment(shortlist<Call> &list, u64 batch, span whole, u64 k, u64 place)
{
    typename shortlist<Call>::entry low;
    for (u64 done = 0, end = least(k, whole.length()); done < end; done += batch) {
        u64 wanted = least(end - done, batch);
        list.gather(whole.begin, whole.end, wanted, done ? &low : nullptr);
        u64 last = write_top(list, wanted, place + done);
        if (done + batch < end)
            low = list.order.at(last);
    }
}

// Calls f(task, list) for each task. Lists for a large k may be fewer than the threads.
template <class Call, class F>
JP_DEVICE void each_with_list(const Call &call, jp_top_of_segments_args args, u64 tasks, F f)
{
    typename shortlist<Call>::entry *lists = args.lists;
    bool by_seat = args.list_count >= seats();
    u64 turns = by_seat ? tasks : least(tasks, args.list_count);
    parallel_for(
        turns,
        [=, &call](u64 turn) {
            shortlist<Call> list{{call}, lists + (by_seat ? seat() : turn) * args.list_room};
            for (u64 task = turn; task < tasks; task += turns)
                f(task, list);
        },
        args.n < surely_long_items);
}

JP_DEVICE u64 pieces_of(u64 length, u64 k)
{
    // Each piece finds k entries of its own, so they are no more than the threads need.
    return least(length / most(1 << 16, JP_PIECE_RATIO * k),
                 least(seats() > 1 ? 2 * seats() : 1, JP_MOST_PIECES));
}

template <class Call>
JP_DEVICE void top_of_long_segment(const Call &call, jp_top_of_segments_args args, u64 segment)
{
    span whole = segment_at(call, segment, args.n);
    u64 k = args.k, pieces = pieces_of(whole.length(), k), each = whole.length() / pieces;
    shortlist<Call> pool{{call}, args.pool, pieces * k};
    each_with_list(call, args, pieces, [=](u64 piece, shortlist<Call> &list) {
        u64 begin = whole.begin + piece * each;
        list.gather(begin, piece + 1 < pieces ? begin + each : whole.end, k);
        list.prune(k);
        __builtin_memcpy(pool.entries + piece * k, list.entries, k * sizeof *list.entries);
    });
    write_top(pool, k, segment * k);
}
}

namespace jp
{
template <class Call> JP_DEVICE void top_of_segments(const Call &call, grid, jp_top_of_segments_args args)
{
    constexpr u64 most_long = 64, task_items = 1 << 13, most_tasks = 1 << 12;
    u64 count = segments_left(call, args.n, args.segments);
    if (count == 0)
        return;
    if constexpr (present<decltype(call.segment_length)>)
        if (load(call.segment_length, 0) == 1 && args.k == 1)
            return cpu::each_range(count, sizeof(item_of<decltype(call.keys)>), [=](u64 begin, u64 end) {
                JP_INDEPENDENT
                for (u64 i = begin; i < end; i++)
                    cpu::write_pair(call, i, i);
            });
    u64 long_segments[most_long], long_count = 0, batch = cpu::list_batch(args.list_room);
    u64 each = cpu::divide_up(count, cpu::least((args.n + count) / task_items + 1, most_tasks));
    u64 longest_uncut = args.k <= batch ? args.n / most_long : args.n;
    auto take_segments = [=, &long_segments, &long_count](u64 task, cpu::shortlist<Call> &list) {
        for (u64 segment = task * each, end = cpu::least(segment + each, count); segment < end; segment++) {
            span whole = segment_at(call, segment, args.n);
            if (cpu::top_in_registers(call, whole, args.k, segment * args.k))
                continue;
            bool is_long = whole.length() > longest_uncut && cpu::pieces_of(whole.length(), args.k) > 1;
            // Only segments that overlap can fill the list of long ones.
            if (u64 slot = is_long ? device_add(&long_count, 1) : most_long; slot < most_long)
                long_segments[slot] = segment;
            else
                cpu::top_of_segment(list, batch, whole, args.k, segment * args.k);
        }
    };
    cpu::each_with_list(call, args, cpu::divide_up(count, each), take_segments);
    for (u64 slot = 0; slot < cpu::least(long_count, most_long); slot++)
        cpu::top_of_long_segment(call, args, long_segments[slot]);
}
}
