// Reducing by index, with each bin's values in their order. A wave takes a stretch of one band's items. The
// stretches depend on the data alone, so floats round in the same way on every run.
#pragma once

#include "../thread/accumulation.h"
#include "../thread/bin_index.h"
#include "../thread/partition_point.h"
#include "../thread/shares.h"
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
    using table = bin_table<T, Call::band_bits, is_op<decltype(Given::combine), op_sum> && is_float<T>>;
    static constexpr unsigned waves = waves_in<Call::threads>;
    struct storage {
        table tables[waves];
    };

    JP_DEVICE static u64 own_wave(grid grid) { return grid.block * waves + whole_wave_id(); }

    JP_DEVICE u64 bands() const { return ((bins - 1) >> Call::band_bits) + 1; }
    JP_DEVICE u64 chunks_before(u64 item) const { return (item + chunk_items - 1) / chunk_items; }
    JP_DEVICE T *partials_of(u64 chunk) const { return (T *)partials + chunk * table_bins; }
    JP_DEVICE bool *filled_of(u64 chunk) const { return (bool *)filled + chunk * table_bins; }

    // Neither load waits for the other.
    JP_DEVICE optional_total<T> partial_at(u64 chunk, unsigned bin) const
    {
        optional_total<T> partial;
        partial.filled = filled_of(chunk)[bin];
        assign(partial.total, partials_of(chunk)[bin]);
        return partial;
    }

    // Indices that are out of range lie in any band, or past the last.
    JP_DEVICE u64 band_at(u64 item) const
    {
        return band_mask ? u64(((const index *)indices)[item]) >> Call::band_bits & band_mask : 0;
    }
    JP_DEVICE u64 start_of(u64 band) const
    {
        return band_mask ? ((const u64 *)band_starts)[band] : band ? n : 0;
    }

    static constexpr unsigned rows = sizeof(T) <= 16 ? 4 : 1, step_items = rows * wave_size;
    struct step {
        index indices[rows];
        T values[rows];
    };

    template <bool IsWhole> JP_DEVICE void read(const Call &call, u64 first, unsigned valid, step &to) const
    {
        auto each_row = [&](auto f) {
            JP_UNROLL
            for (unsigned row = 0; row < rows; row++)
                if (IsWhole || row * wave_size + lane_id() < valid)
                    f(first + lane_id() + row * wave_size, to.indices[row], to.values[row]);
        };
        if (band_mask)
            each_row([&](u64 item, index &place, T &value) {
                place = ((const index *)indices)[item];
                if constexpr (Call::carries_values)
                    value = convert<T>(((const item_of<decltype(call.values)> *)values)[item]);
                else
                    call.in.read(((const u64 *)values)[item], value);
            });
        else
            each_row([&](u64 item, index &place, T &value) {
                call.indices.read(item, place);
                call.in.read(item, value);
            });
    }

    JP_DEVICE void add(const Call &call, step &held, unsigned valid, table &to) const
    {
        unsigned places[rows];
        bool real[rows];
        JP_UNROLL
        for (unsigned row = 0; row < rows; row++) {
            real[row] = row * wave_size + lane_id() < valid && bin_of(held.indices[row], bins) < bins;
            places[row] = unsigned(held.indices[row]) % (1 << Call::band_bits);
        }
        to.add(places, real, held.values, call.combine);
    }

    // All lanes call it, for items of one band. Gives the wave's table.
    JP_DEVICE table &fold(const Call &call, u64 begin, u64 end) const
    {
        table &own = *pinned(&shared<storage>().tables[wave_id()]);
        own.clear(table_bins);
        constexpr unsigned lead = is_arithmetic<T> ? step_items : 0; // numbers are read a step ahead
        step next = {};
        unsigned valid = 0;
        JP_ROLLED
        for (u64 first = begin; first < end + lead; first += step_items) {
            step held = {};
            if constexpr (lead > 0)
                held = next;
            unsigned valid_before = valid;
            valid = items_in_span(end, first, step_items);
            // Loads under guards would wait for each other.
            if (rows > 1 && valid == step_items)
                read<true>(call, first, valid, lead ? next : held);
            else
                read<false>(call, first, valid, lead ? next : held);
            if (unsigned ready = lead ? valid_before : valid)
                add(call, held, ready, own);
        }
        return own;
    }
};

// For a count on the device. There are then no more chunks than the host planned, but they may be shorter.
template <class Call> JP_DEVICE void cut_chunks(const Call &call, jp_banded_items &items)
{
    if constexpr (is_counted<Call>) {
        u64 chunks = items.n ? (items.n - 1) / items.chunk_items + 1 : 1;
        items.n = counted(call.counts, items.n);
        items.chunk_items = thinner_share(items.n, chunks, items.least_chunk_items, wave_size);
    }
}

