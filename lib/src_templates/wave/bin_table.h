// The totals of some bins, to which a wave adds its lanes' items in their order.
#pragma once

#include "../thread/in_registers.h"
#include "scan.h"

namespace jp
{
// It lives in shared memory. All lanes call its functions.
template <class T, unsigned Bits> struct bin_table {
    T totals[1 << Bits];
    bool filled[1 << Bits];

    JP_DEVICE void clear(unsigned bins)
    {
        for (unsigned bin = lane_id(); bin < bins; bin += wave_size)
            filled[bin] = false;
        wave_barrier();
    }

    // The bins of the real items differ only in their low `bits`.
    template <class Op> JP_DEVICE void add(bool real, unsigned bin, unsigned bits, T item, const Op &op)
    {
        if constexpr (wave_size > 1)
            real = scan_among_peers(real, bin, bits, item, op);
        if (real) {
            if (filled[bin])
                item = op(JP_LOADED(totals[bin]), item);
            assign(totals[bin], item);
            filled[bin] = true;
        }
        wave_barrier();
    }

private:
    // By pointer jumping along the lanes that share a bin. True in the last of each, which has their total.
    template <class Op>
    JP_DEVICE static bool scan_among_peers(bool real, unsigned bin, unsigned bits, T &item, const Op &op)
    {
        lane_mask peers = ballot(real);
        JP_UNROLL
        for (unsigned bit = 0; bit < Bits; bit++)
            if (bit < bits)
                peers &= agreeing_on_bit(bin, 1 << bit);
        lane_mask earlier = real ? peers & ((lane_mask(1) << lane_id()) - 1) : 0;
        JP_ROLLED
        for (unsigned previous = earlier ? highest_lane(earlier) : wave_size; ballot(previous < wave_size);) {
            T left = from_any_lane(item, previous);
            unsigned further = from_any_lane(previous, previous);
            if (previous < wave_size) {
                item = op(left, item);
                previous = further;
            }
        }
        return real && peers >> lane_id() == 1;
    }
};
}
