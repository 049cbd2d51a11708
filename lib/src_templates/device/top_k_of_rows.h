// Top-k of middling segments, for a small k. Without top_k.h's batches and merge sort, these kernels take
// half its registers.
#pragma once

#include "../block/top_k.h"
#include "../thread/segments.h"
#include "selection.h"

namespace jp
{
// Each group of threads takes `per_group` neighbouring segments, but for those over the `longest`. Its
// shortlist has twice k entries or more.
template <unsigned Threads, unsigned Slots, class Call>
JP_DEVICE void top_k_of_rows(const Call &call, grid grid, jp_rows_by_waves_args args, u64 per_group)
{
    constexpr unsigned groups = Call::threads / Threads, ahead = 8 * wave_size;
    struct storage {
        top_k<Call, Threads, Slots, Call::row_keys> of_group[groups];
    };
    if constexpr (has_counts<Call>)
        args.count = segments_left(call, args.n, args.count);
    unsigned group = groups > 1 ? whole_wave_id() : 0;
    u64 first = (grid.block * groups + group) * per_group;
    JP_ROLLED
    for (unsigned done = 0; done < items_in_span(args.count, first, per_group); done++) {
        span whole = segment_at(call, first + done, args.n);
        if (whole.length() == 0 || whole.length() > args.longest)
            continue;
        if (groups > 1 && whole.end + ahead <= args.n)
            prefetch<ahead>(call.keys, whole.end);
        unsigned length = whole.length(), wanted = u32(args.k) < length ? u32(args.k) : length;
        auto entry_at = shared<storage>().of_group[group].select({call, whole.begin, length}, wanted);
        write_entries<Threads>(call, whole.begin, entry_at, wanted, (first + done) * args.k);
    }
}

template <class Call> JP_DEVICE void rows_by_waves(const Call &call, grid grid, jp_rows_by_waves_args args)
{
    top_k_of_rows<wave_size, Call::wave_list / wave_size>(call, grid, args, args.per_wave);
}

template <class Call> JP_DEVICE void rows_by_blocks(const Call &call, grid grid, jp_rows_by_blocks_args args)
{
    top_k_of_rows<Call::threads, 2>(call, grid, args, 1);
}
}
