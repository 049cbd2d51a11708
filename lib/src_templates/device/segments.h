// Segmented reductions and scans, for segments of any lengths in any order, in one launch that reads each
// item once. A segment goes by its length to one wave, to one block or to many. No result depends on timing.
#pragma once

#include "long_segments.h"
#include "short_segments.h"

namespace jp
{
// Which segment this lane takes, after its wave has taken `done`. Long segments often lie together, so a
// wave's come in groups that lie far apart, and neighbouring groups go to different blocks. The CPU's caches
// want them close.
JP_DEVICE u64 segment_number(grid grid, unsigned block_waves, unsigned per_wave, unsigned group_bits,
                             unsigned done)
{
    if constexpr (wave_size == 1)
        return grid.block * per_wave + done;
    unsigned place = done + lane_id(), group = place >> group_bits;
    return (((group * block_waves + wave_id()) * grid.blocks + grid.block) << group_bits) + place -
           (group << group_bits);
}

// The first `owners` blocks share out the segments. With `zeros`, any others are long_segments.h's helpers.
template <class Given>
JP_DEVICE void combine_segments(const Given &given, grid grid, u64 n, u64 count, u64 per_wave, u64 group_bits,
                                u64 owners, u64 longest_for_wave, u64 longest_for_block, u64 zeros,
                                u64 capacity, u64 most_further_chunks)
{
    using Call = accumulation<Given>;
    const Call &call = given;
    long_segments<Call> list(zeros, owners, capacity, most_further_chunks);
    unsigned share = grid.block < owners ? per_wave : 0;
    auto number_after = [&](unsigned done) {
        return segment_number({grid.block, owners}, Call::threads / wave_size, share, group_bits, done);
    };
    if (share)
        list.start();
    block_spans<Call> batch;

    // One loop for the block's own segments and then for chunks, so that `combine` is compiled once.
    JP_ROLLED
    for (unsigned done = 0, helps = false;; batch.combine(call)) {
        if (done >= share) {
            helps = helps || list.join(grid);
            if (helps && list.take_chunk(call, n, batch))
                continue;
            return;
        }
        numbered_span segment{{}, number_after(done)};
        bool real = done + lane_id() < share && segment.number < count;
        done += wave_size;
        if (done < share && number_after(done) < count)
            prefetch_segment(call, number_after(done));
        if (real) {
            segment = {segment_at(call, segment.number, n), segment.number};
            if (!Call::scans && !segment.length())
                write_empty_reduction(call, segment.number);
        }
        if (segment.length() > longest_for_wave) {
            if (segment.length() <= longest_for_block || !list.add(segment))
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
