// Segmented reductions and scans, for segments of any lengths in any order.
//
// A wave takes several segments, cuts them into pieces of a few items, and deals those to its lanes. So that
// no wave is left alone with a long segment, the input is also cut into chunks. A chunk that lies inside a
// segment is reduced beforehand by a wave of its own, and then counts as one item: its total. Nothing waits,
// and nothing depends on timing.
#pragma once

#include "../thread/accumulation.h"
#include "../thread/piece.h"
#include "../thread/segments.h"
#include "../wave/deal.h"
#include "../wave/reduce.h"
#include "ticket.h"

namespace jp
{
template <class Call> JP_DEVICE u64 wave_in_grid(grid grid)
{
    return grid.block * (Call::threads / wave_size) + whole_wave_id();
}

// A segment as the items before its chunks, those chunks' numbers, and the items after them. Its first item
// is never in a chunk, so a chunk always has a prefix.
template <class Call> struct route {
    span head, chunks, tail;

    JP_DEVICE route(span segment)
        : head(segment), chunks{segment.begin / Call::chunk + 1, segment.end / Call::chunk}, tail{}
    {
        if (chunks.begin < chunks.end) {
            head.end = chunks.begin * Call::chunk;
            tail = {chunks.end * Call::chunk, segment.end};
        } else {
            chunks = {};
        }
    }
};

// All lanes call it. Calls f(segment's number, its span, whether this lane has one) for the wave's segments.
template <class Call, class F>
JP_DEVICE void each_segment(const Call &call, grid grid, u64 n, u64 count, u64 per_wave, F f)
{
    // Long segments often lie together, so a wave's rounds lie far apart. The CPU's caches want them close.
    unsigned lanes = per_wave < wave_size ? per_wave : wave_size;
    u64 step = wave_size == 1 ? 1 : grid.blocks * Call::threads;
    u64 number = wave_in_grid<Call>(grid) * (wave_size == 1 ? per_wave : lanes) + lane_id();
    auto is_real = [&](unsigned done, u64 number) {
        return done < per_wave && lane_id() < lanes && number < count;
    };
    span next = is_real(0, number) ? segment_at(call, number, n) : span{};
    JP_ROLLED
    for (unsigned done = 0; done < per_wave; done += wave_size, number += step) {
        span segment = next;
        // In flight during the work.
        next = is_real(done + wave_size, number + step) ? segment_at(call, number + step, n) : span{};
        f(number, segment, is_real(done, number));
    }
}

template <class Call>
JP_DEVICE void mark_chunks(const Call &call, grid grid, u64 n, u64 count, u64 per_wave, u32 *inside)
{
    each_segment(call, grid, n, count, per_wave, [&](u64, span segment, bool) {
        if (!ballot(segment.length() > Call::chunk))
            return;
        span own = route<Call>(segment).chunks;
        for (lane_mask lanes = ballot(own.length()); lanes; lanes &= lanes - 1) {
            span chunks = from_lane(own, trailing_zeros(lanes));
            for (u64 chunk = chunks.begin + lane_id(); chunk < chunks.end; chunk += wave_size)
                device_store(inside + chunk, 1u);
        }
    });
}

template <class Given>
JP_DEVICE void reduce_chunks(const Given &given, grid grid, u64 chunks, const u32 *inside,
                             total_of<accumulation<Given>> *totals)
{
    using Call = accumulation<Given>;
    const Call &call = given;
    u64 chunk = wave_in_grid<Call>(grid);
    if (chunk >= chunks || !inside[chunk])
        return;
    running_total<total_of<Call>> total;
    reduce_whole_rows<Call::rows, Call::run>(call.in, chunk * Call::chunk, (chunk + 1) * Call::chunk,
                                             call.combine, total);
    if (lane_id() == wave_size - 1)
        totals[chunk] = total.value;
}

// What a lane holds in one round.
template <class Call> struct segment_piece : piece<total_of<Call>, Call::rows, Call::run> {
    u64 segment;
    bool of_totals, first, last;
};

// All lanes call it, with a segment each. For every piece, some lane calls f(piece, the total before it, the
// total through it). A first piece has `start` before it, or junk if that is none.
template <class Call, class Start, class F>
JP_DEVICE void scan_pieces(const Call &call, u64 number, span segment, total_of<Call> *totals,
                           const Start &start, F f)
{
    using T = total_of<Call>;
    using piece_type = segment_piece<Call>;
    struct job {
        span segment;
        u64 number;
    };
    route<Call> own(segment);
    u64 pieces = piece_type::count(own.head) + piece_type::count(own.chunks) + piece_type::count(own.tail);
    T carried{};
    deal<Call::threads>(job{segment, number}, pieces, [&](const dealt_piece<job> &dealt) {
        piece_type piece;
        piece.segment = dealt.job.number;
        piece.first = dealt.index == 0;
        piece.last = dealt.last;
        route<Call> way(dealt.job.segment);
        u64 head_pieces = piece_type::count(way.head), chunk_pieces = piece_type::count(way.chunks);
        piece.of_totals = dealt.index - head_pieces < chunk_pieces;
        if (dealt.index < head_pieces)
            piece.cut(way.head, dealt.index);
        else if (piece.of_totals)
            piece.cut(way.chunks, dealt.index - head_pieces);
        else
            piece.cut(way.tail, dealt.index - head_pieces - chunk_pieces);

        T through{}, before = carried;
        if (dealt.real) {
            if (piece.of_totals)
                piece.load(buffer(totals));
            else
                piece.load(call.in);
            piece.each([&](bool leads, const T &item) {
                if (leads)
                    through = item;
                else
                    through = call.combine(through, item);
            });
            if constexpr (present<Start>)
                if (piece.first)
                    start.read(0, before);
            if (piece.first ? present<Start> : lane_id() == 0)
                through = call.combine(before, through);
        }
        wave_inclusive_scan(through, call.combine, dealt.real, dealt.first_lane);
        carried = from_lane(through, wave_size - 1);
        T previous = from_previous_lane(through);
        if (lane_id() != dealt.first_lane)
            before = previous;
        if (dealt.real)
            f(piece, before, through);
    });
}

// All lanes call it. Where dealing would cost more than the work, each lane goes through its own segment.
template <class Call> JP_DEVICE bool all_are_short(span segment)
{
    return !ballot(segment.length() > (wave_size == 1 ? Call::chunk : (Call::rows * Call::run + 1) / 2));
}

// Calls f(i, the total before item i, the total through it), with `start` as scan_pieces has it. Gives the
// last.
template <class Call, class Start, class F>
JP_DEVICE total_of<Call> scan_alone(const Call &call, span segment, const Start &start, F f)
{
    total_of<Call> before{};
    if constexpr (present<Start>)
        if (segment.length())
            start.read(0, before);
    JP_ROLLED
    for (u64 i = segment.begin; i < segment.end; i++) {
        total_of<Call> through = load(call.in, i);
        if (present<Start> || i > segment.begin)
            through = call.combine(before, through);
        f(i, before, through);
        before = through;
    }
    return before;
}

template <class Given>
JP_DEVICE void reduce_segments(const Given &given, grid grid, u64 n, u64 count, u64 per_wave,
                               total_of<accumulation<Given>> *totals)
{
    using Call = accumulation<Given>;
    using T = total_of<Call>;
    const Call &call = given;
    each_segment(call, grid, n, count, per_wave, [&](u64 number, span segment, bool real) {
        if (real && !segment.length())
            write_empty_reduction(call, number);
        if (all_are_short<Call>(segment)) {
            if (segment.length())
                call.out.write(number,
                               scan_alone(call, segment, call.init, [](u64, const T &, const T &) {}));
            return;
        }
        scan_pieces(call, number, segment, totals, call.init,
                    [&](const segment_piece<Call> &piece, const T &, const T &through) {
                        if (piece.last)
                            call.out.write(piece.segment, through);
                    });
    });
}

// Also turns each chunk's total into its prefix.
template <class Given>
JP_DEVICE void scan_segments(const Given &given, grid grid, u64 n, u64 count, u64 per_wave,
                             total_of<accumulation<Given>> *totals)
{
    using Call = accumulation<Given>;
    using T = total_of<Call>;
    const Call &call = given;
    auto start = scan_start(call);
    each_segment(call, grid, n, count, per_wave, [&](u64 number, span segment, bool) {
        if (all_are_short<Call>(segment)) {
            scan_alone(call, segment, start, [&](u64 i, const T &before, const T &through) {
                call.out.write(i, Call::exclusive ? before : through);
            });
            return;
        }
        scan_pieces(call, number, segment, totals, start,
                    [&](segment_piece<Call> &piece, T before, const T &) {
                        piece.each([&](bool leads, T &item) {
                            T through = item;
                            if (!leads || !piece.first || present<decltype(start)>)
                                through = call.combine(before, item);
                            item = JP_ONE_OF(Call::exclusive || piece.of_totals, before, through);
                            before = through;
                        });
                        if (piece.of_totals)
                            piece.store(buffer(totals));
                        else
                            piece.store(call.out);
                    });
    });
}

template <class Given>
JP_DEVICE void scan_chunks(const Given &given, grid grid, u64 chunks, const u32 *inside,
                           total_of<accumulation<Given>> *prefixes)
{
    using Call = accumulation<Given>;
    using T = total_of<Call>;
    using rows_type = wave_rows<T, Call::rows, Call::run>;
    const Call &call = given;
    u64 chunk = wave_in_grid<Call>(grid);
    if (chunk >= chunks || !inside[chunk])
        return;
    T prefix = prefixes[chunk];
    JP_ROLLED
    for (u64 first = chunk * Call::chunk; first < (chunk + 1) * Call::chunk; first += rows_type::size) {
        rows_type rows;
        rows.load(call.in, first, rows_type::size);
        T total = scan_rows<Call::exclusive>(rows, rows_type::size, call.combine);
        prepend<Call::exclusive>(prefix, rows, rows_type::size, call.combine);
        rows.store(call.out, first, rows_type::size);
        prefix = call.combine(prefix, total);
    }
}
}
