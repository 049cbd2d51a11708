// Run lengths. The piece in which a run ends writes its length.
#pragma once

#include "heads.h"
#include "runs_interface.h"

namespace jp::cpu
{
struct lengths_so_far {
    u64 written = 0, open_length = 0;
};

template <class Call> constexpr u64 measured_items = piece_items_of(sizeof(item_of<decltype(Call::keys)>));

template <class Call>
JP_DEVICE void measure_piece(const Call &call, relay<lengths_so_far> &so_far, u64 piece, u64 begin, u64 end,
                             u64 n)
{
    piece_runs<measured_items<Call>> runs(call, none(nullptr), begin, end, n);
    u64 closed = runs.closed();
    packed_items<u16, Call::non_trivial ? measured_items<Call> : 1, lengths_so_far>
        long_ones; // but for the first stretch
    if (Call::non_trivial && !runs.are_single())
        for (u64 k = 1; k < closed; k++) {
            long_ones.items[long_ones.count] = k;
            long_ones.count += runs.length(k) > 1;
        }

    so_far.wait_for(piece);
    auto [place, open_length] = so_far.value;
    u64 first_length = open_length + runs.length(0);
    bool writes_first = closed > 0 && first_length > Call::non_trivial;
    so_far.value.written += Call::non_trivial ? writes_first + long_ones.count : closed;
    so_far.value.open_length = closed > 0 ? end - runs.start(closed) : first_length;
    so_far.pass_on(piece);

    if (writes_first)
        call.out_lengths.write(place, first_length);
    if constexpr (Call::non_trivial) {
        if (writes_first)
            call.out.write(place++, begin - open_length);
        for (u64 i = 0; i < long_ones.count; i++) {
            call.out.write(place + i, runs.start(long_ones.items[i]));
            call.out_lengths.write(place + i, runs.length(long_ones.items[i]));
        }
    } else {
        runs.copy_heads(call.keys, call.out, place, open_length > 0, runs.count);
        JP_INDEPENDENT
        for (u64 k = 1; k < closed; k++)
            call.out_lengths.write(place + k, runs.length(k));
    }
}
}

namespace jp
{
template <class Call> JP_DEVICE void measure_pieces(const Call &call, grid, jp_measure_pieces_args args)
{
    u64 n = counted(call.counts, args.n);
    cpu::relay<cpu::lengths_so_far> so_far;
    cpu::each_piece(n, cpu::measured_items<Call>, [=, &so_far](u64 piece, u64 begin, u64 end) {
        cpu::measure_piece(call, so_far, piece, begin, end, n);
    });
    call.out_count.write(0, so_far.value.written);
}
}
