// Each wave reduces one stretch of the input and each block its waves' totals. One more block reduces the
// blocks' totals. Nothing depends on timing.
#pragma once

#include "../block/reduce.h"
#include "../thread/accumulation.h"
#include "../wave/reduce.h"
#include "kernel.h"

namespace jp
{
// Gives true in the one thread that holds the block's total. Wide loads need `per_wave` to be whole rows.
template <bool Wide, class Call, class View>
JP_DEVICE bool reduce_block(const Call &call, const View &view, u64 block, u64 n, u64 per_wave,
                            total_of<Call> &result)
{
    constexpr unsigned waves = Call::threads / wave_size;
    u64 first = (block * waves + wave_id()) * per_wave, end = first + per_wave < n ? first + per_wave : n;
    running_total<total_of<Call>> total;
    if constexpr (Wide)
        first = reduce_whole_rows<Call::rows, Call::run>(view, first, end, call.combine, total);
    reduce_guarded_rows<Call::guarded_rows>(view, first, end, call.combine, total);

    unsigned real_waves = 0;
    for (unsigned wave = 0; wave < waves; wave++)
        real_waves += (block * waves + wave) * per_wave < n;
    result = total.value;
    return shared<block_reduce<total_of<Call>, Call::threads>>().combine(result, real_waves, call.combine);
}

template <class Call> JP_DEVICE void write_reduction(const Call &call, const total_of<Call> &total)
{
    if constexpr (present<decltype(call.init)>)
        call.out.write(0, call.combine(load(call.init, 0), total));
    else
        call.out.write(0, total);
}

template <class Call>
JP_DEVICE void reduce_input(const Call &given, grid grid, u64 n, u64 per_wave,
                            total_of<accumulation<Call>> *totals)
{
    const accumulation<Call> &call = given;
    total_of<accumulation<Call>> total;
    if (!reduce_block<true>(call, call.in, grid.block, n, per_wave, total))
        return;
    if (grid.blocks > 1)
        totals[grid.block] = total;
    else
        write_reduction(call, total);
}

// With a count of 0, this reduces an empty input.
template <class Call>
JP_DEVICE void reduce_totals(const Call &given, grid, u64 count, u64 per_wave,
                             total_of<accumulation<Call>> *totals)
{
    const accumulation<Call> &call = given;
    total_of<accumulation<Call>> total;
    if (reduce_block<false>(call, buffer(totals), 0, count, per_wave, total))
        write_reduction(call, total);
    if (count == 0 && thread_in_block() == 0)
        write_empty_reduction(call, 0);
}
}
