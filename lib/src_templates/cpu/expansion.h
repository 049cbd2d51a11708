// Items that each make any number of outputs. A task sums the sizes in its piece, learns where its outputs
// start, and writes them. Pieces with very many are left to a second round, whose tasks divide the outputs.
#pragma once

#include "../thread/partition_point.h"
#include "expansion_interface.h"
#include "parallel.h"

namespace jp::cpu
{
JP_DEVICE u64 saturating_add(u64 a, u64 b)
{
    return a + b < a ? ~0ul : a + b;
}

// Of fewer than 2^32 sizes. Their halves are summed apart, so that the loop vectorizes.
template <class SizeAt> JP_DEVICE u64 total_size(u64 begin, u64 end, SizeAt size_at)
{
    u64 high = 0, low = 0;
    for (u64 item = begin; item < end; item++) {
        u64 size = size_at(item);
        high += size >> 32;
        low += u32(size);
    }
    return high >> 32 ? ~0ul : saturating_add(high << 32, low);
}

// Some of a piece's outputs, which are numbered from 0.
struct output_span {
    u64 from, to;
    u64 start; // the place of output 0
    bool is_whole;
};

// Calls f(item, place of its rank 0, first rank, end of ranks) for each item that has outputs in the span.
template <class SizeAt, class F>
JP_DEVICE void each_expanded(u64 begin, u64 end, output_span span, SizeAt size_at, F f)
{
    if (span.is_whole) {
        for (u64 item = begin, place = span.start; item < end; item++)
            if (u64 size = size_at(item); size == 1) { // which spares it a vector loop's tests
                f(item, place++, 0, 1);
            } else if (size > 0) {
                f(item, place, 0, size);
                place += size;
            }
        return;
    }
    for (u64 item = begin, at = 0, next; item < end && at < span.to; item++, at = next) {
        next = saturating_add(at, size_at(item));
        if (next > most(at, span.from))
            f(item, span.start + at, most(at, span.from) - at, least(next, span.to) - at);
    }
}

struct expansion_plan {
    u64 n, piece_items, room;
    u64 task_outputs; // the most that one task writes
    u64 *starts;
};

// Gives the number of all outputs. open(begin, end) gives a piece's, and the same task may then call
// write(begin, end, span).
template <class Open, class Write> JP_DEVICE u64 expand(expansion_plan plan, Open open, Write write)
{
    u64 pieces = divide_up(plan.n, plan.piece_items), lone[2], *starts = pieces > 1 ? plan.starts : lone;
    relay<u64> outputs, *before = &outputs;
    bool has_heavy_piece = false, *is_left = &has_heavy_piece;
    outputs.value = 0;
    each_piece(plan.n, plan.piece_items, [=](u64 piece, u64 begin, u64 end) {
        u64 total = open(begin, end);
        before->wait_for(piece);
        u64 start = before->value;
        before->value = saturating_add(start, total);
        before->pass_on(piece);
        starts[piece] = start;
        if (start < plan.room && (total > plan.task_outputs || total > plan.room - start))
            device_store(is_left, true);
        else if (start < plan.room && total > 0)
            write(begin, end, output_span{0, total, start, true});
    });
    starts[pieces] = outputs.value;
    if (!has_heavy_piece)
        return outputs.value;

    u64 written = least(outputs.value, plan.room);
    parallel_for(divide_up(written, plan.task_outputs), [=](u64 task) {
        u64 low = task * plan.task_outputs, high = least(low + plan.task_outputs, written);
        u64 piece = partition_point<u64>(0, pieces, [&](u64 other) { return starts[other + 1] <= low; });
        for (; starts[piece] < high; piece++) {
            u64 start = starts[piece], next = starts[piece + 1];
            if (next - start <= plan.task_outputs && next <= plan.room)
                continue;
            u64 begin = piece * plan.piece_items, end = least(begin + plan.piece_items, plan.n);
            open(begin, end);
            write(begin, end, output_span{most(low, start) - start, least(high, next) - start, start, false});
        }
    });
    return outputs.value;
}

// For a call with `counts` and `out_count`.
template <class Call, class Open, class Write>
JP_DEVICE void expand_and_count(const Call &call, jp_piece_expansion args, Open open, Write write)
{
    expansion_plan plan = {counted(call.counts, args.n), JP_EXPANDED_PIECE_ITEMS, args.room, 1 << 17,
                           args.starts};
    call.out_count.write(0, least(expand(plan, open, write), args.largest_count));
}
}
