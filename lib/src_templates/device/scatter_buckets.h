// Moves each tile's items to their buckets, stably.
#pragma once

#include "../block/striped.h"
#include "../block/hopeful_rank.h"
#include "list_buckets.h"

namespace jp
{
template <class Call> class bucket_scatter
{
    using sort = radix_sort<Call>;
    using key = typename sort::key;
    using value = typename sort::value;
    using ranking = block_hopeful_rank<Call::threads>;
    static constexpr unsigned threads = Call::threads, items = Call::scatter_items, tile_items = threads * items;
    static_assert(tile_items <= 1 << 16);

    // This class lives in shared memory. A tag is an item's bucket above its offset in the tile.
    u32 shifts[JP_MOST_BUCKETS]; // from a rank in the tile to a place in the output
    block_scan<u64, threads> scan;
    u32 is_unstable;
    union {
        struct {
            ranking ranks;
            u32 tags[1 + tile_items];
        } ranked;
        key keys[tile_items];
        value values[sort::has_values ? tile_items : 1];
    };

public:
    // All threads call it.
    JP_DEVICE void scatter(const Call &call, const jp_scatter_buckets_args &args,
                           const segment_buckets<Call> &segment, unsigned tile)
    {
        carried_columns<Call> columns(call);
        u64 first = segment.begin + tile * tile_items;
        unsigned valid = items_in_span(segment.size, tile * tile_items, tile_items);
        const u8 *buckets = global<u8>(args.item_buckets) + first;

        u32 tags[items];
        key own_keys[items];
        JP_ROLLED
        for (u32 again = 0;; again = 1) {
            load_buckets(buckets, valid, tags);
            auto places = places_of(segment, args.level.batch_tiles, tile);
            if constexpr (Call::x0 == 0)
                load_column(columns.keys, args.from.keys, first, valid, own_keys);
            else
                prefetch_column(columns.keys, args.from.keys, first, valid);
            if constexpr (sort::has_values && Call::x0 != 2)
                prefetch_column(columns.values, args.from.values, first, valid);
            if (sort_tags(tags, valid, places, rematerialized(again)))
                break;
        }
        if constexpr (Call::x0 != 0)
            load_column(columns.keys, args.from.keys, first, valid, own_keys);
        stage(own_keys, keys, valid);
        if constexpr (sort::has_values) {
            value own_values[items];
            load_column(columns.values, args.from.values, first, valid, own_values);
            write(tags, valid, keys, global<key>(args.to.keys));
            block_barrier();
            stage(own_values, values, valid);
            write(tags, valid, values, global<value>(args.to.values));
        } else {
            write(tags, valid, keys, global<key>(args.to.keys));
        }
    }

private:
    // Calls f(i, offset, whether that is below `valid`) for this thread's items. Those of a wave are neighbours.
    template <class F> JP_DEVICE static void each_held(unsigned valid, F f)
    {
        unsigned first = rematerialized(wave_id() * wave_size * items + lane_id());
        JP_UNROLL
        for (unsigned i = 0; i < items && (threads > 1 || i < valid); i++)
            f(i, u64(first) + i * wave_size, int(i * wave_size) < int(valid - first));
    }

    JP_DEVICE static void load_buckets(const u8 *buckets, unsigned valid, u32 (&held)[items])
    {
        each_held(valid, [&](unsigned i, u64 offset, bool is_real) { held[i] = is_real ? buckets[offset] : ranking::unused; });
    }

    template <class View, class T>
    JP_DEVICE static void load_column(const View &view, void *address, u64 first, unsigned valid, T (&held)[items])
    {
        sort::with(view, address, [&](const auto &from) {
            each_held(valid, [&](unsigned i, u64 offset, bool is_real) {
                assign(held[i], T{});
                if (is_real)
                    held[i] = load_widely(from, first + offset);
            });
        });
    }

    template <class View> JP_DEVICE static void prefetch_column(const View &view, void *address, u64 first, unsigned valid)
    {
        if constexpr (is_array<View>)
            prefetch_items<threads>((const item_of<View> *)address + first, valid);
    }

    // Where in each bucket the tile's items go, and the buckets' sizes.
    struct tile_places {
        per_digit<u32, threads> before, sizes;
    };

    JP_DEVICE static tile_places places_of(const segment_buckets<Call> &segment, unsigned batch_tiles, unsigned tile)
    {
        tile_places places{};
        unsigned in_batch = tile % batch_tiles;
        places.sizes.each([&](unsigned i, unsigned bucket) {
            if (bucket >= segment.buckets)
                return;
            places.sizes.values[i] = segment.row(JP_SIZES_ROW)[bucket];
            places.before.values[i] = segment.begin + segment.row(JP_FIRST_TILE_ROW + tile - in_batch)[bucket] +
                                      (in_batch ? segment.row(JP_FIRST_TILE_ROW + tile)[bucket] : 0);
        });
        return places;
    }

    // From the buckets of this thread's items to the tags of its ranks. False if those are out of order, which
    // cannot happen `again`. Ends with a barrier.
    JP_DEVICE bool sort_tags(u32 (&held)[items], unsigned valid, const tile_places &places, bool again)
    {
        ranking &ranks = ranked.ranks;
        u32 *tags = ranked.tags + 1;
        ranks.clear();
        wave_barrier();
        each_held(valid, [&](unsigned i, u64, bool) { ranks.count(held[i]); });
        auto starts = ranks.totals();
        if (thread_in_block() == 0)
            is_unstable = tags[-1] = 0;
        // One scan gives the buckets' starts in the tile and in the segment.
        per_digit<u64, threads> both;
        both.each([&](unsigned i, unsigned) { both.values[i] = u64(places.sizes.values[i]) << 32 | starts.values[i]; });
        both = both.exclusive_sum(scan);
        both.each([&](unsigned i, unsigned bucket) {
            starts.values[i] = u32(both.values[i]);
            shifts[bucket] = u32(both.values[i] >> 32) + places.before.values[i] - starts.values[i];
        });
        ranks.start_at(starts);

        auto tag_each = [&](auto rank_of) {
            constexpr unsigned batch = threads == 1 ? 1 : 4; // atomics in flight
            unsigned drawn[batch];
            each_held(valid, [&](unsigned i, unsigned offset, bool) {
                drawn[i % batch] = rank_of(held[i]);
                held[i] = held[i] * 0x10000 + offset;
                JP_UNROLL
                for (unsigned k = 0; k < batch; k++)
                    if (k <= i % batch && (i % batch == batch - 1 || i == items - 1))
                        tags[drawn[k]] = held[i - i % batch + k];
            });
        };
        if (wave_size > 1 && (again || ranks.is_crowded(held[items * 3 / 4])))
            tag_each([&](unsigned bucket) { return ranks.matched_rank(bucket); });
        else
            tag_each([&](unsigned bucket) { return ranks.any_rank(bucket); });
        block_barrier();
        bool descends = false;
        each_striped<threads, items>(valid, [&](unsigned i, u64 rank, bool) {
            held[i] = tags[rank];
            descends |= wave_size > 1 && held[i] < (tags - 1)[rank];
        });
        if (descends)
            shared_max(&is_unstable, 1);
        block_barrier();
        return !uniform(is_unstable);
    }

    // Ends with a barrier.
    template <class T> JP_DEVICE static void stage(const T (&held)[items], T *staged, unsigned valid)
    {
        each_held(valid, [&](unsigned i, u64 offset, bool) { assign(staged[offset], held[i]); });
        block_barrier();
    }

    template <class T> JP_DEVICE void write(const u32 (&tags)[items], unsigned valid, const T *staged, T *to) const
    {
        struct moved {
            u32 place;
            T item;
        };
        store_striped<threads, items>(
            valid,
            [&](unsigned i, unsigned rank, bool) {
                u32 tag = rematerialized(tags[i]);
                return moved{shifts[tag >> 16] + rank, JP_LOADED(staged[u16(tag)])};
            },
            [&](unsigned, u64, const moved &each) { store_widely(buffer(to), each.place, each.item); });
    }
};

// The first blocks list the buckets instead. A launch of their own would add to the time of short sorts.
template <class Call> JP_DEVICE void scatter_buckets(const Call &call, grid grid, jp_scatter_buckets_args args)
{
    if constexpr (Call::scatter_items > 0) {
        union storage {
            bucket_lister<Call> lister;
            bucket_scatter<Call> scatter;
        };
        auto &memory = shared<storage>();
        const jp_segment *segments = args.level.segments;
        const jp_segment_tile *tiles = args.level.tiles;
        if (grid.block < args.listing_blocks)
            return each_job(grid.block, args.listing_blocks, lengths_at(args.level).segments,
                            [&](unsigned i) { memory.lister.list(args, {segments[i], args.level}); });
        each_job(grid.block - args.listing_blocks, grid.blocks - args.listing_blocks, lengths_at(args.level).tiles,
                 [&](unsigned i) { memory.scatter.scatter(call, args, {tiles[i].segment, args.level}, tiles[i].index); });
    }
}
}
