// So that no wave is left alone with a long segment, the input is cut into chunks. A chunk that lies inside a
// segment is reduced beforehand by another wave, and then counts as one item: its total.
#pragma once

#include "../thread/accumulation.h"
#include "../thread/segments.h"
#include "../wave/reduce.h"
#include "ticket.h"

namespace jp
{
// A segment as the items before its chunks, those chunks' numbers, and the items after them. Its first item
// is never in a chunk, so a chunk always has a prefix.
struct route {
    span head, chunks, tail;
};

// Larger inputs have longer chunks.
template <class Call> struct chunking {
    using T = total_of<Call>;
    unsigned doublings;
    T *totals;

    JP_DEVICE u64 start(u64 chunk) const { return chunk * Call::least_chunk << doublings; }
    JP_DEVICE u64 holding(u64 item) const { return (item >> doublings) / Call::least_chunk; }

    JP_DEVICE route route_of(span segment) const
    {
        span chunks{holding(segment.begin) + 1, holding(segment.end)};
        if (chunks.begin >= chunks.end)
            return {segment, {}, {}};
        return {{segment.begin, start(chunks.begin)}, chunks, {start(chunks.end), segment.end}};
    }

    // All lanes call these two.
    JP_DEVICE void reduce(const Call &call, u64 chunk) const
    {
        running_total<T> total;
        reduce_whole_rows<Call::rows, Call::run>(call.in, start(chunk), start(chunk + 1), call.combine,
                                                 total);
        if (lane_id() == wave_size - 1)
            totals[chunk] = total.value;
    }

    // Once its total has been turned into its prefix.
    JP_DEVICE void scan(const Call &call, u64 chunk) const
    {
        using rows_type = wave_rows<T, Call::rows, Call::run>;
        T prefix = totals[chunk];
        JP_ROLLED
        for (u64 first = start(chunk); first < start(chunk + 1); first += rows_type::size) {
            rows_type rows;
            rows.load(call.in, first, rows_type::size);
            T total = scan_rows<Call::exclusive>(rows, rows_type::size, call.combine);
            prepend<Call::exclusive>(prefix, rows, rows_type::size, call.combine);
            rows.store(call.out, first, rows_type::size);
            prefix = call.combine(prefix, total);
        }
    }
};

// Where the chunks are too few to be worth launches of their own, a block's waves share those of its
// segments.
template <unsigned Threads> struct block_chunks {
    u32 begins[Threads], ends[Threads]; // this struct lives in shared memory
    lane_mask offering[waves_in<Threads>];

    // All threads call offer, and then each.
    JP_DEVICE void offer(span chunks)
    {
        begins[thread_in_block()] = chunks.begin;
        ends[thread_in_block()] = chunks.end;
        lane_mask lanes = ballot(chunks.length());
        if (lane_id() == 0)
            offering[wave_id()] = lanes;
    }

    // All lanes of some wave call f(chunk). Two barriers, at the start and at the end.
    template <class F> JP_DEVICE void each(F f) const
    {
        constexpr unsigned waves = waves_in<Threads>;
        block_barrier();
        JP_ROLLED
        for (lane_mask busy = ballot(lane_id() < waves && offering[lane_id()]); busy; busy &= busy - 1) {
            unsigned wave = trailing_zeros(busy);
            JP_ROLLED
            for (lane_mask lanes = from_lane(offering[wave], 0); lanes; lanes &= lanes - 1) {
                unsigned thread = wave * wave_size + trailing_zeros(lanes), begin = begins[thread];
                unsigned own = begin + (wave_id() + waves - begin % waves) % waves,
                         end = from_lane(ends[thread], 0);
                JP_ROLLED
                for (unsigned chunk = from_lane(own, 0); chunk < end; chunk += waves)
                    f(chunk);
            }
        }
        block_barrier();
    }
};

// These kernels give a wave to each chunk. `inside` has a word for each, set if it lies inside a segment.
template <class Call> JP_DEVICE u64 wave_in_grid(grid grid)
{
    return grid.block * (Call::threads / wave_size) + whole_wave_id();
}

template <class Given>
JP_DEVICE void reduce_chunks(const Given &given, grid grid, u64 chunks, u64 inside, u64 doublings,
                             total_of<accumulation<Given>> *totals)
{
    if (u64 chunk = wave_in_grid<Given>(grid); chunk < chunks && ((u32 *)zeroed(inside))[chunk])
        chunking<accumulation<Given>>{unsigned(doublings), totals}.reduce(given, chunk);
}

template <class Given>
JP_DEVICE void scan_chunks(const Given &given, grid grid, u64 chunks, u64 inside, u64 doublings,
                           total_of<accumulation<Given>> *prefixes)
{
    if (u64 chunk = wave_in_grid<Given>(grid); chunk < chunks && ((u32 *)zeroed(inside))[chunk])
        chunking<accumulation<Given>>{unsigned(doublings), prefixes}.scan(given, chunk);
}
}
