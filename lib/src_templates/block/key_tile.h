// A tile of a selection's keys, striped over the registers of a wave or a block. No barriers.
#pragma once

#include "../thread/ranking.h"
#include "thread_group.h"

namespace jp
{
constexpr unsigned keys_to_a_step = 8;

template <class Call, unsigned Threads, unsigned Count> class key_tile
{
    static_assert(Count <= 32);
    using group = thread_group<Threads>;
    selected_key<Call> keys[Count];
    unsigned first = 0, valid = 0;

    // A short tile takes fewer steps, unless that would put its keys on the stack.
    template <class F> JP_DEVICE void each(F f) const
    {
        unsigned end = rematerialized(valid);
        JP_UNROLL
        for (unsigned i = 0; i < Count; i++) {
            if (!goes_by_parts<selected_key<Call>> && i > 0 && i % keys_to_a_step == 0 && i * Threads >= end)
                break;
            f(i);
        }
    }

    template <class Test> JP_DEVICE u32 passing(Test test) const
    {
        u32 bits = 0;
        each(
            [&](unsigned i) { bits += rematerialized(test(JP_LOADED(keys[i]))) << i; }); // as in wave/marks.h
        return bits;
    }

public:
    // Slots past the end repeat the thread's first key, so that the comparator needs no guards.
    JP_DEVICE void load(const local_ranking<Call> &segment, unsigned from, unsigned count)
    {
        first = from;
        valid = count;
        u64 start = segment.first + first;
        if (valid == Count * Threads) {
            JP_UNROLL
            for (unsigned i = 0; i < Count; i++)
                segment.call.keys.read(start + group::member() + i * Threads, keys[i]);
            return;
        }
        JP_UNROLL
        for (unsigned i = 0; i < Count; i++)
            assign(keys[i], selected_key<Call>{}); // or those of the tile before stay in registers
        unsigned repeated = group::member() < valid ? group::member() : 0;
        each([&](unsigned i) {
            unsigned slot = group::member() + i * Threads;
            segment.call.keys.read(start + (slot < valid ? slot : repeated), keys[i]);
        });
    }

    // Of this thread's keys, of which there must be one.
    JP_DEVICE local_entry<Call> least(const Call &call) const
    {
        selected_key<Call> key = JP_LOADED(keys[0]);
        unsigned at = 0;
        each([&](unsigned i) {
            bool is_less = i > 0 && ordering(call.less)(JP_LOADED(keys[i]), key);
            key = JP_ONE_OF(is_less, keys[i], key);
            at = is_less ? i * Threads : at;
        });
        return {key, first + group::member() + at};
    }

    // A mask of this thread's slots that come after `bound`. Most tiles lie to one side of its index, and so
    // need only one of the two tests.
    JP_DEVICE u32 after(const Call &call, const local_entry<Call> &bound) const
    {
        unsigned leading = items_in_span(bound.offset + 1, first, valid);
        u32 winning_ties = group::own_slots(leading), later = 0;
        if (leading > 0)
            later =
                winning_ties & passing([&](const auto &key) { return ordering(call.less)(bound.key, key); });
        if (leading < valid)
            later |= ~winning_ties &
                     ~passing([&](const auto &key) { return ordering(call.less)(key, bound.key); });
        return later;
    }
};

// Asks for a tile that the group will soon load, if it is whole.
template <unsigned Threads, unsigned Count, class Call>
JP_DEVICE void prefetch_tile(const local_ranking<Call> &segment, unsigned first)
{
    constexpr unsigned wave_items = Count * wave_size;
    if (first + Threads * Count <= segment.count)
        prefetch<wave_items>(segment.call.keys, segment.first + first +
                                                    thread_group<Threads>::member() / wave_size * wave_items);
}
}
