// A wave takes a group of ranges, one for each lane, and cuts the whole of them into slices of one size. It
// fills the first slice at once. A group that has more goes on a list, whose slices a second kernel shares
// out.
#pragma once

#include "../thread/segments.h"
#include "../wave/load_balance.h"
#include "../wave/range_copiers.h"
#include "batch_copy_interface.h"
#include "ticket.h"

namespace jp
{
// All lanes call its functions.
template <class Call> class range_group
{
    using copier_type = either<present<decltype(Call::item)>, item_copier<Call>, byte_copier<Call>>;
    static constexpr unsigned run = copier_type::run, item_bytes = copier_type::item_bytes;
    static constexpr unsigned piece_bytes = run * item_bytes;
    static constexpr unsigned slice_pieces =
        (Call::slice_bytes / wave_size + piece_bytes - 1) / piece_bytes * wave_size;

    // A lane's part of a slice. `to` and `from` are those of its first piece, in which it may skip some
    // items.
    struct part {
        u64 to, from;
        u32 end;
        u8 skipped, lane;
        u8 before_bulk; // pieces
        u32 bulk;       // pieces that the wave has filled together
    };

    copier_type copier;
    u64 first_range, to = 0, from = 0, end = 0, first_piece, group_pieces;
    unsigned skipped = 0;

    JP_DEVICE part part_of(u64 slice) const
    {
        u64 start = slice * slice_pieces, done = start > first_piece ? start - first_piece : 0;
        unsigned room = items_in_span(start + slice_pieces, first_piece, slice_pieces);
        return {to + done * piece_bytes, from + done * run, items_in_span(end, done * run, room * run),
                u8(done ? 0 : skipped), u8(lane_id())};
    }

    // The wave takes long spans of whole pieces one after another, which needs no load balancing.
    JP_DEVICE void fill_in_bulk(part &own) const
    {
        unsigned margin = copier.margin(own.to, own.from), whole = own.end / run;
        own.before_bulk = (own.skipped > 0) + margin;
        own.bulk =
            whole >= own.before_bulk + margin + Call::least_bulk ? whole - own.before_bulk - margin : 0;
        JP_ROLLED
        for (lane_mask lanes = ballot(own.bulk > 0); lanes; lanes &= lanes - 1) {
            unsigned lane = trailing_zeros(lanes);
            copier.fill_pieces(first_range + lane, from_lane(own.to + own.before_bulk * piece_bytes, lane),
                               from_lane(own.from + own.before_bulk * run, lane), from_lane(own.bulk, lane));
        }
    }

public:
    JP_DEVICE range_group(const Call &call, u64 first_range, u64 count)
        : copier{call}, first_range(first_range)
    {
        if (u64 range = first_range + lane_id(); range < count) {
            u64 size = clamped(load(call.sizes, range), ~0ul) * copier_type::items_per_size;
            to = u64(load(call.destinations, range));
            skipped = size ? to / item_bytes % run : 0;
            to -= skipped * item_bytes;
            from = copier.origin(range) - skipped;
            end = size + skipped;
        }
        u64 pieces = (end + run - 1) / run, through = wave_inclusive_sum(pieces);
        first_piece = through - pieces;
        group_pieces = from_lane(through, wave_size - 1);
    }

    JP_DEVICE u64 slices() const { return (group_pieces + slice_pieces - 1) / slice_pieces; }

    JP_DEVICE void fill(u64 slice) const
    {
        part own = part_of(slice);
        fill_in_bulk(own);
        load_balance<Call::threads>(
            own, (own.end + run - 1) / run - own.bulk, [&](const work_item<part> &work) {
                const part &job = work.job;
                unsigned piece =
                    unsigned(work.index) + (unsigned(work.index) < job.before_bulk ? 0 : job.bulk);
                if (work.real)
                    copier.fill_piece(first_range + job.lane, job.to + piece * piece_bytes,
                                      job.from + piece * run, piece ? 0 : job.skipped,
                                      items_in_span(job.end, piece * run, run));
            });
    }
};

// The list's head counts its groups in the upper bits and their slices in the lower. So one addition gives a
// group both its place and the slices before it, and the entries, which have the same form, come out sorted.
constexpr unsigned slice_bits = 43;
constexpr u64 most_slices = 1ul << slice_bits;

template <class Call>
JP_DEVICE void fill_first_slices(const Call &call, grid grid, jp_fill_first_slices_args args)
{
    u64 *list = args.batch.list;
    if constexpr (is_counted<Call>) {
        args.batch.end = counted(call.counts, args.batch.end);
        u64 ranges = args.batch.end > args.batch.first ? args.batch.end - args.batch.first : 1;
        grid.blocks = (ranges - 1) / (Call::threads * args.groups_per_wave) + 1;
        if (grid.block >= grid.blocks)
            return;
    }
    zero_other_buffer<Call::threads>(args.batch.list_head, grid);
    u64 group = (grid.block * (Call::threads / wave_size) + whole_wave_id()) * args.groups_per_wave;
    JP_ROLLED
    for (u64 last = group + args.groups_per_wave;
         group < last && args.batch.first + group * wave_size < args.batch.end; group++) {
        range_group<Call> ranges(call, args.batch.first + group * wave_size, args.batch.end);
        if (ranges.slices() > 1 && lane_id() == 0) {
            u64 before = device_add(zeroed(args.batch.list_head), 1ul << slice_bits | (ranges.slices() - 1));
            list[before >> slice_bits] = group << slice_bits | before % most_slices;
        }
        ranges.fill(0);
    }
}

// A block's waves take its share of the slices in turns, which keeps their accesses near one another.
template <class Call>
JP_DEVICE void fill_listed_slices(const Call &call, grid grid, jp_fill_listed_slices_args args)
{
    constexpr unsigned waves = Call::threads / wave_size;
    const u64 *list = args.batch.list;
    u64 head = *zeroed(args.batch.list_head), slices = head % most_slices,
        share = (slices + grid.blocks * waves - 1) / (grid.blocks * waves);
    u64 slice = grid.block * share * waves + whole_wave_id(), last = slice + share * waves;
    last = last < slices ? last : slices;
    if (slice >= last)
        return;
    args.batch.end = counted(call.counts, args.batch.end);
    const u64 *entry = list, *last_entry = list + (head >> slice_bits) - 1;
    for (u32 count = head >> slice_bits; count > 1; count -= count / 2)
        entry += entry[count / 2] % most_slices <= slice ? count / 2 : 0;
    JP_ROLLED
    while (slice < last) {
        while (entry < last_entry && entry[1] % most_slices <= slice)
            entry++;
        range_group<Call> ranges(call, args.batch.first + (*entry >> slice_bits) * wave_size, args.batch.end);
        u64 own = slice - *entry % most_slices + 1;
        JP_ROLLED
        do {
            ranges.fill(own);
            own += waves;
            slice += waves;
        } while (own < ranges.slices() && slice < last);
    }
}
}
