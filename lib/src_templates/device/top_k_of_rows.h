// Top-k of middling segments, for a small k. Without top_k.h's batches and merge sort, these kernels take
// half its registers.
#pragma once

#include "../block/top_k.h"
#include "../thread/segments.h"
#include "best.h"

namespace jp
{
// Each group of threads takes `per_group` neighbouring segments, but for those over the `longest`. Its
// shortlist has twice k entries or more.
template <unsigned Threads, unsigned Slots, class Call>
JP_DEVICE void top_k_of_rows(const Call &call, grid grid, u64 n, u64 k, u64 count, u64 longest, u64 per_group)
{
    constexpr unsigned groups = Call::threads / Threads, ahead = 8 * wave_size;
    struct storage {
        top_k<Call, Threads, Slots, Call::row_keys> of_group[groups];
    };
    unsigned group = groups > 1 ? whole_wave_id() : 0;
    u64 first = (grid.block * groups + group) * per_group;
    JP_ROLLED
    for (unsigned done = 0; done < items_in_span(count, first, per_group); done++) {
        span whole = segment_at(call, first + done, n);
        if (whole.length() == 0 || whole.length() > longest)
            continue;
        if (groups > 1 && whole.end + ahead <= n)
            prefetch<ahead>(call.keys, whole.end);
        unsigned length = whole.length(), best = u32(k) < length ? u32(k) : length;
        auto entry_at = shared<storage>().of_group[group].select({call, whole.begin, length}, best);
        write_entries<Threads>(call, whole.begin, entry_at, best, (first + done) * k);
    }
}

template <class Call>
JP_DEVICE void rows_by_waves(const Call &call, grid grid, u64 n, u64 k, u64 count, u64 longest, u64 per_wave)
{
    if constexpr (wave_size > 1)
        top_k_of_rows<wave_size, Call::wave_list / wave_size>(call, grid, n, k, count, longest, per_wave);
}

template <class Call>
JP_DEVICE void rows_by_blocks(const Call &call, grid grid, u64 n, u64 k, u64 count, u64 longest)
{
    if constexpr (wave_size > 1)
        top_k_of_rows<Call::threads, 2>(call, grid, n, k, count, longest, 1);
}
}
