// Merging runs in device memory by merge path (Green, McColl and Bader, 2012). One launch partitions: it
// finds where each tile of the result starts in each run. The next merges the tiles.
#pragma once

#include "../block/merge_sort.h"
#include "../wave/merge_cuts.h"
#include "kernel.h"
#include "merge_sort_interface.h"

namespace jp
{
// One for each tile, in scratch.
template <unsigned Ways> struct tile_start {
    cut<Ways> place;
    // In a merge's first tile: the merge's stamp if its tiles do not follow each other in every run. `less`
    // is then no ordering, and the runs are copied unmerged, so that no item is lost.
    u64 disordered;
};

static_assert(sizeof(tile_start<JP_SORT_WAYS>) == JP_TILE_START_BYTES(JP_SORT_WAYS));

template <unsigned Ways> struct merge_tile {
    runs<Ways> inputs;
    u64 number, first_number; // its own place in the table of starts, and that of its merge's first tile
    u64 rank;                 // of its first item in the merge
    unsigned count;           // 0 for a tile with nothing to do
    u64 stamp;                // not 0, and not yet in the table

    JP_DEVICE bool is_last() const { return rank + count == inputs.length(); }

    JP_DEVICE cut_pair<Ways> edges(const tile_start<Ways> *starts) const
    {
        return {edge(starts, 0), edge(starts, 1)};
    }

    // Where it starts, or for `after` = 1 where it ends. A merge of one tile needs no table.
    JP_DEVICE cut<Ways> edge(const tile_start<Ways> *starts, unsigned after) const
    {
        bool outer = after ? is_last() : rank == 0;
        cut<Ways> unmerged = inputs.unmerged_cut(rank + after * count);
        if (outer)
            return unmerged;
        cut<Ways> merged = starts[number + after].place;
        return starts[first_number].disordered == stamp ? unmerged : merged;
    }
};

template <unsigned Threads>
constexpr unsigned cutting_waves =
    Threads / wave_size < JP_MOST_CUTTING_WAVES ? Threads / wave_size : JP_MOST_CUTTING_WAVES;

// These fill the table for tile_at(0) to tile_at(tiles - 1). Any number of blocks will do.

// A thread for each tile reads the least, which suits many tiles.
template <unsigned Threads, unsigned Ways, class TileAt, class KeyAt, class Less>
JP_DEVICE void find_starts_by_threads(grid grid, u64 tiles, tile_start<Ways> *starts, TileAt tile_at,
                                      KeyAt key_at, const Less &less)
{
    // A wave's last lane only tells where the tile before it ends.
    constexpr unsigned waves = cutting_waves<Threads>, wave_tiles = wave_size - 1;
    JP_ROLLED
    for (u64 first = (grid.block * waves + wave_id()) * wave_tiles; first < tiles;
         first += grid.blocks * waves * wave_tiles) {
        merge_tile<Ways> tile = first + lane_id() < tiles ? tile_at(first + lane_id()) : merge_tile<Ways>{};
        cut<Ways> start = tile.inputs.merged_cut(tile.count ? tile.rank : 0, key_at, less);
        cut<Ways> end = from_next_lane(start);
        if (tile.count == 0 || lane_id() == wave_tiles)
            continue;
        starts[tile.number].place = start;
        if (!tile.is_last() && !start.precedes(end))
            device_store(&starts[tile.first_number].disordered, tile.stamp);
    }
}

template <unsigned Threads, unsigned Ways, class TileAt, class KeyAt, class Less>
JP_DEVICE void find_starts_by_waves(grid grid, u64 tiles, tile_start<Ways> *starts, TileAt tile_at,
                                    KeyAt key_at, const Less &less)
{
    constexpr unsigned waves = cutting_waves<Threads>;
    struct storage {
        wave_merge_cuts<bare<decltype(key_at(0))>, Ways> cuts[waves];
    };
    unsigned wave = whole_wave_id();
    JP_ROLLED
    for (u64 number = grid.block * waves + wave; number < tiles; number += grid.blocks * waves) {
        merge_tile<Ways> tile = tile_at(number);
        if (tile.count == 0)
            continue;
        auto cuts =
            shared<storage>().cuts[wave].find(tile.inputs, tile.rank, tile.rank + tile.count, key_at, less);
        if (lane_id() > 0)
            continue;
        // Whatever `less` answers, the table holds only cuts of the right rank.
        cut<Ways> unmerged = tile.inputs.unmerged_cut(tile.rank);
        bool has_rank = cuts.low.items_since(unmerged) == 0;
        starts[number].place = JP_ONE_OF(has_rank, cuts.low, unmerged);
        if (!has_rank || !cuts.low.precedes(cuts.high))
            device_store(&starts[tile.first_number].disordered, tile.stamp);
    }
}

template <unsigned Threads, unsigned Ways, class TileAt, class KeyAt, class Less>
JP_DEVICE void find_starts(grid grid, u64 tiles, bool by_waves, tile_start<Ways> *starts, TileAt tile_at,
                           KeyAt key_at, const Less &less)
{
    if (wave_id() >= cutting_waves<Threads>)
        return;
    if (by_waves)
        return find_starts_by_waves<Threads>(grid, tiles, starts, tile_at, key_at, less);
    find_starts_by_threads<Threads>(grid, tiles, starts, tile_at, key_at, less);
}

// In place of find_starts and its launch, for a `less` that is sure to be an ordering. All threads call it.
// One barrier.
template <unsigned Ways, class KeyAt, class Less>
JP_DEVICE cut_pair<Ways> find_own_edges(const merge_tile<Ways> &tile, KeyAt key_at, const Less &less)
{
    struct storage {
        wave_merge_cuts<bare<decltype(key_at(0))>, Ways> cuts;
        cut_pair<Ways> found;
    };
    auto &memory = shared<storage>();
    if (whole_wave_id() == 0) {
        cut_pair<Ways> found = memory.cuts.find(tile.inputs, tile.rank, tile.rank + tile.count, key_at, less);
        if (lane_id() == 0)
            memory.found = found;
    }
    block_barrier();
    return memory.found;
}

// All threads call it. Leaves the tile's items in `memory`, merged, and ends with a barrier.
template <class Memory, unsigned Ways, class Fetch, class Less>
JP_DEVICE void load_merged(Memory &memory, const merge_tile<Ways> &tile, cut_pair<Ways> edges, Fetch fetch,
                           const Less &less, unsigned each)
{
    cut<Ways> start = edges.low, end = edges.high;
    // Only a comparator that changes its answers, or segments that overlap, lead to this.
    if (!start.precedes(end) || end.items_since(start) != tile.count) {
        start = tile.inputs.unmerged_cut(tile.rank);
        end = tile.inputs.unmerged_cut(tile.rank + tile.count);
    }
    unsigned ends[Ways], slots = 0;
    u64 shifts[Ways];
    JP_UNROLL
    for (unsigned way = 0; way < Ways; way++) {
        shifts[way] = start.at[way] - slots;
        ends[way] = slots += unsigned(end.at[way] - start.at[way]);
    }
    memory.fill(tile.count, [&](unsigned slot) {
        u64 shift = shifts[0];
        JP_UNROLL
        for (unsigned way = 1; way < Ways; way++)
            shift = JP_ONE_OF(slot < ends[way - 1], shift, shifts[way]);
        return fetch(shift + slot);
    });
    memory.merge(ends, less, each);
}
}
