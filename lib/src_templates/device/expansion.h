// Items that each make any number of outputs. One launch finds where each share of the items starts. The next
// splits the merge path of items and outputs evenly among its waves, whatever the sizes are.
#pragma once

#include "expansion_interface.h"
#include "tile_prefix.h"

namespace jp
{
struct saturating_sum {
    JP_DEVICE u64 operator()(u64 a, u64 b) const { return a + b < a ? ~0ul : a + b; }
};

template <class Call> JP_DEVICE void cut_shares(const Call &call, jp_expansion &args)
{
    constexpr unsigned share_items = Call::lane_items * wave_size;
    args.n = counted(call.counts, args.n);
    args.shares = (args.n + share_items - 1) / share_items;
}

// As cut_to_count, for the launch that sums.
template <class Call> JP_DEVICE bool cut_summing(const Call &call, jp_expansion &args, grid &grid)
{
    if constexpr (is_counted<Call>) {
        cut_shares(call, args);
        grid.blocks = args.shares / (waves_in<Call::threads> * Call::summed_shares) + 1;
        return grid.block < grid.blocks;
    }
    return true;
}

// The blocks also cover the share after the last. Writes `out_count`.
template <class Call, class SizeAt>
JP_DEVICE void find_share_starts(const Call &call, grid grid, jp_expansion args, SizeAt size_at)
{
    constexpr unsigned share_items = Call::lane_items * wave_size;
    if (!cut_summing(call, args, grid))
        return;
    saturating_sum add;
    tile_prefix<u64, Call> pass(args.tile_states, grid.blocks);
    u64 first_share = pass.share() * Call::summed_shares, first = first_share * share_items;
    unsigned valid = items_in_span(args.n, first, Call::summed_shares * share_items);
    u64 totals[Call::summed_shares] = {};
    JP_UNROLL
    for (unsigned i = 0; i < Call::summed_shares * Call::lane_items; i++)
        if (unsigned at = i * wave_size + lane_id(); at < valid)
            totals[i / Call::lane_items] = add(totals[i / Call::lane_items], size_at(first + at));
    u64 through = 0, before_own = 0;
    JP_UNROLL
    for (unsigned share = 0; share < Call::summed_shares; share++) {
        before_own = lane_id() == share ? through : before_own;
        wave_inclusive_scan(totals[share], add);
        through = add(through, from_lane(totals[share], wave_size - 1));
    }
    u64 start = add(pass.before_wave(through, add), before_own), share = first_share + lane_id();
    if (lane_id() >= Call::summed_shares || share > args.shares)
        return;
    ((u64 *)args.starts)[share] = start < args.room ? start : args.room;
    if (share == args.shares)
        call.out_count.write(0, start < args.largest_count ? start : args.largest_count);
}

// partition_point by all the lanes of a wave, which wait for memory far less often than one.
template <class Passes> JP_DEVICE u64 wave_partition_point(u64 low, u64 high, Passes passes)
{
    JP_ROLLED
    while (low < high) {
        u64 step = (high - low) / (wave_size + 1) + 1, probe = low + (lane_id() + 1) * step - 1;
        unsigned passed = count_bits(ballot(probe < high && passes(probe)));
        low += passed * step;
        if (passed < wave_size && low + step - 1 < high)
            high = low + step - 1;
    }
    return low;
}

// Where the items of a share start, in a window of fewer than 2^32 of its outputs. It lives in shared memory.
template <unsigned LaneItems> struct share_window {
    static constexpr unsigned items = LaneItems * wave_size;
    u32 starts[items]; // 0 for those that start before it
    u64 skipped;       // the outputs that the item at its start has before it

    // All lanes call it. The window starts at the share's output `from`.
    template <class SizeAt> JP_DEVICE void open(u64 from, u64 first, unsigned valid, SizeAt size_at)
    {
        saturating_sum add;
        unsigned own = lane_id() * LaneItems;
        auto own_size = [&](unsigned i) { return own + i < valid ? size_at(first + own + i) : 0; };
        u64 start = 0, sizes[LaneItems];
        JP_UNROLL
        for (unsigned i = 0; i < LaneItems; i++)
            start = add(start, sizes[i] = own_size(i));
        wave_inclusive_scan(start, add);
        start = from_previous_lane(start);
        start = lane_id() ? start : 0;
        wave_barrier();
        JP_UNROLL
        for (unsigned i = 0; i < LaneItems; i++) {
            u64 end = add(start, sizes[i]);
            starts[own + i] = items_in_span(start, from, ~0u);
            if (start <= from && from < end)
                skipped = from - start;
            start = end;
        }
        wave_barrier();
    }

    JP_DEVICE unsigned item_of(u32 output) const
    {
        const u32 *found = starts;
        JP_UNROLL
        for (unsigned step = items / 2; step; step /= 2)
            found = pinned(found[step] <= output ? found + step : found);
        return (u32(u64(found)) - u32(u64(starts))) / sizeof(u32);
    }

    // Calls f(output, its item, where that starts) for this lane's outputs in the rows from `first`.
    template <unsigned Rows, class F> JP_DEVICE void each_output(u32 first, F f) const
    {
        u32 owners[Rows], owner_starts[Rows];
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++) {
            owners[row] = item_of(first + row * wave_size + lane_id());
            owner_starts[row] = starts[owners[row]];
        }
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++)
            f(first + row * wave_size + lane_id(), owners[row], owner_starts[row]);
    }
};

