// One pass over an input, in which each wave takes a share and learns the total of all shares before it.
#pragma once

#include "../block/scan.h"
#include "look_back.h"

namespace jp
{
// `states` is what the host's jpi_zeroed gave. All threads of a block make one, which
// takes the block's tile. One barrier.
template <class T, class Call> class tile_prefix
{
    struct storage {
        block_scan<T, Call::threads> scan;
        u64 ticket;
    };
    look_back<T, Call::slot_words> earlier;
    const unsigned wave = whole_wave_id();

public:
    static constexpr unsigned waves = Call::threads / wave_size;
    const u64 tile;

    JP_DEVICE tile_prefix(u64 states, u64 tiles)
        : earlier(zeroed(states), tiles), tile(earlier.take_tile(shared<storage>().ticket))
    {
        zero_other_buffer<Call::threads>(states, {tile, tiles});
    }

    JP_DEVICE u64 share() const { return tile * waves + wave; }

    // While blocks wait for their prefix they load nothing. Fetching a later tile's items keeps the memory
    // busy.
    template <unsigned ShareItems, class... Views>
    JP_DEVICE void fetch_ahead(u64 n, const Views &...views) const
    {
        u64 first = (share() + tiles_ahead * waves) * ShareItems;
        if (first + ShareItems <= n)
            (prefetch<ShareItems>(views, first), ...);
    }

    // All threads call it, with their wave's total in its last lane; those of the first `real_waves` are
    // real. With no `init`, the very first wave gets zeros. Two barriers.
    template <class Op, class Init = none>
    JP_DEVICE T before_wave(const T &total, const Op &op, unsigned real_waves = waves,
                            const Init &init = none(nullptr)) const
    {
        auto &scan = shared<storage>().scan;
        T through = scan.through_waves(total, real_waves, op), prefix{};
        if (wave == 0) {
            T tile_total = from_lane(through, waves - 1);
            if (earlier.before_tile(tile, tile_total, init, op, prefix) && lane_id() < real_waves)
                through = op(prefix, through);
        }
        return scan.before_wave(through, prefix);
    }
};
}
