// The segments that the host passed with jpi_pass_segments.
#pragma once

#include "counts.h"

namespace jp
{
struct span {
    u64 begin, end;
    JP_DEVICE u64 length() const { return end - begin; }
};

struct numbered_span : span {
    u64 number;
};

// Cuts `n` to its count, and gives how many of the segments are then left. Fixed ones are not of length 0.
template <class Call> JP_DEVICE u64 segments_left(const Call &call, u64 &n, u64 segments)
{
    n = counted(call.counts, n);
    if constexpr (is_counted<Call> && present<decltype(call.segment_length)>)
        segments = clamped(n ? (n - 1) / load(call.segment_length, 0) + 1 : 0, segments);
    return counted(call.segment_counts, segments);
}

// For a thread that will soon call segment_at.
template <class Call> JP_DEVICE void prefetch_segment(const Call &call, u64 segment)
{
    if constexpr (line_bytes > 0 && is_array<decltype(call.segment_begins)>)
        prefetch_line(call.segment_begins.address(segment));
    if constexpr (line_bytes > 0 && is_array<decltype(call.segment_ends)>)
        prefetch_line(call.segment_ends.address(segment));
}

// Whatever the offsets hold, begin <= end <= n. Segments may still overlap, and come in any order.
template <class Call> JP_DEVICE span segment_at(const Call &call, u64 segment, u64 n)
{
    if constexpr (present<decltype(call.segment_length)>) {
        u64 length = load(call.segment_length, 0);
        if constexpr (is_counted<Call>)
            return {clamped(segment * length, n), clamped(segment * length + length, n)};
        return {segment * length, segment * length + length};
    } else {
        u64 begin = clamped(load(call.segment_begins, segment), n), end;
        if constexpr (present<decltype(call.segment_ends)>)
            end = clamped(load(call.segment_ends, segment), n);
        else
            end = clamped(load(call.segment_begins, segment + 1), n);
        return {begin, end < begin ? begin : end};
    }
}
}
