// Top-k of a segment that is shared among blocks. Every block makes the same guess, and copies the keys of
// its piece that pass it to a pool. Those are then ranked as in a sample sort, by a block for each bucket.
#pragma once

#include "../block/top_k.h"
#include "../thread/segments.h"
#include "selection.h"
#include "ticket.h"

namespace jp
{
// A cut segment's entries in the pool: the samplers' least, a claim for each output, and room for those that
// pass. So many may pass where neighbouring keys are alike, and of random keys less than a third do.
template <class Call> struct pool_layout {
    unsigned header, room;

    JP_DEVICE pool_layout(unsigned length, unsigned k)
        : header(Call::threads + k),
          room(items_in_span(length, 0u, (length < 1 << 22 ? length / 32 : 1 << 17) + 12 * k))
    {
    }
};

// A block's share of a segment.
template <class Call> struct cut_segment {
    static constexpr unsigned threads = Call::threads, deviations = 5; // one block makes up for a miss

    u64 segment = 0, begin = 0, *passed = nullptr;
    local_entry<Call> *sampled = nullptr;
    unsigned length = 0, k = 0, room = 0, number = 0, blocks = 0; // no blocks if this one has nothing to do
    bool is_cut = false;

    JP_DEVICE cut_segment(const Call &call, const jp_cutting &how, u32 block)
    {
        u64 place;
        if (how.list) {
            jp_cut *list = global<jp_cut>(how.list);
            if (block >= zeroed(how.counters)[0] || list[block].pieces == 0)
                return;
            segment = list[block].segment, place = list[block].place;
            number = block - list[block].first, blocks = list[block].pieces;
            passed = &list[block - number].passed;
        } else {
            blocks = how.blocks_each;
            segment = block / blocks, number = block % blocks;
            place = segment * how.pool_each;
            passed = zeroed(how.counters) + segment;
        }
        u64 n = how.n;
        if constexpr (has_counts<Call>)
            if (segments_left(call, n, segment + 1) <= segment) {
                blocks = 0;
                return;
            }
        span whole = segment_at(call, segment, n);
        begin = whole.begin, length = whole.length();
        k = items_in_span(how.k, 0ul, length);
        sampled = global<local_entry<Call>>(how.pool) + place;
        pool_layout<Call> wanted(length, k);
        room = items_in_span(how.pool_each, u64(wanted.header), wanted.room);
        is_cut = length >= how.shortest && room >= (wanted.room < length ? wanted.room / 3 : length);
    }

    JP_DEVICE u32 *claims() const { return (u32 *)(sampled + threads); }
    JP_DEVICE local_entry<Call> *entries() const { return sampled + threads + k; }
};

constexpr u32 no_entry = ~0u; // as an offset

// All lanes call it, and all get the first in order of those in the first `Lanes`.
template <unsigned Lanes = wave_size, class Call>
JP_DEVICE local_entry<Call> first_in_wave(local_entry<Call> own, const local_ranking<Call> &before)
{
    wave_inclusive_scan<Lanes>(own, [&](const local_entry<Call> &a, const local_entry<Call> &b) {
        bool takes_b = a.offset == no_entry || (b.offset != no_entry && before(b, a));
        return local_entry<Call>(JP_ONE_OF(takes_b, b, a));
    });
    return from_lane(own, Lanes - 1);
}

// Where a sample of the usual size would let too many pass, each sampler is a whole wave.
template <class Call> JP_DEVICE void sample_widely(const Call &call, grid grid, jp_sample_widely_args args)
{
    constexpr unsigned count = Call::threads, waves = Call::threads / wave_size;
    cut_segment<Call> cut(call, args.cutting, grid.block);
    if (!cut.is_cut)
        return;
    local_ranking<Call> segment{call, cut.begin, cut.length};
    guess_plan<Call::threads> plan(cut.length, cut.k, cut.deviations, true);
    JP_ROLLED
    for (unsigned sampler = cut.number * waves + whole_wave_id();
         plan.items > plan.most_items && sampler < count; sampler += cut.blocks * waves) {
        local_entry<Call> least = first_in_wave(
            least_sampled<4>(segment, lane_id() * count + sampler, wave_size * count, plan.items / wave_size),
            segment);
        if (lane_id() == 0)
            assign(cut.sampled[sampler], least);
    }
}

// Buckets claim the outputs that they write. If the comparator is no ordering they may leave gaps, so each
// output starts with a real pair.
template <class Call>
JP_DEVICE void prepare_outputs(const Call &call, const cut_segment<Call> &cut, u64 place)
{
    JP_ROLLED
    for (unsigned first = cut.number * Call::threads; first < cut.k; first += cut.blocks * Call::threads) {
        unsigned count = items_in_span(cut.k, first, Call::threads);
        auto from = [&](unsigned i) { return cut.begin + first + i; };
        auto to = [&](unsigned i) { return place + first + i; };
        move_items<Call::threads>(call.keys, call.out_keys, count, from, to);
        if constexpr (present<decltype(call.values)>)
            move_items<Call::threads>(call.values, call.out_values, count, from, to);
        if (thread_in_block() < count)
            cut.claims()[first + thread_in_block()] = 0;
    }
}

// A piece is every so many of the segment's tiles, so that pieces share a range of good keys.
template <class Call> JP_DEVICE void filter_pieces(const Call &call, grid grid, jp_filter_pieces_args args)
{
    constexpr unsigned threads = Call::threads, tile = threads * Call::block_keys;
    zero_other_buffer<threads>(args.cutting.counters, grid);
    cut_segment<Call> cut(call, args.cutting, grid.block);
    if (!cut.is_cut)
        return;
    if constexpr (is_counted<Call>) {
        // Each block takes the sample, so no more stay than a plain call would launch.
        cut.blocks = clamped(cut.blocks, cut.length / JP_LEAST_PIECE_ITEMS + 1);
        if (counted(call.counts, args.cutting.n) <= JP_MOST_EVEN_ITEMS)
            cut.blocks = clamped(cut.blocks, JP_MOST_SAMPLING_PIECES);
        if (cut.number >= cut.blocks)
            return;
    }
    local_ranking<Call> segment{call, cut.begin, cut.length};
    constexpr unsigned least_step = threads * keys_to_a_step;
    unsigned step = items_in_span((cut.length / cut.blocks / least_step + 1) * least_step, 0u, tile);
    unsigned begin = cut.number * step;
    prefetch_tile<threads, Call::block_keys>(segment, begin);
    guess_plan<threads> plan(cut.length, cut.k, cut.deviations, args.wide);
    window<Call> bounds{{}, {}, false, plan.rank > 0};
    if (bounds.has_high)
        bounds.high = shared<guesser<Call, threads, 4>>().guess(
            segment, plan, plan.items > plan.most_items ? cut.sampled : nullptr);
    JP_ROLLED
    for (unsigned first = begin, ahead = 0; first < cut.length; first += cut.blocks * step) {
        unsigned valid = items_in_span(cut.length, first, step);
        u32 passing = thread_group<threads>::own_slots(valid);
        if constexpr (Call::holds_keys) {
            key_tile<Call, threads, Call::block_keys> keys;
            keys.load(segment, first, valid);
            passing &= bounds.has_high ? ~keys.after(call, bounds.high) : ~0u;
        } else {
            passing = entry_source<Call>{nullptr, cut.length}.template inside<threads>(
                segment, first, passing, bounds, ahead);
        }
        if (!ballot(passing))
            continue;
        unsigned through = wave_inclusive_sum(count_bits(passing)), place = 0;
        if (lane_id() == wave_size - 1)
            place = device_add(cut.passed, u64(through));
        place = from_lane(place, wave_size - 1) + through - count_bits(passing);
        JP_ROLLED
        for (; passing && place < cut.room; passing &= passing - 1)
            cut.entries()[place++] = segment.at(first + thread_group<threads>::first_slot(passing));
    }
    prepare_outputs(call, cut, cut.segment * args.cutting.k);
}

// All threads call it. Bucket 0 has the least entries. Each other begins after a splitter of its own, and
// ends at the next splitter in order. One barrier.
template <class Call>
JP_DEVICE window<Call> bucket_bounds(const local_ranking<Call> &segment, entry_source<Call> source,
                                     unsigned bucket, unsigned buckets)
{
    using group = thread_group<Call::threads>;
    struct storage {
        local_entry<Call> of_wave[group::waves];
    };
    auto splitter = [&](unsigned number) {
        return JP_LOADED(source.entries[number * (source.count / buckets)]);
    };
    local_entry<Call> low = splitter(bucket),
                      own = splitter(thread_in_block() < buckets ? thread_in_block() : 0);
    if (thread_in_block() - 1 >= buckets - 1 || (bucket > 0 && !segment(low, own)))
        own.offset = no_entry;
    own = first_in_wave(own, segment);
    group::transpose(shared<storage>().of_wave, own);
    own = first_in_wave<group::waves>(own, segment);
    return {JP_LOADED(low), JP_LOADED(own), bucket > 0, own.offset != no_entry};
}
}
