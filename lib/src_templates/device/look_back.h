// Decoupled look-back (Merrill and Garland, 2016): a tile's prefix, from the aggregates and prefixes that
// earlier tiles have published. Unlike the paper's, it has a fixed shape.
//
// Tiles form groups of one wave's width. A tile scans the totals of the earlier tiles of its group, and a
// group's last tile publishes the group's total. The totals of earlier groups fold from left to right, so
// starting from whichever fold is already published gives the same bits: the result never depends on timing.
#pragma once

#include "../wave/scan.h"
#include "published.h"
#include "ticket.h"

namespace jp
{
// `states` is cleared scratch in slots of SlotWords: the ticket counter, one for each tile, one for each
// group.
template <class T, unsigned SlotWords> class look_back
{
    static_assert(SlotWords >= words_of<T>::count);
    enum kind : u32 { nothing, aggregate, inclusive_prefix };

    u64 *states;
    u64 tiles;

    JP_DEVICE u64 *tile_slot(u64 tile) const { return states + (1 + tile) * SlotWords; }
    JP_DEVICE u64 *group_slot(u64 group) const { return tile_slot(tiles + group); }

    JP_DEVICE static void publish(u64 *slot, kind what, const T &item)
    {
        if (lane_id() == 0)
            jp::publish(slot, what, item);
    }

    template <class Op> JP_DEVICE T before_group(u64 group, const Op &op) const
    {
        T item{};
        lane_mask from_start;
        for (;; pause()) {
            u32 seen = lane_id() < group ? peek(group_slot(group - 1 - lane_id()), item) : nothing;
            from_start = ballot(seen == inclusive_prefix);
            lane_mask nearer = ~from_start & (from_start - 1);
            if (!(ballot(seen == nothing) & nearer) && from_start)
                break;
        }
        unsigned lane = trailing_zeros(from_start);
        T total = from_lane(item, lane);
        JP_ROLLED
        while (lane-- > 0)
            total = op(total, from_lane(item, lane));
        return total;
    }

public:
    // A single tile needs no states.
    JP_DEVICE look_back(u64 *states, u64 tiles) : states(states), tiles(tiles) {}

    // All threads call it. One barrier.
    JP_DEVICE u64 take_tile(u64 &in_shared_memory) const
    {
        return tiles > 1 ? take_ticket(states, in_shared_memory) : 0;
    }

    // In place of before_tile, for a tile that needs no prefix. Gives false if later tiles need it to call
    // that.
    JP_DEVICE bool only_publish(u64 tile, const T &tile_total) const
    {
        bool suffices = tile + 1 < tiles && tile % wave_size != wave_size - 1;
        if (suffices)
            publish(tile_slot(tile), aggregate, tile_total);
        return suffices;
    }

    // One whole wave calls it, with the tile's total in every lane; the last tile's may be junk. If there is
    // anything before the tile, `init` included, sets `prefix` to it in every lane and gives true.
    template <class Init, class Op>
    JP_DEVICE bool before_tile(u64 tile, const T &tile_total, const Init &init, const Op &op, T &prefix) const
    {
        u64 group = tile / wave_size;
        unsigned place = tile % wave_size, lane = lane_id();
        bool followed = tile + 1 < tiles, ends_group = followed && place == wave_size - 1;
        if (followed && !ends_group)
            publish(tile_slot(tile), aggregate, tile_total);

        T through = tile_total;
        while (ballot(lane < place && peek(tile_slot(tile - place + lane), through) == nothing))
            pause();
        wave_inclusive_scan(through, op, lane < place || ends_group);
        if (ends_group)
            publish(group_slot(group), aggregate, from_lane(through, place));

        bool has_prefix = group > 0 || present<Init>;
        if (group > 0)
            prefix = before_group(group, op);
        else if constexpr (present<Init>)
            init.read(0, prefix);
        if (has_prefix && (lane < place || ends_group))
            through = op(prefix, through);
        if (ends_group)
            publish(group_slot(group), inclusive_prefix, from_lane(through, place));
        if (place > 0)
            prefix = from_lane(through, place - 1);
        return has_prefix || place > 0;
    }
};
}
