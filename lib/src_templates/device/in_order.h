// Reducing by index, with each bin's values in their order. A wave takes a stretch of one band's items. The
// stretches depend on the data alone, so floats round in the same way on every run.
#pragma once

#include "../thread/accumulation.h"
#include "../thread/bin_index.h"
#include "../thread/partition_point.h"
#include "../wave/bin_table.h"
#include "in_order_interface.h"
#include "kernel.h"

namespace jp
{
template <class T> struct optional_total {
    T total{};
    bool filled = false;

    template <class Op> JP_DEVICE void append(const T &item, const Op &op)
    {
        total = filled ? op(total, item) : JP_LOADED(item);
        filled = true;
    }
};

template <class Given> struct banded_items : jp_banded_items {
    using Call = accumulation<Given>;
    using T = total_of<Call>;
    using index = item_of<decltype(Given::indices)>;
    using table = bin_table<T, Call::band_bits>;
    static constexpr unsigned waves = waves_in<Call::threads>;
    struct storage {
        table tables[waves];
    };

    JP_DEVICE static u64 own_wave(grid grid) { return grid.block * waves + whole_wave_id(); }

    JP_DEVICE u64 bands() const { return ((bins - 1) >> Call::band_bits) + 1; }
    JP_DEVICE u64 chunks_before(u64 item) const { return (item + chunk_items - 1) / chunk_items; }
    JP_DEVICE T *partials_of(u64 chunk) const { return (T *)partials + chunk * table_bins; }
    JP_DEVICE bool *filled_of(u64 chunk) const { return (bool *)filled + chunk * table_bins; }

    // Indices that are out of range lie in any band, or past the last.
    JP_DEVICE u64 band_at(u64 item) const
    {
        return band_mask ? u64(((const index *)indices)[item]) >> Call::band_bits & band_mask : 0;
    }
    JP_DEVICE u64 start_of(u64 band) const
    {
        return band_mask ? ((const u64 *)band_starts)[band] : band ? n : 0;
    }

    JP_DEVICE void read(const Call &call, u64 item, u64 &bin, T &value) const
    {
        bin = band_mask ? bin_of(((const index *)indices)[item], bins) : bin_at(call.indices, item, bins);
        if constexpr (!Call::carries_values)
            call.in.read(band_mask ? ((const u64 *)values)[item] : item, value);
        else if (band_mask)
            value = convert<T>(((const item_of<decltype(call.values)> *)values)[item]);
        else
            call.in.read(item, value);
    }

    // All lanes call it, for items of one band. Gives the wave's table.
    JP_DEVICE table &fold(const Call &call, u64 begin, u64 end) const
    {
        constexpr unsigned rows = wave_size > 1 && sizeof(T) <= 16 ? 4 : 1;
        table &own = shared<storage>().tables[wave_id()];
        own.clear(table_bins);
        JP_ROLLED
        for (u64 first = begin; first < end; first += rows * wave_size) {
            unsigned valid = items_in_span(end, first, rows * wave_size);
            u64 bin[rows];
            T value[rows] = {};
            JP_UNROLL
            for (unsigned row = 0; row < rows; row++) {
                bin[row] = bins;
                if (unsigned at = row * wave_size + lane_id(); at < valid)
                    read(call, first + at, bin[row], value[row]);
            }
            JP_UNROLL
            for (unsigned row = 0; row < rows; row++)
                own.add(bin[row] < bins, bin[row] % (1 << Call::band_bits), table_bits, value[row],
                        call.combine);
        }
        return own;
    }
};

// A thread for each band, and one for the end.
template <class Call> JP_DEVICE void find_bands(const Call &, grid grid, jp_find_bands_args args)
{
    banded_items<Call> items{args.items};
    if (u64 band = grid.block * Call::threads + thread_in_block(); band <= items.bands())
        ((u64 *)items.band_starts)[band] =
            partition_point<u64>(0, items.n, [&](u64 item) { return items.band_at(item) < band; });
}

// A wave for each chunk, which it takes as far as its first band goes.
template <class Given> JP_DEVICE void fold_chunks(const Given &given, grid grid, jp_fold_chunks_args args)
{
    const accumulation<Given> &call = given;
    banded_items<Given> items{args.items};
    u64 chunk = items.own_wave(grid), begin = chunk * items.chunk_items;
    u64 band = begin < items.n ? items.band_at(begin) : items.bands();
    if (band >= items.bands())
        return;
    u64 end = items.start_of(band + 1);
    auto &table = items.fold(call, begin, end < begin + items.chunk_items ? end : begin + items.chunk_items);
    for (unsigned bin = lane_id(); bin < items.table_bins; bin += wave_size)
        if ((items.filled_of(chunk)[bin] = table.filled[bin]))
            assign(items.partials_of(chunk)[bin], table.totals[bin]);
}

// One level of a tree that leaves a band's partial totals in its first chunk. Each wave takes a row of one
// chunk's bins, or on the plain CPU all of them.
template <class Given> JP_DEVICE void join_chunks(const Given &given, grid grid, jp_join_chunks_args args)
{
    const accumulation<Given> &call = given;
    banded_items<Given> items{args.items};
    u32 rows = wave_size > 1 ? (items.table_bins + wave_size - 1) / wave_size : 1,
        wave = items.own_wave(grid);
    u64 chunk = wave / rows, begin = chunk * items.chunk_items, span = args.stride * JP_JOINED_CHUNKS;
    u64 band = begin < items.n ? items.band_at(begin) : items.bands();
    if (band >= items.bands() || (chunk & (span - 1) && begin >= items.start_of(band) + items.chunk_items))
        return;
    u64 end = items.chunks_before(items.start_of(band + 1));
    end = end <= (chunk | (span - 1)) ? end : (chunk | (span - 1)) + 1;
    for (unsigned bin = wave % rows * wave_size + lane_id(); bin < items.table_bins;
         bin += rows * wave_size) {
        optional_total<total_of<accumulation<Given>>> joined;
        JP_ROLLED
        for (u64 other = chunk; other < end; other = (other | (args.stride - 1)) + 1)
            if (items.filled_of(other)[bin])
                joined.append(items.partials_of(other)[bin], call.combine);
        if ((items.filled_of(chunk)[bin] = joined.filled))
            assign(items.partials_of(chunk)[bin], joined.total);
    }
}

// A wave for each band. It takes the items that come before the band's first chunk, and writes the bins.
template <class Given> JP_DEVICE void finish_bands(const Given &given, grid grid, jp_finish_bands_args args)
{
    const accumulation<Given> &call = given;
    banded_items<Given> items{args.items};
    u64 band = items.own_wave(grid), first_bin = band << Given::band_bits;
    if (band >= items.bands())
        return;
    u64 begin = items.start_of(band), end = items.start_of(band + 1), chunk = items.chunks_before(begin);
    bool has_chunk = chunk * items.chunk_items < end;
    auto &table = items.fold(call, begin, has_chunk ? chunk * items.chunk_items : end);
    for (unsigned bin = lane_id(); bin < items_in_span(items.bins, first_bin, items.table_bins);
         bin += wave_size) {
        optional_total<total_of<accumulation<Given>>> all;
        if constexpr (present<decltype(call.init)>)
            all.append(load(call.init, 0), call.combine);
        if (table.filled[bin])
            all.append(table.totals[bin], call.combine);
        if (has_chunk && items.filled_of(chunk)[bin])
            all.append(items.partials_of(chunk)[bin], call.combine);
        if (all.filled)
            call.out.write(first_bin + bin, all.total);
        else
            write_empty_reduction(call, first_bin + bin);
    }
}
}
