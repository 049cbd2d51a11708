// Items that each make any number of outputs. One launch finds where each share of the items starts. The next
// splits the merge path of items and outputs evenly among its waves, whatever the sizes are.
#pragma once

#include "../thread/partition_point.h"
#include "expansion_interface.h"
#include "tile_prefix.h"

namespace jp
{
struct saturating_sum {
    JP_DEVICE u64 operator()(u64 a, u64 b) const { return a + b < a ? ~0ul : a + b; }
};

// The blocks also cover the share after the last. Writes `out_count`.
template <class Call, class SizeAt>
JP_DEVICE void find_share_starts(const Call &call, grid grid, jp_expansion args, SizeAt size_at)
{
    constexpr unsigned share_items = Call::lane_items * wave_size;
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

// All lanes call it. Leaves where each item of a share starts among the share's outputs.
template <unsigned LaneItems, class SizeAt>
JP_DEVICE void scan_share(u64 *starts, u64 first, unsigned valid, SizeAt size_at)
{
    saturating_sum add;
    unsigned own = lane_id() * LaneItems;
    u64 through = 0, before[wave_size > 1 ? LaneItems : 1];
    u64 *in_lane = wave_size > 1 ? before : starts;
    JP_UNROLL
    for (unsigned i = 0; i < LaneItems; i++) {
        in_lane[i] = through;
        through = add(through, own + i < valid ? size_at(first + own + i) : 0);
    }
    if constexpr (wave_size > 1) {
        wave_inclusive_scan(through, add);
        u64 earlier = from_previous_lane(through);
        wave_barrier();
        JP_UNROLL
        for (unsigned i = 0; i < LaneItems; i++)
            starts[own + i] = add(lane_id() ? earlier : 0, before[i]);
        wave_barrier();
    }
}

// Calls write(place, item, rank) for each output that has room. Any number of blocks will do.
template <class Call, class SizeAt, class Write>
JP_DEVICE void write_expansion(grid grid, jp_expansion args, SizeAt size_at, Write write)
{
    constexpr unsigned share_items = Call::lane_items * wave_size, waves = waves_in<Call::threads>;
    struct storage {
        u64 starts[waves][share_items];
    };
    u64 *item_starts = shared<storage>().starts[wave_id()];
    const u64 *starts = args.starts;
    auto path_before = [&](u64 share) { return starts[share] + share * share_items; };
    u64 length = path_before(args.shares) / (grid.blocks * waves) + 1;
    u64 low = (grid.block * waves + whole_wave_id()) * length, high = low + length;
    u64 share =
        wave_partition_point(1, args.shares, [&](u64 other) { return path_before(other) <= low; }) - 1;
    JP_ROLLED
    for (; share < args.shares && path_before(share) < high; share++) {
        u64 first = share * share_items, start = starts[share], next = starts[share + 1];
        u64 begin = low > start + first ? low - first : start,
            end = high - first < next ? high - first : next;
        if (begin >= end)
            continue;
        scan_share<Call::lane_items>(item_starts, first, items_in_span(args.n, first, share_items), size_at);
        unsigned item = 0;
        JP_ROLLED
        for (u64 place = begin - begin % wave_size + lane_id(); place < end; place += wave_size) {
            if (place < begin)
                continue;
            auto has_started = [&](unsigned other) { return item_starts[other] <= place - start; };
            if constexpr (wave_size > 1)
                item = last_passing<share_items>(has_started);
            else
                while (item + 1 < share_items && has_started(item + 1))
                    item++;
            write(place, first + item, place - start - item_starts[item]);
        }
    }
}
}
