// thread/merge.h's merged_cut by a wave, which waits for memory far less often than a thread. Each half of
// the wave finds one cut. In a round it reads several items ahead in each run, and passes the least of them.
#pragma once

#include "../thread/in_registers.h"
#include "../thread/merge.h"
#include "shuffle.h"

namespace jp
{
template <class T, unsigned Ways> class wave_merge_cuts
{
    static constexpr unsigned half_lanes = wave_size / 2, run_lanes = half_lanes / Ways;

    static constexpr unsigned log2(unsigned number) { return number > 1 ? 1 + log2(number / 2) : 0; }
    // Steps shrink by so many bits. A round then passes up to `probes` items, and one run may hold them all.
    static constexpr unsigned round_bits = log2(run_lanes / Ways + 1),
                              probes = Ways * ((1 << round_bits) - 1);

    alignas(16) alignas(T) T ahead[wave_size]; // this class lives in shared memory

    // Among what this half has read, which is in the lanes `real`.
    template <class Less> JP_DEVICE unsigned rank_of(const T &own, lane_mask real, const Less &less) const
    {
        unsigned lane = lane_id(), rank = lane % run_lanes;
        JP_UNROLL
        for (unsigned hop = run_lanes; hop < half_lanes; hop += run_lanes) {
            unsigned way = (lane + hop) % half_lanes / run_lanes,
                     first = (lane / half_lanes * Ways + way) * run_lanes;
            bool wins_ties = first < lane;
            u32 below = 0;
            JP_UNROLL
            for (unsigned i = 0; i < probes; i++) {
                T other = JP_LOADED(ahead[first + i]);
                below += u32(less(JP_ONE_OF(wins_ties, own, other), JP_ONE_OF(wins_ties, other, own))) << i;
            }
            rank += count_bits((wins_ties ? ~below : below) & real >> first & ((1u << probes) - 1));
        }
        return rank;
    }

public:
    // All lanes call it, with low <= high, for runs of fewer than 2^27 items in all. If `less` is no
    // ordering, the cuts may have other ranks. While it keeps to its answers, a rank always gives the same
    // cut.
    template <class At, class Less>
    JP_DEVICE cut_pair<Ways> find(const runs<Ways> &inputs, u64 low, u64 high, At at, const Less &less)
    {
        unsigned lane = lane_id(), own = lane % run_lanes, way = lane / run_lanes % Ways;
        u64 origin = inputs.bounds[0];
        unsigned left = lane < half_lanes ? low : high, place = 0, end = inputs.bounds[1] - origin;
        JP_UNROLL
        for (unsigned i = 1; i < Ways; i++) {
            place = way == i ? inputs.bounds[i] - origin : place;
            end = way == i ? inputs.bounds[i + 1] - origin : end;
        }
        unsigned step = 1 << (63 - leading_zeros((high + Ways - 1) / Ways | 1)) / round_bits * round_bits;
        JP_ROLLED
        for (; step; step >>= round_bits) {
            unsigned kept = Ways * (step - 1), reach = place + (own + 1) * step;
            bool is_real = own < probes && reach <= end;
            T item = at(origin + (is_real ? reach - 1 : 0));
            assign(ahead[lane], item);
            wave_barrier();
            bool passes = kept + rank_of(item, ballot(is_real), less) * step < left && is_real;
            wave_barrier();
            place += count_bits(ballot(passes) >> (lane - own) & ((1u << run_lanes) - 1)) * step;
            left -= left > kept ? (left - kept + step - 1) & -step : 0;
        }
        cut_pair<Ways> found;
        JP_UNROLL
        for (unsigned i = 0; i < Ways; i++) {
            found.low.at[i] = origin + from_lane(place, i * run_lanes);
            found.high.at[i] = origin + from_lane(place, half_lanes + i * run_lanes);
        }
        return found;
    }
};
}
