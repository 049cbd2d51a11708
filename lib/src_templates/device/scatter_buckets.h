// Moves each tile's items to their buckets, stably wherever that can show.
#pragma once

#include "../block/hopeful_rank.h"
#include "bucket_map.h"
#include "list_buckets.h"

namespace jp
{
template <class Call> class bucket_scatter
{
    using order_type = sample_order<Call>;
    using key = carried_key<Call>;
    using value = carried_value<Call>;
    using ranking = block_hopeful_rank<Call::threads, Call::hopes>;
    static constexpr unsigned threads = Call::threads, items = Call::scatter_items,
                              tile_items = threads * items;
    static_assert(tile_items <= 1 << 16);
    static constexpr bool may_be_alike = Call::ties_are_alike || looks_for_twins<Call>;
    static constexpr unsigned slots = JP_MOST_BUCKETS + may_be_alike;

    // The bucket of a place past the tile's end. Without a stable order, it cannot be one that real items
    // have.
    JP_DEVICE static unsigned unused(bool are_alike) { return ranking::unused + are_alike; }

    // This class lives in shared memory. A tag is an item's bucket above its offset in the tile.
    u32 shifts[slots]; // from a rank in the tile to a place in the output
    block_scan<u64, threads> scan;
    u32 is_unstable, has_changed;
    union {
        struct {
            bucket_map<Call> map;
            ranking ranks;
            u32 counters[slots];
            u8 buckets[order_type::by_numbers ? 1 : tile_items];
        } ranked;
        u32 padded_tags[1 + tile_items];
        key keys[tile_items];
        value values[carries_values<Call> ? tile_items : 1];
    };

public:
    // All threads call it.
    JP_DEVICE void scatter(const Call &call, const jp_scatter_buckets_args &args,
                           const segment_buckets<Call> &segment, unsigned tile)
    {
        carried_columns<Call> columns(call);
        u64 first = segment.begin + tile * tile_items;
        unsigned valid = items_in_span(segment.size, tile * tile_items, tile_items);
        order_type order(call, args.level.mask);
        bool are_alike = Call::ties_are_alike ||
                         (looks_for_twins<Call> && !global<jp_list_lengths>(args.level.lengths)->has_twins);
        u32 tags[items];
        key own_keys[items];
        JP_ROLLED
        for (u32 again = 0;; again = 1) {
            if constexpr (order_type::by_numbers)
                load_column<harmless_filler<Call>>(columns.keys, args.from.keys, first, valid, own_keys);
            tile_places places = places_of(segment, args.level.batch_tiles, tile);
            ranked.map.load(order, segment);
            if (segment.map != JP_EVENLY)
                block_barrier();
            if constexpr (order_type::by_numbers) {
                ranked.map.classify(order, segment, own_keys, tags);
            } else {
                classify_in_memory(call, order, segment, args.from.keys, first, valid, places.own);
                each_held(valid, [&](unsigned i, u64 offset, bool) { tags[i] = ranked.buckets[offset]; });
                load_column(columns.keys, args.from.keys, first, valid, own_keys);
            }
            if (valid < tile_items)
                each_held(valid, [&](unsigned i, u64, bool is_real) {
                    tags[i] = is_real ? tags[i] : unused(are_alike);
                });
            if (sort_tags(tags, valid, places, are_alike, rematerialized(again)))
                break;
        }
        stage(own_keys, keys, valid);
        write(tags, valid, keys, global<key>(args.to.keys));
        // Reading the values any sooner slows the keys' stores by more than it gains.
        if constexpr (carries_values<Call>) {
            value own_values[items];
            load_column(columns.values, args.from.values, first, valid, own_values);
            block_barrier();
            stage(own_values, values, valid);
            write(tags, valid, values, global<value>(args.to.values));
        }
    }

private:
    // Calls f(i, offset, whether that is below `valid`) for this thread's items, or for its ranks. Those of a
    // wave are neighbours, so that two halves of a sector are written one straight after the other.
    template <class F> JP_DEVICE static void each_held(unsigned valid, F f)
    {
        each_wave_striped<threads, items>(valid, f);
    }

    // Short keys with values scatter 3% sooner on NVIDIA if their loads are held back.
    static constexpr bool holds_back = sizeof(key) <= sizeof(u32) && carries_values<Call>;

    template <filler Filler = filler::zeros, class View, class T>
    JP_DEVICE static void load_column(const View &view, void *address, u64 first, unsigned valid,
                                      T (&held)[items])
    {
        with_address(view, address, [&](const auto &from) {
            load_rows<wave_size, holds_back ? filler::first_item : Filler>(
                from, first, first_wave_striped<items>(), valid, held);
        });
    }

    // A comparator is compiled only a few times. If its answers differ from those that were counted, the
    // items fill the `counted` places as they come, so that none is lost. Ends with a barrier.
    JP_DEVICE void classify_in_memory(const Call &call, const order_type &order,
                                      const segment_buckets<Call> &segment, void *keys_at, u64 first,
                                      unsigned valid, const per_digit<u32, threads> &counted)
    {
        counted.each([&](unsigned i, unsigned bucket) { ranked.counters[bucket] = -counted.values[i]; });
        if (thread_in_block() == 0)
            has_changed = 0;
        block_barrier();
        ranked.map.each_bucket(call, order, segment, keys_at, first, valid,
                               [&](unsigned offset, unsigned bucket) {
                                   if (bucket < JP_MOST_BUCKETS) {
                                       ranked.buckets[offset] = bucket;
                                       shared_add(&ranked.counters[bucket], 1);
                                   }
                               });
        block_barrier();
        counted.each([&](unsigned, unsigned bucket) {
            if (ranked.counters[bucket])
                shared_max(&has_changed, 1);
        });
        block_barrier();
        if (!uniform(has_changed))
            return;
        auto starts = counted.exclusive_sum(ranked.ranks.scan);
        counted.each([&](unsigned i, unsigned bucket) {
            JP_ROLLED
            for (unsigned k = 0; k < counted.values[i]; k++)
                ranked.buckets[starts.values[i] + k] = bucket;
        });
        block_barrier();
    }

    // For each bucket: its size, where in it the tile's items go, and how many those are.
    struct tile_places {
        per_digit<u32, threads> sizes, before, own;
    };

    JP_DEVICE static tile_places places_of(const segment_buckets<Call> &segment, unsigned batch_tiles,
                                           unsigned tile)
    {
        tile_places places{};
        unsigned in_batch = tile % batch_tiles, next_in_batch = in_batch + 1 < batch_tiles ? in_batch + 1 : 0;
        places.sizes.each([&](unsigned i, unsigned bucket) {
            if (bucket >= segment.buckets)
                return;
            auto before = [&](unsigned index, unsigned in_batch) {
                return segment.tile_row(index - in_batch)[bucket] +
                       (in_batch ? segment.tile_row(index)[bucket] : 0);
            };
            u32 size = segment.sizes()[bucket], earlier = before(tile, in_batch);
            places.sizes.values[i] = size;
            places.before.values[i] = segment.begin + earlier;
            if constexpr (may_be_alike || !order_type::by_numbers)
                places.own.values[i] =
                    (tile + 1 < segment.tiles() ? before(tile + 1, next_in_batch) : size) - earlier;
        });
        return places;
    }

    // Sets the shifts, and the first ranks in each bucket. Ends with a barrier.
    JP_DEVICE void start_counters(const u32 (&buckets)[items], unsigned valid, const tile_places &places,
                                  bool are_alike)
    {
        ranking &ranks = ranked.ranks;
        auto starts = places.own;
        if (!Call::ties_are_alike && !(may_be_alike && are_alike)) {
            ranks.clear();
            wave_barrier();
            each_held(valid, [&](unsigned i, u64, bool) { ranks.count(buckets[i]); });
            starts = ranks.totals();
        }
        // One scan gives the buckets' starts in the tile and in the segment.
        per_digit<u64, threads> both;
        both.each([&](unsigned i, unsigned) {
            both.values[i] = u64(places.sizes.values[i]) << 32 | starts.values[i];
        });
        both = both.exclusive_sum(scan);
        both.each([&](unsigned i, unsigned bucket) {
            starts.values[i] = u32(both.values[i]);
            shifts[bucket] = u32(both.values[i] >> 32) + places.before.values[i] - starts.values[i];
        });
        // Where order cannot show, the waves share their counters.
        if (Call::ties_are_alike || (may_be_alike && are_alike)) {
            starts.each([&](unsigned i, unsigned bucket) { ranked.counters[bucket] = starts.values[i]; });
            if (thread_in_block() == 0)
                ranked.counters[slots - 1] = valid;
            block_barrier();
        } else {
            ranks.start_at(starts);
        }
    }

    // From the buckets of this thread's items to the tags of its ranks. False if those are out of order,
    // which cannot happen `again`. Ends with a barrier.
    JP_DEVICE bool sort_tags(u32 (&held)[items], unsigned valid, const tile_places &places, bool are_alike,
                             bool again)
    {
        start_counters(held, valid, places, are_alike);
        auto rank_all = [&](auto rank_of) {
            each_held(valid, [&](unsigned i, u64, bool) {
                held[i] = rematerialized(held[i] * 0x10000 + rank_of(held[i]));
            });
        };
        if constexpr (may_be_alike)
            ranking::draw_each(are_alike ? ranked.counters : ranked.ranks.own_counters(), again,
                               held[items * 3 / 4], rank_all);
        else
            ranked.ranks.rank_each(again, held[items * 3 / 4], rank_all);
        u32 *tags = padded_tags + 1;
        block_barrier();
        if (thread_in_block() == 0)
            is_unstable = tags[-1] = 0;
        each_held(valid, [&](unsigned i, unsigned offset, bool) {
            u32 both = rematerialized(held[i]);
            tags[u16(both)] = (both & ~0xffff) + offset;
        });
        block_barrier();
        bool descends = false;
        const bool checks_order = Call::hopes && !Call::ties_are_alike && !(may_be_alike && are_alike);
        each_held(valid, [&](unsigned i, u64 rank, bool) { held[i] = tags[rank]; });
        if (checks_order)
            each_held(valid, [&](unsigned i, u64 rank, bool) { descends |= held[i] < (tags - 1)[rank]; });
        if (descends)
            shared_max(&is_unstable, 1);
        block_barrier();
        return !checks_order || !uniform(is_unstable);
    }

    // Ends with a barrier.
    template <class T> JP_DEVICE static void stage(const T (&held)[items], T *staged, unsigned valid)
    {
        each_held(valid, [&](unsigned i, u64 offset, bool) { assign(staged[offset], held[i]); });
        block_barrier();
    }

    template <class T>
    JP_DEVICE void write(const u32 (&tags)[items], unsigned valid, const T *staged, T *to) const
    {
        struct moved {
            u32 place;
            T item;
        };
        store_rows<items, wave_size>(
            first_wave_striped<items>(), valid,
            [&](unsigned i, unsigned rank, bool) {
                u32 tag = rematerialized(tags[i]);
                return moved{shifts[tag >> 16] + rank, JP_LOADED(staged[u16(tag)])};
            },
            [&](unsigned, u64, const moved &each) { store_widely(buffer(to), each.place, each.item); });
    }
};

// The first blocks list the buckets instead. A launch of their own would add to the time of short sorts.
template <class Call>
JP_DEVICE void scatter_buckets(const Call &call, grid grid, jp_scatter_buckets_args args)
{
    if constexpr (Call::scatter_items > 0) {
        union storage {
            bucket_lister<Call> lister;
            bucket_scatter<Call> scatter;
        };
        auto &memory = shared<storage>();
        const jp_sampled_segment *segments = args.level.segments;
        if (grid.block < args.listing_blocks) {
            for (unsigned i : jobs{u32(grid.block), args.listing_blocks, lengths_at(args.level).segments}) {
                memory.lister.list({call, args.level.mask}, args, {segments[i], args.level});
            }
            return;
        }
        cut_batches<Call>(args.level);
        for (unsigned i : jobs{u32(grid.block) - args.listing_blocks, u32(grid.blocks) - args.listing_blocks,
                               lengths_at(args.level).tiles}) {
            auto tile = segment_tile<Call>::at(args.level, i);
            memory.scatter.scatter(call, args, tile.segment, tile.index);
        }
    }
}
}
