// Spans that one block reduces or scans: whole segments, or one chunk of a long one. They are cut into
// slices, which the block's waves take a round at a time. A span's slices fold from left to right, so
// its bits do not depend on which other spans the block has.
#pragma once

#include "../wave/span_rows.h"
#include "look_back.h"

namespace jp
{
// A whole segment is chunk 0 of 1. Any other takes one round, and has look-back states at that address.
struct chunk_place {
    u64 index, count, states, segment_end;

    JP_DEVICE bool is_first() const { return index == 0; }
    JP_DEVICE bool is_last() const { return index + 1 == count; }
};

template <class Call> class block_spans
{
    using T = total_of<Call>;
    using window = span_rows<T, Call::rows, Call::run>;
    using slice_count = either<Call::scans, u64, u32>;
    static constexpr unsigned waves = Call::threads / wave_size;

    struct storage {
        chunk_place place;
        u32 counts[2]; // of alternate batches, so that an empty one needs no further barrier
        numbered_span spans[Call::threads];
        u8 slices[Call::threads]; // of a reduction's spans
        T totals[1 + waves];      // of what lies before the round, then of each wave's slice
    };
    storage &batch = shared<storage>();
    unsigned turn = 0;

    // A wave's part in a round. It has none if `items` is empty.
    struct slice {
        span items;
        unsigned at;             // its span's place in the batch
        unsigned earlier;        // slices of its segment, where all before this round count as one
        bool ends_span, goes_on; // if it is real, one of these holds
    };

    JP_DEVICE static u64 windows_in(span items)
    {
        return (items.end - start_for(items.begin) - 1) / window::size + 1;
    }

    // A scan holds a slice in registers. A reduction's can be longer, so no span has more than a round's.
    JP_DEVICE slice_count slices_at(unsigned at) const
    {
        return Call::scans ? windows_in(batch.spans[at]) : batch.slices[at];
    }

    JP_DEVICE void put(unsigned at, const numbered_span &items)
    {
        assign(batch.spans[at], items);
        if constexpr (!Call::scans)
            batch.slices[at] = windows_in(items) < waves ? windows_in(items) : waves;
    }

    JP_DEVICE slice cut(unsigned at, slice_count index, unsigned wave) const
    {
        span items = batch.spans[at];
        slice_count count = slices_at(at);
        u64 start = start_for(items.begin), first = index, end = index + 1;
        if (!Call::scans && count == waves) {
            first = first * windows_in(items) / waves;
            end = end * windows_in(items) / waves;
        }
        bool ends = index + 1 == count;
        return {{index ? start + first * window::size : items.begin,
                 ends ? items.end : start + end * window::size},
                at,
                index > wave || !batch.place.is_first() ? wave + 1 : unsigned(index),
                ends,
                !ends};
    }

    // Of the totals from `first` through `last`.
    JP_DEVICE T fold(const Call &call, unsigned first, unsigned last) const
    {
        T total = JP_LOADED(batch.totals[first]);
        JP_ROLLED
        while (first++ < last)
            total = call.combine(total, JP_LOADED(batch.totals[first]));
        return total;
    }

    // One whole wave calls it. Only a chunk that others follow is sure to have a slice for every wave.
    JP_DEVICE void find_prefix(const Call &call) const
    {
        const chunk_place &place = batch.place;
        look_back<T, Call::slot_words> earlier(global<u64>(place.states), place.count);
        T total{}, prefix{};
        if (!place.is_last())
            total = fold(call, 1, waves);
        if (!Call::scans && earlier.only_publish(place.index, total))
            return;
        if (earlier.before_tile(place.index, total, none(nullptr), call.combine, prefix) && lane_id() == 0)
            assign(batch.totals[0], prefix);
    }

    // All threads call it, each wave with its slice's total. Gives the total of the earlier slices, if
    // there are any and it is `wanted`. Two barriers, or in a chunk three.
    JP_DEVICE T before_slice(const Call &call, const slice &own, const T &total, bool wanted) const
    {
        unsigned wave = whole_wave_id();
        bool carries = wave == waves - 1 && own.goes_on;
        if (lane_id() == 0)
            assign(batch.totals[1 + wave], total);
        block_barrier();
        if (batch.place.count > 1) {
            if (wave == 0)
                find_prefix(call);
            block_barrier();
        }
        T before{};
        if (own.earlier && (wanted || carries))
            before = fold(call, 1 + wave - own.earlier, wave);
        block_barrier();
        if (carries && lane_id() == 0)
            assign(batch.totals[0], joined(call, own, before, total));
        return before;
    }

    JP_DEVICE static T joined(const Call &call, const slice &own, const T &before, T total)
    {
        if (own.earlier)
            total = call.combine(before, total);
        return total;
    }

    JP_DEVICE void reduce_round(const Call &call, const slice &own) const
    {
        typename window::rows_type rows;
        running_total<T> total;
        JP_ROLLED
        for (span left = own.items; left.begin < left.end; left.begin = start_for(left.begin) + window::size)
            total.add(window(rows, left).reduce(call.in, call.combine), call.combine);
        bool writes = own.ends_span && batch.place.is_last();
        T before = before_slice(call, own, total.value, writes);
        if (!writes || lane_id() > 0)
            return;
        T result = joined(call, own, before, total.value);
        if constexpr (present<decltype(call.init)>)
            result = call.combine(load(call.init, 0), result);
        call.out.write(batch.spans[own.at].number, result);
    }

    // For this block's next round, or for a chunk that some block will soon take.
    JP_DEVICE void fetch_ahead(const Call &call, const slice &own) const
    {
        bool in_chunk = batch.place.count > 1;
        u64 first = own.items.begin + (in_chunk ? tiles_ahead : 1) * tile_items;
        if (first + window::size <= (in_chunk ? batch.place.segment_end : batch.spans[own.at].end))
            prefetch<window::size>(call.in, first);
    }

    JP_DEVICE void scan_round(const Call &call, const slice &own) const
    {
        auto start = scan_start(call);
        typename window::rows_type rows;
        window items(rows, own.items);
        bool real = own.ends_span || own.goes_on;
        T total{};
        if (real) {
            items.load(call.in);
            fetch_ahead(call, own);
            if constexpr (present<decltype(start)>)
                if (!own.earlier)
                    items.with_first([&](T &item) { item = call.combine(load(start, 0), item); });
            total = items.template scan<Call::exclusive>(call.combine);
        }
        T before = before_slice(call, own, total, true);
        if (!real)
            return;
        if (own.earlier)
            items.template prepend<Call::exclusive>(before, call.combine);
        else if constexpr (Call::exclusive)
            items.with_first([&](T &item) { start.read(0, item); });
        items.store(call.out);
    }

public:
    static constexpr unsigned tile_items = waves * window::size;

    JP_DEVICE static u64 start_for(u64 begin) { return window::start_for(begin); }

    // All threads make one. One barrier.
    JP_DEVICE block_spans()
    {
        if (thread_in_block() == 0) {
            batch.counts[0] = batch.counts[1] = 0;
            batch.place.index = 0;
            batch.place.count = 1;
        }
        block_barrier();
    }

    // Any thread may add a segment, which must not be empty, to a batch.
    JP_DEVICE void add(const numbered_span &segment) { put(shared_add(&batch.counts[turn], 1), segment); }

    // A chunk is alone in its batch, and only chunks may follow it.
    JP_DEVICE void add(const numbered_span &chunk, const chunk_place &place)
    {
        put(0, chunk);
        assign(batch.place, place);
        batch.counts[turn] = 1;
    }

    // All threads call it, after a barrier that follows the batch's last `add`.
    JP_DEVICE void combine(const Call &call)
    {
        u32 &added = batch.counts[turn];
        turn ^= 1;
        unsigned count = uniform(added), at = 0;
        if (count == 0)
            return;
        unsigned wave = whole_wave_id();
        JP_ROLLED
        for (slice_count index = wave;; index += waves) {
            JP_ROLLED
            for (; at < count && index >= slices_at(at); at++)
                index -= slices_at(at);
            if (at == count && index >= wave)
                break; // the first wave has no slice either
            slice own{};
            if (at < count)
                own = cut(at, index, wave);
            if constexpr (Call::scans)
                scan_round(call, own);
            else
                reduce_round(call, own);
        }
        if (thread_in_block() == 0)
            added = 0;
        block_barrier();
    }
};
}
