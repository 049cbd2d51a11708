// Stable sorts and merges of a tile in shared memory. All threads call each function. A user's `less` sees
// only real items, and whatever it answers, they stay a permutation.
#pragma once

#include "../thread/merge.h"
#include "../thread/sort.h"

namespace jp
{
// Neighbouring threads work on the slots [begin, end), each on the next few of them. `member` is this
// thread's number among them. A thread with nothing to do is member 0 of an empty team, or past its end.
struct team {
    unsigned begin, end, member;
};

// A comparator may bring a quicker way for a thread to sort its own items.
template <class Less> using sorting_own = decltype(Less::sorts_own);

// An odd number of Items keeps the threads' accesses on different banks. A tile that is not full is done
// sooner if each thread takes fewer: `each` is Items, or one of sort_interface.h's below that.
template <class T, unsigned Threads, unsigned Items> struct block_merge_sort {
    static constexpr unsigned capacity = Threads * Items;
    static_assert(capacity + Items < 1 << 16);

    // This struct lives in shared memory. A merge reads past its runs.
    T items[capacity + Items + 1];
    u16 stops[Threads];
    u32 disordered[Threads];

    // items[slot] = fetch(slot) below `count`. One barrier, at the end.
    template <class Fetch> JP_DEVICE void fill(unsigned count, Fetch fetch)
    {
        // All of a thread's reads are in flight together.
        T fetched[Items] = {};
        int thread = rematerialized(thread_in_block()), left = count - thread;
        JP_UNROLL
        for (int i = 0; i < int(Items); i++)
            if (i * int(Threads) < left)
                fetched[i] = fetch(i * Threads + thread);
        JP_UNROLL
        for (unsigned i = 0; i < Items; i++)
            assign(items[i * Threads + thread], fetched[i]);
        block_barrier();
    }

    // Calls put(slot, item) below `count`. No barrier.
    template <class Put> JP_DEVICE void drain(unsigned count, Put put) const
    {
        // A few at a time: given all, ptxas works out every address first, and spills them.
        constexpr int batch = Items < 8 ? Items : 8;
        JP_ROLLED
        for (int first = rematerialized(thread_in_block()); first < int(count); first += batch * Threads) {
            JP_UNROLL
            for (int i = 0; i < batch; i++)
                if (i * int(Threads) < int(count) - first)
                    put(first + i * Threads, items[first + i * Threads]);
        }
    }

    // Sorts the first `count` items. Ends with a barrier.
    template <class Less> JP_DEVICE void sort(unsigned count, const Less &less, unsigned each = Items)
    {
        sort_each({0, count, thread_in_block()}, count, less, each);
    }

    // Each team sorts its slots, of which none has more than `longest`. Ends with a barrier.
    template <class Less>
    JP_DEVICE void sort_each(team team, unsigned longest, const Less &less, unsigned each = Items)
    {
        sort_own(team, less, each);
        auto clipped = [&](unsigned slot) { return slot < team.end ? slot : team.end; };
        JP_ROLLED
        for (unsigned width = 1; width * each < longest; width *= 2) {
            unsigned member = team.member & (2 * width - 1);
            unsigned begin = clipped(team.begin + (team.member - member) * each);
            merge_each({begin, clipped(begin + 2 * width * each), member}, clipped(begin + width * each),
                       less, each);
        }
    }

    // Merges the sorted runs that end at `ends`. Four runs must leave one thread's slots unused. Ends with a
    // barrier, if it had anything to do.
    template <unsigned Ways, class Less>
    JP_DEVICE void merge(const unsigned (&ends)[Ways], const Less &less, unsigned each = Items)
    {
        static_assert(Ways == 2 || Ways == 4);
        unsigned thread = thread_in_block();
        if constexpr (Ways == 2) {
            if (ends[0] > 0 && ends[1] > ends[0])
                merge_each({0, ends[1], thread}, ends[0], less, each);
        } else {
            unsigned first_threads = (ends[1] + each - 1) / each;
            bool first = thread < first_threads;
            merge_each(first ? team{0, ends[1], thread} : team{ends[1], ends[3], thread - first_threads},
                       first ? ends[0] : ends[2], less, each);
            merge<2>({ends[1], ends[3]}, less, each);
        }
    }

private:
    JP_DEVICE static unsigned own_count(team team, unsigned each)
    {
        return items_in_span(team.end, team.begin + team.member * each, each);
    }

    JP_DEVICE void put_own(team team, unsigned each, const T (&own)[Items])
    {
        T *first = items + team.begin + team.member * each;
        unsigned count = rematerialized(own_count(team, each));
        JP_UNROLL
        for (unsigned i = 0; i < Items; i++)
            if (i < count)
                assign(first[i], own[i]);
        block_barrier();
    }

    template <class Less> JP_DEVICE void sort_own(team team, const Less &less, unsigned each)
    {
        T own[Items];
        unsigned count = own_count(team, each);
        JP_UNROLL
        for (unsigned i = 0; i < Items; i++)
            own[i] = i < count ? items[team.begin + team.member * each + i] : T{};
        if constexpr (can<sorting_own, Less>)
            less.sort(own, count);
        else
            sort_in_registers(own, count, less, each);
        put_own(team, each, own);
    }

    // Each team merges its slots before `middle` with those after. Three barriers.
    template <class Less>
    JP_DEVICE void merge_each(team team, unsigned middle, const Less &less, unsigned each)
    {
        unsigned thread = thread_in_block(), rank = team.member * each, start = 0;
        bool works = own_count(team, each) > 0 && middle < team.end;
        T own[Items];
        if (works) {
            auto at = [&](unsigned slot) -> const T & { return items[slot]; };
            start = merge_path(team.begin, middle, team.end, rank, at, less);
            stops[thread] =
                take(own, start, middle, middle + rank - (start - team.begin), team.end, less, each);
        }
        disordered[thread] = 0;
        block_barrier();
        // Unless each thread starts where the one before stopped, `less` is no ordering, and items would
        // be lost. The team then leaves them as they are.
        if (works && team.member > 0 && start != stops[thread - 1])
            shared_add(&disordered[thread - team.member], 1);
        block_barrier();
        put_own(works && !disordered[thread - team.member] ? team : jp::team{}, each, own);
    }

    // Takes the least `each` of [a, a_end) and [b, b_end). Gives where `a` stopped.
    template <class Less>
    JP_DEVICE unsigned take(T (&own)[Items], unsigned a, unsigned a_end, unsigned b, unsigned b_end,
                            const Less &less, unsigned each) const
    {
        // In bytes, so that each read waits for as few steps as can be.
        constexpr unsigned size = sizeof(T);
        a *= size, a_end *= size, b *= size, b_end *= size;
        auto at = [&](unsigned bytes) { return (const T *)((const char *)items + bytes); };
        T first = JP_LOADED(*at(a)), second = JP_LOADED(*at(b));
        JP_UNROLL
        for (unsigned i = 0; i < Items; i++) {
            if (JP_IS_THREAD_ITEMS(i) && i == each)
                break;
            bool from_b = b < b_end && (a >= a_end || less(second, first));
            own[i] = JP_ONE_OF(from_b, second, first);
            T next = JP_LOADED(at(from_b ? b : a)[1]);
            a += from_b ? 0 : size;
            b += from_b ? size : 0;
            first = JP_ONE_OF(from_b, first, next);
            second = JP_ONE_OF(from_b, next, second);
        }
        return a / size;
    }
};
}
