// The entries that may still be among the top k, in shared memory. They come in any order, and are pruned
// whenever the list is full. All threads of the group call each function but `add`. Whatever the comparator
// answers, every function ends, and leaves only entries that were added.
#pragma once

#include "../thread/ranking.h"
#include "../thread/sampling.h"
#include "merge_sort.h"
#include "thread_group.h"

namespace jp
{
// Pruning for `wanted` leaves up to so many, which saves quickselect its last rounds.
template <unsigned Threads> JP_ANYWHERE constexpr unsigned pruned_size(unsigned wanted)
{
    return wanted + wanted / 16 + Threads / 4;
}

template <class Call, unsigned Threads, unsigned Slots> class shortlist
{
public:
    using group = thread_group<Threads>;
    static constexpr unsigned capacity = Threads * Slots;
    // A short list is ranked by counting alone.
    static constexpr bool merges = group::waves > 1 && Slots > 2;
    // The most that can be wanted at once.
    static constexpr unsigned batch = merges ? capacity * 2 / 3 : capacity / 2;

private:
    static constexpr unsigned most_counted = merges ? Threads : pruned_size<Threads>(batch);
    static_assert(Slots >= 2 && Slots <= 32);
    struct plain_storage {
        local_entry<Call> items[capacity];
    };

    // This class lives in shared memory.
    either<merges, block_merge_sort<local_entry<Call>, Threads, Slots>, plain_storage> storage;
    u16 slots[merges ? capacity / 2 : most_counted]; // holes while pruning, and the order while ranking
    u32 ranks[most_counted];
    u32 arrivals, holes_found, holes_filled;

public:
    group threads;

    // Starts and ends with a barrier.
    JP_DEVICE void clear()
    {
        group::barrier();
        if (group::member() == 0)
            arrivals = holes_found = holes_filled = 0;
        group::barrier();
    }

    // Adds at(slot) for the striped slots in a mask. Gives those that found no room.
    template <class At> JP_DEVICE u32 add(u32 pending, unsigned room, At at)
    {
        unsigned place = pending ? shared_add(&arrivals, count_bits(pending)) : 0;
        JP_ROLLED
        for (; pending && place < room; pending &= pending - 1)
            storage.items[place++] = at(group::first_slot(pending));
        return pending;
    }

    // The entries held, and those that found no room. Starts and ends with a barrier.
    JP_DEVICE unsigned arrived()
    {
        group::barrier();
        unsigned count = uniform(arrivals);
        group::barrier();
        return count;
    }

    // Of more than pruned_size(wanted) entries, keeps at least the `wanted` least. Gives how many, and the
    // last of them. Ends with a barrier.
    JP_DEVICE unsigned prune(unsigned count, unsigned wanted, const local_ranking<Call> &before,
                             local_entry<Call> &last)
    {
        u32 kept = 0;
        unsigned kept_count = quickselect(group::own_slots(count), wanted, before, kept, last);
        compact(kept, kept_count);
        return kept_count;
    }

    // Takes no more entries than pruning leaves. Gives a function from a rank to its entry. Ends with a
    // barrier.
    JP_DEVICE auto sort(unsigned count, const local_ranking<Call> &before)
    {
        bool counts = !merges || count <= most_counted;
        if (counts) {
            rank_by_counting(count, before);
        } else if constexpr (merges) {
            unsigned each = count <= 5 * Threads ? 5 : count <= 9 * Threads ? 9 : Slots;
            storage.sort(count, before, each < Slots ? each : Slots);
        }
        return [counts, this](unsigned rank) -> const local_entry<Call> & {
            return storage.items[counts ? slots[rank] : rank];
        };
    }

private:
    JP_DEVICE unsigned quickselect(u32 active, unsigned wanted, const local_ranking<Call> &before, u32 &kept,
                                   local_entry<Call> &pivot)
    {
        JP_ROLLED
        for (unsigned round = 0, settled = 0;; round++) {
            u32 later = active & ~0u << (scrambled(round, wanted) >> 16) * Slots / (1 << 16);
            unsigned chosen =
                threads.pick(active ? group::first_slot(later ? later : active) : group::nothing);
            assign(pivot, storage.items[chosen]);
            u32 own_pivot = chosen % Threads == group::member() ? 1u << chosen / Threads : 0, ahead = 0;
            active ^= own_pivot;
            JP_ROLLED
            for (u32 rest = active; rest; rest &= rest - 1)
                ahead |= before(JP_LOADED(storage.items[group::first_slot(rest)]), pivot) ? rest & -rest : 0;
            unsigned rank = settled + threads.sum(count_bits(ahead)) + 1;
            if (rank > pruned_size<Threads>(wanted)) {
                active = ahead;
                continue;
            }
            kept |= ahead | own_pivot;
            if (rank >= wanted)
                return rank;
            active ^= ahead;
            settled = rank;
        }
    }

    // Those that are kept past the first `count` slots move into the holes there.
    JP_DEVICE void compact(u32 kept, unsigned count)
    {
        u32 front = group::own_slots(count);
        JP_ROLLED
        for (u32 holes = front & ~kept; holes; holes &= holes - 1)
            slots[shared_add(&holes_found, 1)] = group::first_slot(holes);
        group::barrier();
        JP_ROLLED
        for (u32 moving = kept & ~front; moving; moving &= moving - 1)
            assign(storage.items[slots[shared_add(&holes_filled, 1)]],
                   storage.items[group::first_slot(moving)]);
        group::barrier();
        if (group::member() == 0) {
            arrivals = count;
            holes_found = holes_filled = 0;
        }
        group::barrier();
    }

    // Where entries are fewer than threads, several share the counting for each. Ranks collide only if the
    // comparator is no ordering, and the order then keeps some of what it began with.
    JP_DEVICE void rank_by_counting(unsigned count, const local_ranking<Call> &before)
    {
        unsigned member = group::member();
        JP_ROLLED
        for (unsigned i = member; i < count; i += Threads)
            slots[i] = i, ranks[i] = 0;
        group::barrier();
        unsigned shift = 64 - leading_zeros((count < Threads ? count - 1 : Threads - 1) % Threads | 1);
        JP_ROLLED
        for (unsigned i = member & ((1 << shift) - 1); i < count; i += Threads) {
            local_entry<Call> own = JP_LOADED(storage.items[i]);
            unsigned ahead = 0;
            JP_ROLLED
            for (unsigned other = member >> shift; other < count; other += Threads >> shift)
                ahead += before(JP_LOADED(storage.items[other]), own);
            shared_add(&ranks[i], ahead);
        }
        group::barrier();
        JP_ROLLED
        for (unsigned i = member; i < count; i += Threads)
            if (ranks[i] < count)
                slots[ranks[i]] = i;
        group::barrier();
    }
};
}
