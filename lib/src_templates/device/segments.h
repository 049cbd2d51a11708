// Segmented reductions and scans, for segments of any lengths in any order, in one launch that reads each
// item once. A segment goes by its length to one wave, to one block or to many. No result depends on timing.
#pragma once

#include "long_segments.h"
#include "matrices.h"
#include "segments_interface.h"
#include "short_segments.h"

namespace jp
{
// Which segment this lane takes, after its wave has taken `done`. Long segments often lie together, so a
// wave's come in groups that lie far apart, and neighbouring groups go to different blocks.
JP_DEVICE u64 segment_number(grid grid, unsigned block_waves, unsigned group_bits, unsigned done)
{
    unsigned place = done + lane_id(), group = place >> group_bits;
    return (((group * block_waves + wave_id()) * grid.blocks + grid.block) << group_bits) + place -
           (group << group_bits);
}

// Cuts a launch that was planned for the capacities down to the counts. Gives false in the blocks that are
// then neither owners nor helpers.
template <class Call>
JP_DEVICE bool cut_to_counts(const Call &call, grid &grid, jp_combine_segments_args &args)
{
    constexpr u64 waves = Call::threads / wave_size, enough_owners = 2048;
    auto least = [](u64 a, u64 b) { return a < b ? a : b; };
    auto most = [](u64 a, u64 b) { return a < b ? b : a; };
    u64 n = counted(call.counts, args.n), count = counted(call.segment_counts, args.count);
    if (n == args.n && count == args.count)
        return true;

    // Fewer segments may be longer ones, so the items have a say too. Shifts round up, and spare divisions.
    auto blocks_for = [](u64 things, u64 each) { return (things >> (63 - leading_zeros(each))) + 1; };
    u64 for_items = least(least(blocks_for(n, args.longest_for_wave * waves), enough_owners), count);
    u64 owners = least(most(blocks_for(count, args.per_wave * waves), for_items), args.owners);
    grid.blocks = owners + least(grid.blocks - args.owners, n / block_spans<Call>::tile_items + 1);
    if (grid.block >= grid.blocks)
        return false;

    args.longest_for_block = most(n / JP_BUDGETS_IN_INPUT >> args.group_bits, args.never_listed);
    u64 per_wave = least(blocks_for(count, owners * waves), args.per_wave);
    args.group_bits = least(args.group_bits, 63 - leading_zeros(per_wave));
    args.per_wave = (((per_wave - 1) >> args.group_bits) + 1) << args.group_bits;
    args.n = n;
    args.count = count;
    args.owners = owners;
    return true;
}

template <class Given>
JP_DEVICE void combine_segments(const Given &given, grid grid, jp_combine_segments_args args)
{
    using Call = accumulation<Given>;
    const Call &call = given;
    if constexpr (is_counted<Call> || present<decltype(call.segment_counts)>)
        if (!cut_to_counts(call, grid, args))
            return;
    long_segments<Call> list(args.list, args.owners, args.capacity, args.most_further_chunks);
    unsigned share = grid.block < args.owners ? args.per_wave : 0;
    auto number_after = [&](unsigned done) {
        return segment_number({grid.block, args.owners}, Call::threads / wave_size, args.group_bits, done);
    };
    if (share)
        list.start();
    block_spans<Call> batch;

    // One loop for the block's own segments and then for chunks, so that `combine` is compiled once.
    JP_ROLLED
    for (unsigned done = 0, helps = false;; batch.combine(call)) {
        if (done >= share) {
            helps = helps || list.join(grid);
            if (helps && list.take_chunk(call, args.n, batch))
                continue;
            return;
        }
        numbered_span segment{{}, number_after(done)};
        bool real = done + lane_id() < share && segment.number < args.count;
        done += wave_size;
        if (done < share && number_after(done) < args.count)
            prefetch_segment(call, number_after(done));
        if (real) {
            segment = {segment_at(call, segment.number, args.n), segment.number};
            if (!Call::scans && !segment.length())
                write_empty_reduction(call, segment.number);
        }
        if (segment.length() > args.longest_for_wave) {
            if (segment.length() <= args.longest_for_block || !list.add(segment))
                batch.add(segment);
            segment.end = segment.begin;
        }
        block_barrier();
        if (done >= share)
            list.arrive();
        combine_in_wave(call, segment);
    }
}
}
