// Run lengths, as the distances between marks. To encode, every head is marked. For the runs of two items or
// more, the marks are where heads stop and where they resume: at such a run's second item, and past its last.
#pragma once

#include "heads.h"
#include "run_lengths_interface.h"
#include "tile_prefix.h"

namespace jp
{
struct marks_so_far {
    u64 count, latest;
};

template <class Call>
JP_DEVICE marks_of<Call> mark_non_trivial(const Call &call, const marks_of<Call> &heads, u64 first, u64 n)
{
    bool first_marked =
        lane_id() == 0 && first > 0 && first <= n && heads.has(0, 0) != begins_run(call, first - 1);
    return mark_changes<Call::rows, Call::run>(
        items_in_span(n + 1, first, share_items<Call>), first_marked,
        [&](unsigned row, unsigned i) { return u32(heads.has(row, i)); },
        [](u32 a, u32 b) { return a != b; });
}

template <class Call> JP_DEVICE void measure_runs(const Call &call, grid grid, jp_measure_runs_args args)
{
    for (jp::grid tile : tiles_through_end(call, args.n, grid)) {
        tile_prefix<marks_so_far, Call> pass(args.tile_states, tile.blocks);
        u64 first = pass.share() * share_items<Call>;
        unsigned valid = items_in_span(args.n, first, share_items<Call>);
        key_column<Call> keys(call.keys, first, valid);
        pass.template fetch_ahead<share_items<Call>>(args.n, call.keys);
        marks_of<Call> marks = mark_heads(call, keys, first, valid);
        bool holds_end = mark_end<Call>(marks, first, args.n);
        if constexpr (Call::non_trivial)
            marks = mark_non_trivial(call, marks, first, args.n);

        u16 *offsets = wave_slots<u16, Call, marks_so_far>();
        unsigned count = marks.pack(0, [&](unsigned row, unsigned i, unsigned slot) {
            offsets[slot] = marks.offset(row, i);
            if constexpr (!Call::non_trivial)
                keys.stage(row, i, slot);
        });
        wave_barrier();
        marks_so_far before = pass.before_wave(
            {count, count ? first + offsets[count - 1] : 0}, [](marks_so_far a, marks_so_far b) {
                return marks_so_far{a.count + b.count, b.count ? b.latest : a.latest};
            });

        if constexpr (!Call::non_trivial)
            keys.write(call.out, before.count, 0, count - holds_end);
        for (unsigned k = lane_id(); k < count; k += wave_size) {
            u64 mark = before.count + k, at = first + offsets[k];
            u64 distance = at - (k ? first + offsets[k - 1] : before.latest);
            if constexpr (Call::non_trivial) {
                if (mark % 2)
                    call.out_lengths.write(mark / 2, distance + 1);
                else
                    call.out.write(mark / 2, at - 1);
            } else if (mark > 0) {
                call.out_lengths.write(mark - 1, distance);
            }
        }
        if (holds_end && lane_id() == 0)
            call.out_count.write(0,
                                 Call::non_trivial ? (before.count + count) / 2 : before.count + count - 1);
    }
}
}
