// Each wave reduces one range of the input, and each block its waves' totals. One block then reduces the
// blocks' totals, in their order, so the result never depends on timing.
#pragma once

#include "../block/reduce.h"
#include "../thread/accumulation.h"
#include "../wave/reduce.h"
#include "published.h"
#include "reduce_interface.h"
#include "ticket.h"

namespace jp
{
// All threads call it. Gives true in the one with the block's total. The input's `per_wave` is whole rows.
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

// The same for the totals that `count` blocks have left.
template <class Call>
JP_DEVICE bool reduce_block_totals(const Call &call, total_of<Call> *totals, u64 count,
                                   total_of<Call> &result)
{
    constexpr unsigned waves = Call::threads / wave_size;
    return reduce_block<false>(call, buffer(totals), 0, count, (count - 1) / waves + 1, result);
}

// All threads call it, to publish the block's total. Gives true in the block that ends last, which then has
// all `totals`. This is CUDA's last-block reduction, with tagged words in place of its fence.
template <class Call, class T>
JP_DEVICE bool gather_in_last_block(grid grid, bool holds_total, const T &total, jp_zeroed_scratch given,
                                    T *totals)
{
    struct storage {
        u64 ticket;
    };
    u64 *counter = zeroed(given), *slots = counter + Call::slot_words;
    if (holds_total)
        publish(slots + grid.block * Call::slot_words, 1, total);
    zero_other_buffer<Call::threads>(given, grid);
    if (take_ticket(counter, shared<storage>().ticket) + 1 < grid.blocks)
        return false;
    JP_ROLLED
    for (unsigned block = thread_in_block(); block < grid.blocks; block += Call::threads)
        while (!peek(slots + block * Call::slot_words, totals[block]))
            pause();
    block_barrier();
    return true;
}

template <class Call> JP_DEVICE void write_reduction(const Call &call, total_of<Call> &total)
{
    if constexpr (present<decltype(call.init)>)
        total = call.combine(load(call.init, 0), total);
    call.out.write(0, total);
}

// As cut_to_count, but with thinner shares, which keep as many blocks busy.
template <class Call>
JP_DEVICE bool share_out_count(const Call &call, u64 &n, u64 &items_per_wave, grid &grid)
{
    constexpr unsigned waves = Call::threads / wave_size, step = wave_size * Call::rows * Call::run;
    items_per_wave = (counted(call.counts, n) / (grid.blocks * waves * step) + 1) * step;
    return cut_to_count(call.counts, n, grid, items_per_wave * waves);
}

template <class Given> JP_DEVICE void reduce_tiles(const Given &given, grid grid, jp_reduce_tiles_args args)
{
    using Call = accumulation<Given>;
    const Call &call = given;
    total_of<Call> total, *totals = args.block_totals;
    if constexpr (is_counted<Call>) {
        if (!share_out_count(call, args.n, args.items_per_wave, grid))
            return;
        if (grid.blocks == 1) {
            zero_other_buffer<Call::threads>(args.slots, grid);
            args.slots = {};
        }
    }
    bool holds_total = reduce_block<true>(call, call.in, grid.block, args.n, args.items_per_wave, total);

    if (grid.blocks > 1 && !args.slots) {
        if (holds_total)
            totals[grid.block] = total;
        return;
    }
    if constexpr (Call::slot_words > 0) {
        if (args.slots) {
            if (!gather_in_last_block<Call>(grid, holds_total, total, args.slots, totals))
                return;
            holds_total = reduce_block_totals(call, totals, grid.blocks, total);
        }
    }

    if (holds_total)
        write_reduction(call, total);
    if (args.n == 0 && thread_in_block() == 0)
        write_empty_reduction(call, 0);
}

// One block.
template <class Given> JP_DEVICE void reduce_totals(const Given &given, grid, jp_reduce_totals_args args)
{
    using Call = accumulation<Given>;
    const Call &call = given;
    if constexpr (is_counted<Call>) {
        grid first = {0, args.count};
        u64 items_per_wave;
        share_out_count(call, args.n, items_per_wave, first);
        if (first.blocks == 1) // which has written the result
            return;
        args.count = first.blocks;
    }
    total_of<Call> total;
    if (reduce_block_totals<Call>(call, args.block_totals, args.count, total))
        write_reduction(call, total);
}
}