template <class Call> JP_DEVICE void note_count(const Call &call, grid, jp_note_count_args args)
{
    if constexpr (is_counted<Call>)
        if (thread_in_block() == 0)
            *(u64 *)args.count = counted(call.counts, args.n);
}

// A thread for each band, and one for the end.
template <class Call> JP_DEVICE void find_bands(const Call &call, grid grid, jp_find_bands_args args)
{
    args.items.n = counted(call.counts, args.items.n);
    banded_items<Call> items{args.items};
    if (u64 band = grid.block * Call::threads + thread_in_block(); band <= items.bands())
        ((u64 *)items.band_starts)[band] =
            partition_point<u64>(0, items.n, [&](u64 item) { return items.band_at(item) < band; });
}

// A wave for each chunk, which it takes as far as its first band goes.
template <class Given> JP_DEVICE void fold_chunks(const Given &given, grid grid, jp_fold_chunks_args args)
{
    const accumulation<Given> &call = given;
    cut_chunks(given, args.items);
    banded_items<Given> items{args.items};
    u64 chunk = items.own_wave(grid), begin = chunk * items.chunk_items;
    u64 band = begin < items.n ? items.band_at(begin) : items.bands();
    if (band >= items.bands())
        return;
    u64 end = items.start_of(band + 1);
    auto &table = items.fold(call, begin, end < begin + items.chunk_items ? end : begin + items.chunk_items);
    for (unsigned bin = lane_id(); bin < items.table_bins; bin += wave_size)
        if ((items.filled_of(chunk)[bin] = table.has(bin)))
            assign(items.partials_of(chunk)[bin], table.totals[bin]);
}

// All threads call it. Joins every stride-th chunk up to `end` into `chunk`.
template <class Given>
JP_DEVICE void join_span(const accumulation<Given> &call, const banded_items<Given> &items, u64 chunk,
                         u64 end, u64 stride)
{
    using T = total_of<accumulation<Given>>;
    constexpr unsigned batch = sizeof(T) <= 8 ? 8 : 1; // whose loads overlap
    for (unsigned bin = thread_in_block(); bin < items.table_bins; bin += Given::threads) {
        optional_total<T> joined;
        JP_ROLLED
        for (u64 other = chunk; other < end;) {
            optional_total<T> held[batch];
            JP_UNROLL
            for (optional_total<T> &partial : held) {
                partial = items.partial_at(other < end ? other : chunk, bin);
                partial.filled &= other < end;
                other += stride;
            }
            JP_UNROLL
            for (const optional_total<T> &partial : held)
                if (partial.filled)
                    joined.append(partial.total, call.combine);
        }
        if ((items.filled_of(chunk)[bin] = joined.filled))
            assign(items.partials_of(chunk)[bin], joined.total);
    }
}

// One level of a tree that leaves a band's partial totals in its first chunk. Each join belongs to the first
// multiple of the stride after its first chunk, and a block tries a few of those multiples.
template <class Given> JP_DEVICE void join_chunks(const Given &given, grid grid, jp_join_chunks_args args)
{
    cut_chunks(given, args.items);
    banded_items<Given> items{args.items};
    u64 multiple = (grid.block * JP_JOINS_TRIED + lane_id() + 1) * args.stride;
    u64 span = args.stride * JP_JOINED_CHUNKS, first = 0, end = 0;
    if (lane_id() < JP_JOINS_TRIED && multiple * items.chunk_items < items.n) {
        if (u64 band = items.band_at(multiple * items.chunk_items); band < items.bands()) {
            u64 band_first = items.chunks_before(items.start_of(band));
            u64 band_end = items.chunks_before(items.start_of(band + 1));
            first = band_first + ((multiple - band_first) & -span);
            if (first < multiple && multiple <= first + args.stride)
                end = clamped(band_end, first + span);
        }
    }
    JP_ROLLED
    for (lane_mask joins = ballot(first + args.stride < end); joins; joins &= joins - 1) {
        unsigned lane = trailing_zeros(joins);
        join_span<Given>(given, items, from_lane(first, lane), from_lane(end, lane), args.stride);
    }
}

// A wave for each band. It takes the items that come before the band's first chunk, and writes the bins.
template <class Given> JP_DEVICE void finish_bands(const Given &given, grid grid, jp_finish_bands_args args)
{
    const accumulation<Given> &call = given;
    cut_chunks(given, args.items);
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
        if (table.has(bin))
            all.append(table.totals[bin], call.combine);
        if (has_chunk)
            if (auto later = items.partial_at(chunk, bin); later.filled)
                all.append(later.total, call.combine);
        if (all.filled)
            call.out.write(first_bin + bin, all.total);
        else
            write_empty_reduction(call, first_bin + bin);
    }
}
}
