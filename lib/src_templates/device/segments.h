// Segmented reductions and scans, for segments of any lengths in any order.
//
// A wave takes several segments, cuts them into pieces of a few items, and deals those to its lanes. Nothing
// waits for another block, and nothing depends on timing.
#pragma once

#include "../thread/piece.h"
#include "../wave/deal.h"
#include "segment_chunks.h"

namespace jp
{
// Long segments often lie together, so a wave's come in groups that lie far apart.
struct segment_shares {
    u64 n, count;
    unsigned per_wave, group_bits;
    bool by_blocks; // each block sees to its own segments' chunks, so neighbours go to different blocks

    JP_DEVICE segment_shares(u64 n, u64 count, u64 per_wave, u64 group_bits, u64 by_blocks = false)
        : n(n), count(count), per_wave(per_wave), group_bits(group_bits),
          by_blocks(wave_size > 1 && by_blocks)
    {
    }

    // All threads call it, and then f(segment's number, its span, whether this lane has one) equally often.
    template <class Call, class F> JP_DEVICE void each(const Call &call, grid grid, F f) const
    {
        u64 waves = grid.blocks * (Call::threads / wave_size);
        u64 wave = by_blocks ? whole_wave_id() * grid.blocks + grid.block : wave_in_grid<Call>(grid);
        unsigned group = lane_id() >> group_bits;
        // The CPU's caches want them close.
        u64 number =
            wave_size == 1 ? wave * per_wave : ((group * (waves - 1) + wave) << group_bits) + lane_id();
        u64 step = wave_size == 1 ? 1 : waves * wave_size;
        auto is_real = [&](unsigned done, u64 number) {
            return done + lane_id() < per_wave && number < count;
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
};

template <class Call>
JP_DEVICE void mark_chunks(const Call &call, grid grid, u64 n, u64 count, u64 per_wave, u64 group_bits,
                           u64 doublings, u64 inside)
{
    renew_zeros<Call::threads>(inside, grid);
    chunking<Call> cuts{unsigned(doublings), nullptr};
    segment_shares(n, count, per_wave, group_bits).each(call, grid, [&](u64, span segment, bool) {
        if (!ballot(segment.length() > cuts.start(1)))
            return;
        span own = cuts.route_of(segment).chunks;
        for (lane_mask lanes = ballot(own.length()); lanes; lanes &= lanes - 1) {
            span chunks = from_lane(own, trailing_zeros(lanes));
            for (u64 chunk = chunks.begin + lane_id(); chunk < chunks.end; chunk += wave_size)
                device_store((u32 *)zeroed(inside) + chunk, 1u);
        }
    });
}

// All threads call it, with a segment each.
template <class Call>
JP_DEVICE void reduce_own_chunks(const Call &call, const chunking<Call> &cuts, span segment)
{
    auto &chunks = shared<block_chunks<Call::threads>>();
    chunks.offer(cuts.route_of(segment).chunks);
    chunks.each([&](u64 chunk) { cuts.reduce(call, chunk); });
}

// What a lane holds in one round.
template <class Call> struct segment_piece : piece<total_of<Call>, Call::rows, Call::run> {
    u64 segment;
    bool of_totals, first, last;
};

// All lanes call it, with a segment each. For every piece, some lane calls f(piece, the total before it, the
// total through it). A first piece has `start` before it, or junk if that is none.
template <class Call, class Start, class F>
JP_DEVICE void scan_pieces(const Call &call, u64 number, span segment, const chunking<Call> &cuts,
                           const Start &start, F f)
{
    using T = total_of<Call>;
    using piece_type = segment_piece<Call>;
    struct job {
        span segment;
        u64 number;
    };
    route own = cuts.route_of(segment);
    u64 pieces = piece_type::count(own.head) + piece_type::count(own.chunks) + piece_type::count(own.tail);
    T carried{};
    deal<Call::threads>(job{segment, number}, pieces, [&](const dealt_piece<job> &dealt) {
        piece_type piece;
        piece.segment = dealt.job.number;
        piece.first = dealt.index == 0;
        piece.last = dealt.last;
        route way = cuts.route_of(dealt.job.segment);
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
                piece.load(buffer(cuts.totals));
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
    return !ballot(segment.length() >
                   (wave_size == 1 ? Call::least_chunk : (Call::rows * Call::run + 1) / 2));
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
JP_DEVICE void reduce_segments(const Given &given, grid grid, u64 n, u64 count, u64 per_wave, u64 group_bits,
                               u64 by_blocks, u64 doublings, total_of<accumulation<Given>> *totals)
{
    using Call = accumulation<Given>;
    using T = total_of<Call>;
    const Call &call = given;
    segment_shares shares(n, count, per_wave, group_bits, by_blocks);
    chunking<Call> cuts{unsigned(doublings), totals};
    shares.each(call, grid, [&](u64 number, span segment, bool real) {
        if (shares.by_blocks)
            reduce_own_chunks(call, cuts, segment);
        if (real && !segment.length())
            write_empty_reduction(call, number);
        if (all_are_short<Call>(segment)) {
            if (segment.length())
                call.out.write(number,
                               scan_alone(call, segment, call.init, [](u64, const T &, const T &) {}));
            return;
        }
        scan_pieces(call, number, segment, cuts, call.init,
                    [&](const segment_piece<Call> &piece, const T &, const T &through) {
                        if (piece.last)
                            call.out.write(piece.segment, through);
                    });
    });
}

// All lanes call it, with a segment each. Leaves out the chunks, but turns each one's total into its prefix.
template <class Call>
JP_DEVICE void scan_around_chunks(const Call &call, const chunking<Call> &cuts, u64 number, span segment)
{
    using T = total_of<Call>;
    auto start = scan_start(call);
    if (all_are_short<Call>(segment)) {
        scan_alone(call, segment, start, [&](u64 i, const T &before, const T &through) {
            call.out.write(i, Call::exclusive ? before : through);
        });
        return;
    }
    scan_pieces(call, number, segment, cuts, start, [&](segment_piece<Call> &piece, T before, const T &) {
        piece.each([&](bool leads, T &item) {
            T through = item;
            if (!leads || !piece.first || present<decltype(start)>)
                through = call.combine(before, item);
            item = JP_ONE_OF(Call::exclusive || piece.of_totals, before, through);
            before = through;
        });
        if (piece.of_totals)
            piece.store(buffer(cuts.totals));
        else
            piece.store(call.out);
    });
}

template <class Given>
JP_DEVICE void scan_segments(const Given &given, grid grid, u64 n, u64 count, u64 per_wave, u64 group_bits,
                             u64 by_blocks, u64 doublings, total_of<accumulation<Given>> *totals)
{
    using Call = accumulation<Given>;
    const Call &call = given;
    segment_shares shares(n, count, per_wave, group_bits, by_blocks);
    chunking<Call> cuts{unsigned(doublings), totals};
    shares.each(call, grid, [&](u64 number, span segment, bool) {
        if (shares.by_blocks)
            reduce_own_chunks(call, cuts, segment);
        scan_around_chunks(call, cuts, number, segment);
        if (shares.by_blocks)
            shared<block_chunks<Call::threads>>().each([&](u64 chunk) { cuts.scan(call, chunk); });
    });
}
}
