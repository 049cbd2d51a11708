// The sort of a few thousand keys, in one launch: each key goes to the number of keys that belong before it.
// That takes n^2 comparisons, but they fill the device, where passes over one tile would use one block.
#pragma once

#include "onesweep.h"

namespace jp
{
// A block ranks one wave's width of keys, and each of its waves compares those with a part of all. With no
// bits to go by, it copies.
template <class Call> JP_DEVICE void rank_keys(const Call &call, grid grid, jp_rank_keys_args args)
{
    if constexpr (Call::most_ranked > 0) {
        using sort = radix_sort<Call>;
        using order = radix_order<Call>;
        using window = typename order::window;
        constexpr unsigned rows = (Call::most_ranked + wave_size - 1) / wave_size;
        struct storage {
            alignas(16) window keys[rows][wave_size];
            u32 ranks[wave_size];
        };
        if constexpr (is_counted<Call>)
            if ((args.n = counted(call.counts, args.n)) <= grid.block * wave_size)
                return;
        auto &memory = shared<storage>();
        places source = pointers_to(args.from), target = pointers_to(args.to);
        carried_columns<Call> columns(call);
        unsigned lane = lane_id(), own_row = grid.block, own = own_row * wave_size + lane, count = args.n,
                 rank = own;
        if (args.bits) {
            unsigned used_rows = (count - 1) / wave_size + 1;
            auto keys = at_address(columns.keys, source.keys);
            constexpr unsigned batch = 8; // reads in flight
            JP_ROLLED
            for (unsigned first = thread_in_block(); first < used_rows * wave_size;
                 first += batch * Call::threads) {
                typename sort::key fetched[batch];
                JP_UNROLL
                for (unsigned i = 0; i < batch; i++)
                    fetched[i] =
                        load_widely(keys, first + i * Call::threads < count ? first + i * Call::threads : 0);
                JP_UNROLL
                for (unsigned i = 0; i < batch; i++)
                    if (unsigned at = first + i * Call::threads; at < used_rows * wave_size)
                        memory.keys[at / wave_size][at % wave_size] =
                            (order{call}.from(fetched[i], args.first_bit) & order::low_bits(args.bits)) |
                            -window(at >= count);
            }
            if (wave_id() == 0)
                memory.ranks[lane] = 0;
            block_barrier();

            window key = memory.keys[own_row][lane];
            unsigned before = 0;
            JP_ROLLED
            for (unsigned row = whole_wave_id(); row < used_rows; row += Call::threads / wave_size) {
                // Ties with earlier rows count. The highest key cannot be raised for that, but all tie with
                // it or go before.
                window limit = key + (row < own_row);
                before += row < own_row && limit == 0 ? wave_size : 0;
                constexpr unsigned unrolled = wave_size == 32 ? 32 : 16; // AMD's compiler is slow on more
                JP_ROLLED
                for (unsigned first = 0; first < wave_size; first += unrolled) {
                    JP_UNROLL
                    for (unsigned i = 0; i < unrolled; i++)
                        before += memory.keys[row][first + i] < limit;
                }
            }
            JP_ROLLED
            for (unsigned i = wave_id(); i < lane; i += Call::threads / wave_size)
                before += memory.keys[own_row][i] == key;
            shared_add(&memory.ranks[lane], before);
            block_barrier();
            rank = memory.ranks[lane];
        }
        auto move = [&](const auto &from, const auto &to) { store_widely(to, rank, load_widely(from, own)); };
        if (wave_id() == 0 && own < count)
            sort::between(columns.keys, source.keys, columns.out_keys, target.keys, move);
        if constexpr (sort::has_values)
            if (wave_id() == Call::threads / wave_size - 1 && own < count)
                sort::between(columns.values, source.values, columns.out_values, target.values, move);
    }
}
}
