// What a radix sort leaves whose passes took only the top digits. Keys that share those form a group.
#pragma once

#include "onesweep.h"

namespace jp
{
template <class Call> struct radix_groups {
    using key = typename radix_sort<Call>::key;
    using value = typename radix_sort<Call>::value;
    using bits = typename radix_order<Call>::window;
    static constexpr unsigned threads = Call::threads;
    static constexpr bool has_values = radix_sort<Call>::has_values;

    struct digit_storage {
        block_radix_rank<threads> ranks;
        lane_mask findings;
    };

    struct side {
        key *keys;
        value *values;

        JP_DEVICE side(places at) : keys((key *)at.keys), values((value *)at.values) {}
        JP_DEVICE void move(u64 from, const side &other, u64 to) const
        {
            other.keys[to] = keys[from];
            if constexpr (has_values)
                store_widely(buffer(other.values), to, load_widely(buffer(values), from));
        }
    };

    const Call &call;
    unsigned unsorted_bits;
    side from, other, to; // `to` is one of the first two

    JP_DEVICE bits ordered(key item) const { return radix_order<Call>{call}.from(item, 0); }
    JP_DEVICE bits group_at(u64 i) const { return ordered(from.keys[i]) >> unsorted_bits << unsorted_bits; }

    // All threads call it. For what the plan did not foresee: it takes any length and any keys, through
    // device memory.
    JP_DEVICE void sort_by_digits(digit_storage &memory, u64 at, u64 end) const
    {
        side source = from, target = other;
        JP_ROLLED
        for (unsigned places = places_to_sort(memory, at, end); places; places &= places - 1) {
            scatter_by_digit(memory, source, target, at, end, trailing_zeros(places));
            side emptied = source;
            source = target;
            target = emptied;
        }
        JP_ROLLED
        for (u64 i = at + thread_in_block(); i < end && source.keys != to.keys; i += threads)
            source.move(i, to, i);
    }

private:
    // A bit for each place whose digit varies; none if the keys are in order.
    JP_DEVICE unsigned places_to_sort(digit_storage &memory, u64 at, u64 end) const
    {
        constexpr unsigned out_of_order = 1 << sizeof(key);
        lane_mask &findings = memory.findings;
        block_barrier();
        if (thread_in_block() == 0)
            findings = 0;
        block_barrier();
        bits differences = 0;
        unsigned found = 0;
        JP_ROLLED
        for (u64 i = at + 1 + thread_in_block(); i < end; i += threads) {
            bits before = ordered(from.keys[i - 1]), own = ordered(from.keys[i]);
            differences |= before ^ own;
            found |= before > own ? out_of_order : 0;
        }
        for (unsigned place = 0; place < sizeof(key); place++)
            found += u8(differences >> 8 * place) ? 1 << place : 0;
        shared_or(&findings, found);
        block_barrier();
        return findings & out_of_order ? findings - out_of_order : 0;
    }

    JP_DEVICE void scatter_by_digit(digit_storage &memory, side source, side target, u64 at, u64 end,
                                    unsigned place) const
    {
        constexpr unsigned rows = 4, highest = 255;
        auto &ranks = memory.ranks;
        auto digit_at = [&](u64 i) { return i < end ? u8(ordered(source.keys[i]) >> 8 * place) : highest; };
        ranks.clear();
        wave_barrier();
        JP_ROLLED
        for (u64 i = at + thread_in_block(); i < end; i += threads)
            ranks.count(digit_at(i));
        auto starts = ranks.totals().exclusive_sum(ranks.scan);
        JP_ROLLED
        for (u64 tile = at; tile < end; tile += threads * rows) {
            u64 first = tile + wave_id() * wave_size * rows + lane_id();
            ranks.clear();
            wave_barrier();
            JP_UNROLL
            for (unsigned row = 0; row < rows; row++)
                ranks.count(digit_at(first + row * wave_size));
            auto totals = ranks.totals();
            ranks.start_at(starts);
            starts.each([&](unsigned i, unsigned) { starts.values[i] += totals.values[i]; });
            JP_ROLLED
            for (u64 i = first; i < first + rows * wave_size; i += wave_size)
                if (unsigned rank = ranks.rank(digit_at(i)); i < end)
                    source.move(i, target, at + rank);
        }
        block_barrier();
    }
};
}
