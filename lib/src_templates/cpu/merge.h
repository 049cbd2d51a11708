// Each task finds its own piece of the merge path, and merges it.
#pragma once

#include "merge_interface.h"
#include "merging.h"

namespace jp
{
template <class Call> JP_DEVICE void merge_pieces(const Call &call, grid, jp_merge_pieces_args args)
{
    cpu::run_span all = {{0, 0}, {counted(call.counts, args.na), counted(call.other_counts, args.nb)}};
    u64 n = all.end.rank();
    u64 each = cpu::merged_piece(n, cpu::merged_bytes<Call>);
    cpu::each_piece(n, each, [=](u64 piece, u64, u64) {
        auto runs = cpu::runs_of(call, call.b);
        auto span =
            cpu::span_of_piece(runs, all, piece, cpu::divide_up(n, each), [=](u64 i) { return i * each; });
        cpu::merge_span(call, runs, span, call.out_keys, 0);
    });
}
}
