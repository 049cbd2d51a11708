// The totals of some bins, to which a wave adds its lanes' items in their order.
#pragma once

#include "../thread/in_registers.h"
#include "../thread/numbers.h"
#include "scan.h"

namespace jp
{
// It lives in shared memory, whose banks set its speed. So a sum of floats starts at -0, which changes no
// number, and touches its flag only while it has that value. All lanes call `clear` and `add`.
template <class T, unsigned Bits, bool SumsFloats> struct bin_table {
    T totals[1 << Bits];
    lane_mask lanes[1 << Bits]; // that have each bin in the row at hand
    bool filled[1 << Bits];

    JP_DEVICE void clear(unsigned bins)
    {
        for (unsigned bin = lane_id(); bin < bins; bin += wave_size) {
            filled[bin] = false;
            lanes[bin] = 0;
            if constexpr (SumsFloats)
                totals[bin] = bits_as<T>(top_bit<T>);
        }
        wave_barrier();
    }

    JP_DEVICE bool has(unsigned bin) const { return filled[bin] || !needs_flag(totals[bin]); }

    // Adds row after row.
    template <unsigned Rows, class Op>
    JP_DEVICE void add(const unsigned (&bins)[Rows], const bool (&real)[Rows], T (&items)[Rows], const Op &op)
    {
        lane_mask peers[Rows];
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++)
            peers[row] = lanes_with_bin(bins[row], real[row]);
        scan_among_peers(peers, items, op);
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++) {
            if (peers[row] >> lane_id() == 1) {
                if (SumsFloats || filled[bins[row]])
                    items[row] = op(JP_LOADED(totals[bins[row]]), items[row]);
                assign(totals[bins[row]], items[row]);
                if (needs_flag(items[row]))
                    filled[bins[row]] = true;
            }
            wave_barrier();
        }
    }

private:
    JP_DEVICE static bool needs_flag(const T &total)
    {
        if constexpr (SumsFloats)
            return is_negative_zero(total);
        return true;
    }

    // None for a lane whose item is not real.
    JP_DEVICE lane_mask lanes_with_bin(unsigned bin, bool real)
    {
        shared_or(&lanes[bin], lane_mask(real) << lane_id());
        wave_barrier();
        lane_mask peers = real ? lanes[bin] : 0;
        wave_barrier();
        if (peers >> lane_id() == 1)
            lanes[bin] = 0;
        wave_barrier();
        return peers;
    }

    // By pointer jumping along the lanes that share a bin. The last of them ends with their total.
    template <unsigned Rows, class Op>
    JP_DEVICE static void scan_among_peers(const lane_mask (&peers)[Rows], T (&items)[Rows], const Op &op)
    {
        int previous[Rows], all_done = -1; // a lane, or -1 for none
        JP_UNROLL
        for (unsigned row = 0; row < Rows; row++) {
            lane_mask earlier = peers[row] & ((lane_mask(1) << lane_id()) - 1);
            all_done &= previous[row] = earlier ? int(highest_lane(earlier)) : -1;
        }
        // Not JP_ROLLED, which AMD's compiler would apply to the inner loop. The items would go on the stack.
        while (ballot(all_done >= 0)) {
            all_done = -1;
            JP_UNROLL
            for (unsigned row = 0; row < Rows; row++) {
                T left = from_any_lane(items[row], previous[row]);
                int further = from_any_lane(previous[row], previous[row]);
                if (previous[row] >= 0) {
                    items[row] = op(left, items[row]);
                    previous[row] = further;
                }
                all_done &= previous[row];
            }
        }
    }
};
}
