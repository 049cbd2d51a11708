// What top-k and segmented top-k share.
#pragma once

#include "../block/move.h"
#include "../thread/ranking.h"
#include "../thread/segments.h"
#include "kernel.h"
#include "top_k_interface.h"

namespace jp
{
template <class Call> constexpr bool has_counts = is_counted<Call> || present<decltype(Call::segment_counts)>;

// Cuts `n` to its count, and gives how many of the segments are then left.
template <class Call> JP_DEVICE u64 segments_left(const Call &call, u64 &n, u64 segments)
{
    n = counted(call.counts, n);
    if constexpr (is_counted<Call> && present<decltype(call.segment_length)>)
        segments = clamped(n ? (n - 1) / load(call.segment_length, 0) + 1 : 0, segments);
    return counted(call.segment_counts, segments);
}

// All threads of a wave or of the block call it, to write the pairs that entry_at(0) and on stand for. Their
// indices count from `first`.
template <unsigned Threads, class Call, class EntryAt>
JP_DEVICE void write_entries(const Call &call, u64 first, EntryAt entry_at, unsigned count, u64 place)
{
    auto from = [=](unsigned k) { return first + entry_at(k).index(); };
    auto to = [=](unsigned k) { return place + k; };
    if constexpr (Call::holds_keys) {
        JP_ROLLED
        for (unsigned k = thread_in_block() % Threads; k < count; k += Threads)
            call.out_keys.write(place + k, JP_LOADED(entry_at(k).key));
    } else {
        move_items<Threads>(call.keys, call.out_keys, count, from, to);
    }
    if constexpr (present<decltype(call.values)>)
        move_items<Threads>(call.values, call.out_values, count, from, to);
}
}
