// Each wave reduces one stretch of the input and each block its waves' totals. One block then reduces the
// blocks' totals, in their order, so the result never depends on timing.
#pragma once

#include "../block/reduce.h"
#include "../thread/accumulation.h"
#include "../wave/reduce.h"
#include "published.h"
#include "ticket.h"

namespace jp
{
// Gives true in the one thread that holds the block's total. For the input, `per_wave` is whole rows.
template <bool OfInput, class Call, class View>
JP_DEVICE bool reduce_block(const Call &call, const View &view, u64 block, u64 n, u64 per_wave,
                            total_of<Call> &result)
{
    constexpr unsigned waves = Call::threads / wave_size;
    u64 first = (block * waves + wave_id()) * per_wave, end = first + per_wave < n ? first + per_wave : n;
    running_total<total_of<Call>> total;
    if constexpr (OfInput)
        first = reduce_whole_rows<Call::rows, Call::run>(view, first, end, call.combine, total);
    reduce_guarded_runs<(OfInput || Call::guarded_run < 8 ? Call::guarded_run : 8)>(view, first, end,
                                                                                    call.combine, total);

    unsigned real_waves = 0;
    for (unsigned wave = 0; wave < waves; wave++)
        real_waves += (block * waves + wave) * per_wave < n;
    result = total.value;
    return shared<block_reduce<total_of<Call>, Call::threads>>().combine(result, real_waves, call.combine);
}

// All threads call it. Gives true in the block that ends last, which then has all `totals`. `zeros` has slots
// for a counter and for each block.
template <class Call, class T>
JP_DEVICE bool hand_in(grid grid, bool holds_total, const T &total, u64 zeros, T *totals)
{
    struct storage {
        u64 ticket;
    };
    u64 *slots = zeroed(zeros) + Call::slot_words;
    if (holds_total)
        publish(slots + grid.block * Call::slot_words, 1, total);
    renew_zeros<Call::threads>(zeros, grid);
    if (take_ticket(zeroed(zeros), shared<storage>().ticket) + 1 < grid.blocks)
        return false;
    JP_ROLLED
    for (unsigned block = thread_in_block(); block < grid.blocks; block += Call::threads)
        while (!peek(slots + block * Call::slot_words, totals[block]))
            pause();
    block_barrier();
    return true;
}

// Without `zeros`, the totals of several `blocks` are left to a further launch, of one block.
template <class Given>
JP_DEVICE void reduce_input(const Given &given, grid grid, u64 n, u64 per_wave, u64 blocks, u64 zeros,
                            total_of<accumulation<Given>> *totals)
{
    using Call = accumulation<Given>;
    constexpr unsigned waves = Call::threads / wave_size;
    const Call &call = given;
    total_of<Call> total;
    bool holds_total =
        grid.blocks == blocks && reduce_block<true>(call, call.in, grid.block, n, per_wave, total);
    if constexpr (Call::slot_words > 0)
        if (zeros && !hand_in<Call>(grid, holds_total, total, zeros, totals))
            return;
    if (!zeros && grid.blocks > 1) {
        if (holds_total)
            totals[grid.block] = total;
        return;
    }
    if (blocks > 1)
        holds_total = reduce_block<false>(call, buffer(totals), 0, blocks, (blocks - 1) / waves + 1, total);
    if (holds_total) {
        if constexpr (present<decltype(call.init)>)
            total = call.combine(load(call.init, 0), total);
        call.out.write(0, total);
    }
    if (n == 0 && thread_in_block() == 0)
        write_empty_reduction(call, 0);
}
}
