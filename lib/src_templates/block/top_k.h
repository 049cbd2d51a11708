// A wave or a block finds the top k of a segment in one read. It first guesses a bound, and only the keys
// that pass go on its shortlist. A guess that lets too many pass is tightened as the list fills up, and one
// that lets too few costs another read.
//
// All threads of the group call each function.
#pragma once

#include "guess.h"
#include "key_tile.h"
#include "shortlist.h"

namespace jp
{
// The entries after `low` and up to `high`, either of which may be missing.
template <class Call> struct window {
    local_entry<Call> low, high;
    bool has_low, has_high;
};

// A selection's input: so many entries, or without them the segment's keys.
template <class Call> struct entry_source {
    const local_entry<Call> *entries;
    unsigned count;

    JP_DEVICE local_entry<Call> at(const local_ranking<Call> &segment, unsigned i) const
    {
        if (entries)
            return JP_LOADED(entries[i]);
        return segment.at(i);
    }

    // Of the striped slots from `first` that are in a mask, gives those in the window, and counts those
    // before it.
    template <unsigned Threads>
    JP_DEVICE u32 inside(const local_ranking<Call> &segment, unsigned first, u32 slots,
                         const window<Call> &bounds, unsigned &ahead) const
    {
        constexpr unsigned together = Call::holds_keys && sizeof(local_entry<Call>) <= 16 ? 8 : 1;
        u32 after_low = 0, after_high = 0;
        JP_ROLLED
        for (unsigned bit = 0; u64(slots) >> bit; bit += together) {
            local_entry<Call> items[together];
            JP_UNROLL
            for (unsigned i = 0; i < together; i++) {
                unsigned slot = first + (bit + i) * Threads + thread_group<Threads>::member();
                slot = slot < count ? slot : first;
                items[i] = Call::holds_keys ? JP_LOADED(entries[slot]) : at(segment, slot);
            }
            auto after = [&](const local_entry<Call> &bound) {
                u32 bits = 0;
                JP_UNROLL
                for (unsigned i = 0; i < together; i++)
                    bits += rematerialized(segment(bound, items[i])) << i; // as in wave/marks.h
                return bits << bit;
            };
            after_low |= bounds.has_low ? after(bounds.low) : ~0u;
            after_high |= bounds.has_high ? after(bounds.high) : 0;
        }
        ahead += count_bits(slots & ~after_low);
        return slots & after_low & ~after_high;
    }
};

// Each thread has `Slots` of the shortlist, and holds `ThreadKeys` at once.
template <class Call, unsigned Threads, unsigned Slots, unsigned ThreadKeys> class top_k
{
    using group = thread_group<Threads>;
    static constexpr unsigned tile = Threads * ThreadKeys, deviations = 3;

    // This class lives in shared memory.
    shortlist<Call, Threads, Slots> list;
    guesser<Call, Threads, (ThreadKeys > 16 ? 4 : 1)> guesses;

public:
    static constexpr unsigned batch = decltype(list)::batch;

    // For a k of one batch at most. Gives a function from a rank to its entry.
    JP_DEVICE auto select(const local_ranking<Call> &segment, unsigned k)
    {
        unsigned count = 0, ahead = 0;
        JP_ROLLED
        for (unsigned guessed = k; count < k; guessed = 0)
            count = gather(segment, {nullptr, segment.count}, {}, k, guessed, ahead);
        return list.sort(count, segment);
    }

    // Gives put(entry at rank, count, first rank) the top k, a batch at a time. Of a source with entries, it
    // gives only those in the window.
    template <class Put>
    JP_DEVICE void select(const local_ranking<Call> &segment, entry_source<Call> source, window<Call> bounds,
                          unsigned k, Put put)
    {
        unsigned guessed = source.entries ? 0 : k;
        JP_ROLLED
        for (unsigned rank = 0, round = 0; rank < k; round++) {
            unsigned wanted = items_in_span(k, rank, batch), ahead = 0;
            unsigned count = gather(segment, source, bounds, wanted, guessed, ahead);
            bool enough = count >= wanted;
            if (round == 0 && bounds.has_low)
                rank = list.threads.sum(ahead);
            if (rank >= k)
                return;
            auto sorted = list.sort(count, segment);
            count = items_in_span(k, rank, enough ? wanted : count);
            put(sorted, count, rank);
            rank += count;
            if (source.entries && !enough)
                return;
            if (count > 0)
                assign(bounds.low, sorted(count - 1));
            // Too few even without a guess means that the comparator is no ordering. Any keys will then do.
            bounds.has_low = enough || (guessed && (bounds.has_low || count > 0));
            guessed = enough ? guessed : 0;
        }
    }

private:
    // Lists the `wanted` least in the window, and perhaps a few more. Gives how many. Unless `guessed` is 0,
    // the window ends at a guess for so many. Of entries, each thread counts those `ahead` of the window.
    JP_DEVICE unsigned gather(const local_ranking<Call> &segment, entry_source<Call> source,
                              window<Call> bounds, unsigned wanted, unsigned guessed, unsigned &ahead)
    {
        list.clear();
        // Where one tile holds all, each thread's least makes a guess that cannot fail.
        bool from_tile = Call::holds_keys && source.count <= tile && guessed <= latest_guess<Threads>;
        if (guessed && !from_tile) {
            prefetch_tile<Threads, ThreadKeys>(segment, 0);
            if (guess_plan<Threads> plan(source.count, guessed, deviations); plan.rank) {
                bounds.high = guesses.guess(segment, plan);
                bounds.has_high = true;
            }
        }

        unsigned count = 0, room = list.capacity, first = 0;
        u32 pending = group::own_slots(items_in_span(source.count, 0u, tile));
        JP_ROLLED
        while (first < source.count) {
            if (!Call::holds_keys || source.entries) {
                pending = source.template inside<Threads>(segment, first, pending, bounds, ahead);
            } else if constexpr (Call::holds_keys) {
                key_tile<Call, Threads, ThreadKeys> keys;
                keys.load(segment, first, items_in_span(source.count, first, tile));
                prefetch_tile<Threads, ThreadKeys>(segment, first + tile);
                if (from_tile && guessed && source.count > Threads && !bounds.has_high) {
                    bounds.high = guesses.ranked(keys.least(segment.call), guessed, segment);
                    bounds.has_high = true;
                }
                JP_ROLLED
                for (unsigned side = !bounds.has_high; side <= bounds.has_low; side++) {
                    local_entry<Call> low = JP_LOADED(bounds.low), high = JP_LOADED(bounds.high);
                    local_entry<Call> bound = JP_ONE_OF(side, low, high);
                    u32 later = keys.after(segment.call, bound);
                    pending &= side ? later : ~later;
                }
            }
            pending =
                list.add(pending, room, [&](unsigned slot) { return source.at(segment, first + slot); });
            count = list.arrived();
            // What found no room is tried again, against the tighter bound.
            bool full = count > room;
            if (!full) {
                first += tile;
                pending = group::own_slots(items_in_span(source.count, first, tile));
            }
            if (full || (first >= source.count && count > pruned_size<Threads>(wanted))) {
                count = list.prune(full ? room : count, wanted, segment, bounds.high);
                bounds.has_high = true;
            }
        }
        return count;
    }
};
}
