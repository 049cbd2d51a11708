// The threads that share a job: one wave, or the whole block. All of them call each function that waits.
#pragma once

#include "../wave/quickselect.h"

namespace jp
{
template <unsigned Threads> struct thread_group {
    static constexpr unsigned waves = Threads / wave_size, nothing = ~0u;

    // This struct lives in shared memory. `sum` and `pick` have one barrier each, so they must take turns.
    u32 sums[waves], picks[waves];

    JP_DEVICE static unsigned member() { return thread_in_block() % Threads; }

    // In the striped layout a thread has every Threads-th slot, and a mask has a bit for each of those.
    JP_DEVICE static u32 own_slots(unsigned count)
    {
        return u32((u64(1) << (count + Threads - 1 - member()) / Threads) - 1);
    }
    JP_DEVICE static unsigned first_slot(u32 mask) { return trailing_zeros(mask) * Threads + member(); }

    JP_DEVICE static void barrier()
    {
        if constexpr (waves == 1)
            wave_barrier();
        else
            block_barrier();
    }

    JP_DEVICE u32 sum(u32 count)
    {
        count = sum_in_wave(count);
        if constexpr (waves > 1) {
            transpose(sums, count);
            count = sum_in_wave(lane_id() < waves ? count : 0);
        }
        return count;
    }

    // One of the words that are offered. Some thread must offer more than `nothing`.
    JP_DEVICE u32 pick(u32 offer)
    {
        offer = pick_in_wave(offer);
        if constexpr (waves > 1) {
            transpose(picks, offer);
            offer = pick_in_wave(lane_id() < waves ? offer : nothing);
        }
        return offer;
    }

    // Lane i gets the item of wave i % waves, by way of shared memory. One barrier.
    template <class T> JP_DEVICE static void transpose(T *posted, T &item)
    {
        if (lane_id() == 0)
            assign(posted[wave_id()], item);
        block_barrier();
        assign(item, posted[lane_id() % waves]);
    }

private:
    JP_DEVICE static u32 sum_in_wave(u32 count)
    {
        return from_lane(wave_inclusive_sum(count), wave_size - 1);
    }

    JP_DEVICE static u32 pick_in_wave(u32 offer)
    {
        lane_mask offering = ballot(offer != nothing);
        return offering ? from_lane(offer, middle_lane(offering)) : nothing;
    }
};
}
