// Onesweep's histogram: how many keys have each digit, in every place.
#pragma once

#include "onesweep.h"

namespace jp
{
// A block's counts. Where lanes have several copies to choose from, fewer meet in one bank. Two places then
// share a word, and the host keeps each copy's counts below 2^16.
template <unsigned Threads, unsigned Places, unsigned Radix, unsigned Copies> struct digit_counts {
    static constexpr unsigned in_word = JP_COUNTS_IN_WORD(Copies),
                              size = JP_COUNT_WORDS(Places, Radix, Copies);
    u32 words[size]; // this struct lives in shared memory

    JP_DEVICE void clear()
    {
        for (unsigned i = thread_in_block(); i < size; i += Threads)
            words[i] = 0;
    }

    // Its offset in bytes. A compiler that knew its bits would take more steps to use it.
    JP_DEVICE static unsigned own_copy()
    {
        return Copies == 1 ? 0 : word_from_any_lane(lane_id() % Copies * sizeof(u32), lane_id());
    }

    JP_DEVICE void add(unsigned copy, unsigned place, unsigned digit)
    {
        char *row = (char *)&words[place / in_word * Radix * Copies];
        shared_add((u32 *)(row + (digit * Copies * unsigned(sizeof(u32)) | copy)), 1 << place % in_word * 16);
    }

    JP_DEVICE u32 total(unsigned place, unsigned digit) const
    {
        u32 total = 0;
        JP_UNROLL
        for (unsigned copy = 0; copy < Copies; copy++) {
            u32 word = words[(place / in_word * Radix + digit) * Copies + (copy + lane_id() / 2) % Copies];
            total += Copies > 1 ? u16(word >> place % in_word * 16) : word;
        }
        return total;
    }
};

// Adds to counts[place][digit], for the digits of `bits` bits from `first_bit`, which fit the order's window.
template <class Call>
JP_DEVICE void digit_histogram(const Call &call, grid grid, jp_digit_histogram_args args)
{
    void *keys_at = args.keys;
    u64 *counts = args.counts;
    zero_other_buffer<Call::threads>(args.tables, grid);
    if (args.condition && !uniform(*global<u32>(args.condition)))
        return;
    using sort = radix_sort<Call>;
    if constexpr (is_counted<Call>) {
        // The blocks share out the keys that there are, in whole steps.
        constexpr unsigned step = sort::threads * Call::count_rows * Call::count_run;
        args.n = counted(call.counts, args.n);
        u64 even = args.n / grid.blocks > sort::tile_items ? args.n / grid.blocks : sort::tile_items;
        args.per_block = clamped((even / step + 1) * step, args.per_block);
        if (grid.block * args.per_block >= args.n)
            return;
    }
    using order = radix_order<Call>;
    constexpr unsigned radix_bits = Call::radix_bits, radix = 1 << radix_bits;
    constexpr unsigned width = 8 * order::bytes < order::window_bits ? 8 * order::bytes : order::window_bits;
    constexpr unsigned places = (width + radix_bits - 1) / radix_bits;
    auto &local = shared<digit_counts<sort::threads, places, radix, Call::count_copies>>();
    local.clear();
    block_barrier();

    auto keys = at_address(call.keys, keys_at);
    unsigned copy = local.own_copy();
    auto mask = order::low_bits(args.bits);
    auto count = [&](unsigned, const typename sort::key &key) {
        auto ordered = order{call}.from(key, args.first_bit) & mask;
        JP_UNROLL
        for (unsigned place = 0; place < places; place++)
            local.add(copy, place, unsigned(ordered >> place * radix_bits) % radix);
    };
    u64 at = grid.block * args.per_block, end = at + args.per_block < args.n ? at + args.per_block : args.n;
    if constexpr (!Call::large_keys) {
        using rows_type = wave_rows<typename sort::key, Call::count_rows, Call::count_run>;
        constexpr unsigned step = sort::threads / wave_size * rows_type::size;
        JP_ROLLED
        for (; at + step <= end; at += step) {
            rows_type rows;
            rows.load(keys, at + wave_id() * rows_type::size, rows_type::size);
            rows.each(rows_type::size, count);
        }
    }
    JP_ROLLED
    for (at += thread_in_block(); at < end; at += sort::threads)
        count(0, operand(keys, at));

    block_barrier();
    for (unsigned bin = thread_in_block(); bin < (args.bits + radix_bits - 1) / radix_bits * radix;
         bin += sort::threads)
        if (u32 total = local.total(bin / radix, bin % radix))
            device_add(counts + bin, total);
}

// Turns counts into where each digit's keys start. One block for each place.
template <class Call> JP_DEVICE void scan_histogram(const Call &call, grid grid, jp_scan_histogram_args args)
{
    args.n = counted(call.counts, args.n);
    u64 *counts = args.counts;
    per_digit<u64, Call::threads, Call::radix_bits> digits;
    counts += grid.block * digits.digits;
    digits.each([&](unsigned i, unsigned digit) { digits.values[i] = counts[digit]; });
    digits.each([&](unsigned i, unsigned) {
        if (args.plan && digits.values[i] == args.n)
            global<jp_radix_plan>(args.plan)->is_constant[grid.block] = true;
    });
    digits = digits.exclusive_sum(shared<block_scan<u64, Call::threads>>());
    digits.each([&](unsigned i, unsigned digit) { counts[digit] = digits.values[i]; });
}
}