// Calls write(place, item, rank) for each output that has room. Any number of blocks will do.
template <class Call, class SizeAt, class Write>
JP_DEVICE void write_expansion(const Call &call, grid grid, jp_expansion args, SizeAt size_at, Write write)
{
    constexpr unsigned share_items = Call::lane_items * wave_size, waves = waves_in<Call::threads>;
    constexpr unsigned widest_window = 1 << 30, burst_rows = 4;
    struct storage {
        share_window<Call::lane_items> windows[waves];
    };
    auto &window = *pinned(&shared<storage>().windows[wave_id()]);
    const u64 *starts = args.starts;
    auto path_before = [&](u64 share) { return starts[share] + share * share_items; };
    if constexpr (is_counted<Call>) {
        cut_shares(call, args);
        grid.blocks = clamped(path_before(args.shares) / Call::least_path + 1, grid.blocks);
        if (grid.block >= grid.blocks)
            return;
    }
    u64 length = path_before(args.shares) / (grid.blocks * waves) + 1;
    u64 low = (grid.block * waves + whole_wave_id()) * length, high = low + length;
    u64 share =
        wave_partition_point(1, args.shares, [&](u64 other) { return path_before(other) <= low; }) - 1;
    JP_ROLLED
    for (; share < args.shares && path_before(share) < high; share++) {
        u64 first = share * share_items, start = starts[share], next = starts[share + 1];
        u64 begin = low > start + first ? low - first : start,
            end = high - first < next ? high - first : next;
        JP_ROLLED
        for (; begin < end; begin += widest_window) {
            window.open(begin - start, first, items_in_span(args.n, first, share_items), size_at);
            int width = items_in_span(end, begin, widest_window);
            u64 skipped = window.skipped;
            // Rows start where the outputs are aligned.
            JP_ROLLED
            for (int row = -int(begin % wave_size); row < width;) {
                auto write_own = [&](u32 output, unsigned item, u32 item_start) {
                    write(begin + output, first + item, (item_start ? 0 : skipped) + (output - item_start));
                };
                // The memory takes longer bursts more quickly.
                if (row >= 0 && row + int(burst_rows * wave_size) <= width) {
                    window.template each_output<burst_rows>(row, write_own);
                    row += burst_rows * wave_size;
                } else {
                    if (u32(row + lane_id()) < u32(width))
                        window.template each_output<1>(row, write_own);
                    row += wave_size;
                }
            }
        }
    }
}
}
