// A block finds the entry of a given rank among any number, after Floyd and Rivest (1975). A sorted sample
// brackets the rank, and a pass samples what lies in the bracket, until all of that fits in shared memory. A
// bracket that misses only costs a pass.
//
// All threads call each function.
#pragma once

#include "../thread/ranking.h"
#include "../thread/sampling.h"
#include "merge_sort.h"
#include "reduce.h"

namespace jp
{
// Entries in scratch, or without them the call's keys from `first` on.
template <class Call> struct candidates {
    ranking<Call> order;
    const entry<Call> *entries;
    u64 first, count;

    JP_DEVICE entry<Call> at(u64 i) const { return entries ? entries[i] : order.at(first + i); }

    JP_DEVICE static constexpr unsigned in_flight(unsigned most)
    {
        return Call::holds_keys && sizeof(entry<Call>) <= 16 ? most : 1;
    }

    // items[i] = at(position(i)), with the reads in flight together.
    template <unsigned Count, class Position>
    JP_DEVICE void read(entry<Call> (&items)[Count], Position position) const
    {
        if (entries) {
            JP_UNROLL
            for (unsigned i = 0; i < Count; i++)
                assign(items[i], entries[position(i)]);
        } else {
            JP_UNROLL
            for (unsigned i = 0; i < Count; i++)
                items[i] = order.at(first + position(i));
        }
    }

    // Writes `samples` of them, which is all or a power of two up to 2^15. No barrier.
    template <unsigned MostInFlight> JP_DEVICE void sample(entry<Call> *to, unsigned samples) const
    {
        constexpr unsigned together = in_flight(MostInFlight);
        JP_ROLLED
        for (unsigned slot = thread_in_block(); slot < samples; slot += together * Call::threads) {
            u64 positions[together];
            entry<Call> items[together];
            JP_UNROLL
            for (unsigned i = 0; i < together; i++) {
                unsigned own = slot + i * Call::threads < samples ? slot + i * Call::threads : slot;
                positions[i] = samples == count ? own : sample_position(own, trailing_zeros(samples), count);
            }
            read(items, [&](unsigned i) { return positions[i]; });
            JP_UNROLL
            for (unsigned i = 0; i < together; i++)
                if (slot + i * Call::threads < samples)
                    assign(to[slot + i * Call::threads], items[i]);
        }
    }
};

// The ranks of the sorted entries in shared memory.
struct ranks {
    u64 begin, end;
};

template <class Call> class block_select
{
    struct tally {
        u64 below, inside;
    };
    static constexpr unsigned deviations = 3, most_idle_rounds = 4;

    block_reduce<tally, Call::threads> tallies; // this class lives in shared memory
    tally total;
    u32 arrivals;

public:
    block_merge_sort<entry<Call>, Call::threads, Call::select_items> sorter;
    static constexpr unsigned capacity = Call::threads * Call::select_items, likely_to_fit = capacity / 8 * 7;

    // Counts the bracket's entries, and those below. Puts up to `room` of them in `to`, in any order, each
    // with a chance out of 2^32, and gives how many. Starts and ends with a barrier.
    template <unsigned MostInFlight>
    JP_DEVICE unsigned gather(const candidates<Call> &source, bracket<Call> &bracket, entry<Call> *to,
                              unsigned room, u32 chance = ~0u, u32 seed = 0)
    {
        constexpr unsigned reads_in_flight = candidates<Call>::in_flight(MostInFlight);
        const ranking<Call> &before = source.order;
        block_barrier();
        if (thread_in_block() == 0)
            arrivals = 0;
        block_barrier();
        tally own{};
        JP_ROLLED
        for (u64 first = thread_in_block(); first < source.count; first += reads_in_flight * Call::threads) {
            unsigned left = items_in_span(source.count, first, reads_in_flight * Call::threads);
            entry<Call> items[reads_in_flight];
            source.read(items, [=](unsigned i) {
                return first + (i * Call::threads < left ? i * Call::threads : 0);
            });
            JP_UNROLL
            for (unsigned i = 0; i < reads_in_flight; i++) {
                bool real = i * Call::threads < left, below = bracket.lies_above(before, items[i]);
                own.below += real & below;
                if (!(real & !below & !bracket.lies_below(before, items[i])))
                    continue;
                own.inside++;
                if (scrambled(items[i].index(), seed) <= chance)
                    if (u32 slot = shared_add(&arrivals, 1); slot < room)
                        assign(to[slot], items[i]);
            }
        }
        auto add = [](const tally &a, const tally &b) {
            return tally{a.below + b.below, a.inside + b.inside};
        };
        wave_inclusive_scan(own, add);
        if (tallies.combine(own, tallies.waves, add))
            total = own;
        block_barrier();
        bracket.below = total.below;
        bracket.inside = total.inside;
        return arrivals < room ? arrivals : room;
    }

    // Leaves in `sorter` a range of the sorted source that includes `rank`, and starts at 0 if it can. If
    // the comparator proves to be no ordering, the range is of any entries. Starts and ends with a barrier.
    JP_DEVICE ranks sort_around(const candidates<Call> &source, u64 rank)
    {
        bracket<Call> sure{};
        sure.inside = source.count;
        bracket<Call> guess = sure;
        u64 expected = 0, fewest = source.count;
        JP_ROLLED
        for (unsigned round = 0, idle = 0;; round++, idle++) {
            unsigned held;
            if (round == 0 || idle > most_idle_rounds) {
                block_barrier();
                held = first_samples(source.count);
                source.template sample<3>(sorter.items, held);
                block_barrier();
                if (round > 0)
                    return rank < held ? ranks{0, held} : ranks{rank + 1 - held, rank + 1};
            } else {
                u32 chance = expected <= capacity ? ~0u : (u64(likely_to_fit) << 32) / expected;
                held = gather<6>(source, guess, sorter.items, capacity, chance, round);
                bool hit = guess.holds(rank);
                if (!hit)
                    guess = rest_of(sure, guess, rank);
                if (guess.inside < fewest) {
                    fewest = guess.inside;
                    idle = 0;
                }
                sure = guess;
                // After too thin a sample, the next takes whatever comes first.
                expected = hit ? 0 : sure.inside;
                if (!hit || (held < capacity / 4 && held != sure.inside))
                    continue;
            }
            sorter.sort(held, source.order);
            if (held == guess.inside)
                return {guess.below, guess.below + held};
            expected = narrow(guess, rank, held);
        }
    }

private:
    // Sorting a sample costs far more for each entry than a pass does.
    JP_DEVICE static unsigned first_samples(u64 count)
    {
        return count <= capacity ? count
                                 : 1u << (63 - leading_zeros(items_in_span(count / 8, 0ul, capacity)));
    }

    // The part of `whole` on the rank's side of a bracket that missed.
    JP_DEVICE static bracket<Call> rest_of(bracket<Call> whole, const bracket<Call> &missed, u64 rank)
    {
        if (rank < missed.below) {
            whole.high = missed.low;
            whole.has_high = missed.has_low;
            whole.inside = missed.below - whole.below;
        } else {
            whole.low = missed.high;
            whole.has_low = missed.has_high;
            whole.inside += whole.below - (missed.below + missed.inside);
            whole.below = missed.below + missed.inside;
        }
        return whole;
    }

    // Draws the bracket in by the sorted sample of it. Gives about how many entries it then has.
    JP_DEVICE u64 narrow(bracket<Call> &guess, u64 rank, unsigned samples) const
    {
        sample_window window(rank - guess.below, guess.inside, samples, deviations);
        u64 weight = guess.inside / samples + 1, kept = samples;
        if (window.high < int(samples)) {
            assign(guess.high, sorter.items[window.high]);
            guess.has_high = true;
            kept = window.high + 1;
        }
        if (window.low >= 0 && (guess.has_low || kept * weight > likely_to_fit)) {
            assign(guess.low, sorter.items[window.low]);
            guess.has_low = true;
            kept -= window.low + 1;
        }
        return kept * weight;
    }
};
}
