// Segments that one wave reduces or scans. They are cut into pieces of a few items, which are spread over its
// lanes, so that no mix of lengths leaves lanes idle.
#pragma once

#include "../thread/accumulation.h"
#include "../thread/piece.h"
#include "../wave/load_balance.h"

namespace jp
{
template <class Call> JP_DEVICE void combine_in_lane(const Call &call, numbered_span segment)
{
    if (!segment.length())
        return;
    auto start = segment_start(call);
    total_of<Call> before{};
    if constexpr (present<decltype(start)>)
        start.read(0, before);
    JP_ROLLED
    for (u64 i = segment.begin; i < segment.end; i++) {
        total_of<Call> through = load(call.in, i);
        if (present<decltype(start)> || i > segment.begin)
            through = call.combine(before, through);
        if constexpr (Call::scans)
            call.out.write(i, Call::exclusive ? before : through);
        before = through;
    }
    if constexpr (!Call::scans)
        call.out.write(segment.number, before);
}

template <class Call> JP_DEVICE void combine_in_pieces(const Call &call, numbered_span segment)
{
    using T = total_of<Call>;
    using piece_type = piece<T, Call::piece_rows, Call::piece_run>;
    auto start = segment_start(call);
    constexpr bool has_start = present<decltype(start)>;
    T carried{};
    // Later rounds then find their items near. For longer segments it costs more than it gains.
    if constexpr (line_bytes > 0 && is_array<decltype(call.in)>)
        if (segment.length() && segment.length() * sizeof(T) <= line_bytes)
            prefetch_line(call.in.address(segment.begin));
    u32 pieces = piece_type::count(segment);
    load_balance<Call::threads>(segment, pieces, [&](const work_item<numbered_span> &work) {
        piece_type piece(work.job, work.index);
        bool first = work.index == 0;
        T through{}, before = carried;
        if (work.real) {
            piece.load(call.in);
            piece.each([&](bool leads, const T &item) {
                if (leads)
                    through = item;
                else
                    through = call.combine(through, item);
            });
            if constexpr (has_start)
                if (first)
                    start.read(0, before);
            if (first ? has_start : lane_id() == 0)
                through = call.combine(before, through);
        }
        wave_inclusive_scan(through, call.combine, work.real, work.first_lane);
        carried = from_lane(through, wave_size - 1);
        if constexpr (Call::scans) {
            T previous = from_previous_lane(through);
            if (lane_id() != work.first_lane)
                before = previous;
            if (!work.real)
                return;
            piece.each([&](bool leads, T &item) {
                T through = item;
                if (!leads || !first || has_start)
                    through = call.combine(before, item);
                item = JP_ONE_OF(Call::exclusive, before, through);
                before = through;
            });
            piece.store(call.out);
        } else if (work.real && work.last) {
            call.out.write(work.job.number, through);
        }
    });
}

// All lanes call it, with a segment each. Empty ones are passed over.
template <class Call> JP_DEVICE void combine_in_wave(const Call &call, numbered_span segment)
{
    // Balancing costs more than the shortest segments do. They stay in their lanes, if they are many.
    bool alone = segment.length() <= (Call::piece_rows * Call::piece_run + 1) / 2;
    if (ballot(!alone)) {
        alone &= count_bits(ballot(alone && segment.length())) >= wave_size / 2;
        combine_in_pieces(call, {{segment.begin, alone ? segment.begin : segment.end}, segment.number});
    }
    if (alone)
        combine_in_lane(call, segment);
}
}
