// Reducing integers by index with atomics. Each block first gathers what it can in shared memory.
#pragma once

#include "../platform/atomics.h"
#include "../thread/accumulation.h"
#include "../thread/bin_index.h"
#include "../thread/shares.h"
#include "by_atomics_interface.h"
#include "kernel.h"

namespace jp
{
template <class Op, class T> constexpr update update_of(type_is<builtin<Op, T, T>>)
{
    return same<Op, op_sum>   ? update::add
           : same<Op, op_and> ? update::bit_and
           : same<Op, op_or>  ? update::bit_or
           : same<Op, op_xor> ? update::bit_xor
           : same<Op, op_min> ? update::min
                              : update::max;
}

template <class T> using bin_word = either<sizeof(T) == 8, T, either<is_signed<T>, i32, u32>>;

// If all bins fit in shared memory, spare room holds copies of them for different lanes. Otherwise half the
// room names the bins that have the other half. Those come from a sample, so the common ones are among them.
template <class Call> class bin_tally
{
    using word = bin_word<total_of<Call>>;
    using combine = decltype(Call::combine);
    static constexpr unsigned words = Call::tally_words, slots = words / 2;
    static constexpr update how = update_of(type_is<combine>());
    struct storage {
        word totals[words];
    };

    word *const own = shared<storage>().totals, *const totals;
    u32 *const owners = (u32 *)(own + slots);
    const u64 bins;
    const u32 factor; // of this block's hash, so that two bins seldom compete for a slot in all blocks
    unsigned copies = 1;

    JP_DEVICE unsigned slot_of(u32 bin) const { return bin * factor / ((1ul << 32) / slots); }

    JP_DEVICE void update_own(unsigned at, word value) const
    {
        if constexpr (how == update::add && sizeof(word) == 8) {
            // NVIDIA would add 8 bytes of shared memory in a loop.
            u32 *halves = (u32 *)(own + at), low = value, high = u64(value) >> 32;
            high += shared_add(halves, low) > ~low;
            if (high)
                shared_add(halves + 1, high);
        } else {
            fetch_and_update<how, true>(own + at, value);
        }
    }

public:
    const bool is_whole = bins <= words;

    // All threads make one.
    JP_DEVICE bin_tally(word *totals, u64 bins, u64 block)
        : totals(totals), bins(bins), factor(0x9e3779b1 * u32(2 * block + 1))
    {
        while (copies < wave_size && 2 * copies * bins <= words)
            copies *= 2;
    }

    // All threads call it, with the block's items. A bin that comes to its slot twice in a row is likely the
    // most common there, and wins. Two barriers.
    template <class Indices>
    JP_DEVICE void choose_bins(const Indices &indices, u64 first, unsigned count) const
    {
        for (unsigned i = thread_in_block(); i < slots; i += Call::threads)
            own[i] = owners[i] = 0;
        block_barrier();
        unsigned spacing = count / words + 1; // of the rows that are sampled
        for (unsigned i = wave_id() * wave_size * spacing + lane_id(); i < count;
             i += Call::threads * spacing)
            if (u64 bin = bin_at(indices, first + i, bins); bin < bins && bin < ~0u)
                if (fetch_and_update<update::exchange, true, u32>(owners + slot_of(bin), bin) == bin)
                    fetch_and_update<update::exchange, true, word>(own + slot_of(bin), bin + 1);
        block_barrier();
        for (unsigned i = thread_in_block(); i < slots; i += Call::threads)
            owners[i] = own[i] ? u32(own[i]) - 1 : owners[i];
    }

    // A barrier goes between each two of these three.
    JP_DEVICE void clear() const
    {
        for (unsigned i = thread_in_block(); i < (is_whole ? bins * copies : slots); i += Call::threads)
            own[i] = combine::identity();
    }

    JP_DEVICE void add(u64 bin, word value) const
    {
        unsigned at = is_whole ? unsigned(bin) * copies + (lane_id() & (copies - 1)) : slot_of(bin);
        if (is_whole || owners[at] == bin)
            update_own(at, value);
        else
            fetch_and_update<how>(totals + bin, value);
    }

    JP_DEVICE void flush() const
    {
        for (unsigned i = thread_in_block(); i < (is_whole ? bins : slots); i += Call::threads) {
            word total = combine::identity();
            for (unsigned copy = 0; copy < copies; copy++)
                total = updated<how>(total, own[i * copies + ((copy + i) & (copies - 1))]);
            if (total != word(combine::identity()))
                fetch_and_update<how>(totals + (is_whole ? i : owners[i]), total);
        }
    }
};

template <class Call> JP_DEVICE void update_bins(const Call &call, grid grid, jp_update_bins_args args)
{
    constexpr unsigned rows = 4;
    if constexpr (is_counted<Call>) {
        args.n = counted(call.counts, args.n);
        args.per_block = thinner_share(args.n, grid.blocks, args.least_per_block, Call::threads);
        if (grid.block * args.per_block >= args.n)
            return;
    }
    u64 first = grid.block * args.per_block;
    unsigned valid = items_in_span(args.n, first, args.per_block);
    bin_tally<Call> tally(args.totals, args.bins, grid.block);
    if (!tally.is_whole)
        tally.choose_bins(call.indices, first, valid);
    tally.clear();
    block_barrier();
    JP_ROLLED
    for (unsigned i = thread_in_block(); i < valid; i += rows * Call::threads) {
        u64 bins[rows];
        total_of<Call> values[rows] = {};
        JP_UNROLL
        for (unsigned row = 0; row < rows; row++) {
            bins[row] = args.bins;
            if (unsigned at = i + row * Call::threads; at < valid) {
                bins[row] = bin_at(call.indices, first + at, args.bins);
                call.in.read(first + at, values[row]);
            }
        }
        JP_UNROLL
        for (unsigned row = 0; row < rows; row++)
            if (bins[row] < args.bins)
                tally.add(bins[row], values[row]);
    }
    block_barrier();
    tally.flush();
}

template <class Call> JP_DEVICE void start_bins(const Call &call, grid grid, jp_start_bins_args args)
{
    bin_word<total_of<Call>> *totals = args.totals;
    total_of<Call> start = call.combine.identity();
    if constexpr (present<decltype(call.init)>)
        call.init.read(0, start);
    each_in_share<Call::threads>(grid, args.bins, args.per_block, [&](u64 bin) { totals[bin] = start; });
}

// For an output that the atomics cannot reach.
template <class Call> JP_DEVICE void write_bins(const Call &call, grid grid, jp_write_bins_args args)
{
    const bin_word<total_of<Call>> *totals = args.totals;
    each_in_share<Call::threads>(grid, args.bins, args.per_block,
                                 [&](u64 bin) { call.out.write(bin, total_of<Call>(totals[bin])); });
}
}
