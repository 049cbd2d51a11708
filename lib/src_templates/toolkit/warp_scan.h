// Scans and reductions across a logical warp of any width. They keep order, and use no shared memory.
#pragma once

#include "../wave/scan.h"
#include "group.h"

namespace jp
{
// Among the first `valid` lanes, from the lane `head` on.
template <unsigned Lanes, class T, class Op>
JP_DEVICE T scan_lanes(T item, Op op, unsigned valid = Lanes, unsigned head = 0)
{
    using warp = logical_warp<Lanes>;
    // AMD's steps follow the wave's own rows, so a warp that straddles them takes all.
    wave_inclusive_scan<(Lanes & (Lanes - 1) ? wave_size : Lanes)>(item, op_at<Op>{op}, warp::rank() < valid,
                                                                   warp::first() + head, warp::mask());
    return item;
}
}

namespace jitprim
{
template <class T, unsigned Lanes = jp::wave_size> class warp_scan
{
    using warp = jp::logical_warp<Lanes>;

public:
    using storage_type = empty_type;

    JP_DEVICE T broadcast(const T &item, unsigned lane, storage_type = {}) const
    {
        return warp::from(item, lane);
    }

    template <class Op = sum> JP_DEVICE void inclusive_scan(T in, T &out, storage_type &, Op op = {}) const
    {
        out = jp::scan_lanes<Lanes>(in, op);
    }
    template <class Op = sum>
    JP_DEVICE void inclusive_scan(T in, T &out, T &total, storage_type &, Op op = {}) const
    {
        out = jp::scan_lanes<Lanes>(in, op);
        total = broadcast(out, Lanes - 1);
    }

    // Both at once. `init` enters both, and not the total.
    template <class Op = sum>
    JP_DEVICE void scan(T in, T &inclusive, T &exclusive, T init, T &total, storage_type &storage,
                        Op op = {}) const
    {
        inclusive_scan(in, in, total, storage, op);
        inclusive = op(init, in);
        T previous = broadcast(inclusive, warp::rank() ? warp::rank() - 1 : 0);
        exclusive = warp::rank() ? previous : init;
    }
    template <class Op = sum>
    JP_DEVICE void scan(T in, T &inclusive, T &exclusive, T init, storage_type &storage, Op op = {}) const
    {
        scan(in, inclusive, exclusive, init, in, storage, op);
    }

    template <class Op = sum>
    JP_DEVICE void exclusive_scan(T in, T &out, T init, storage_type &storage, Op op = {}) const
    {
        scan(in, in, out, init, storage, op);
    }
    template <class Op = sum>
    JP_DEVICE void exclusive_scan(T in, T &out, T init, T &total, storage_type &storage, Op op = {}) const
    {
        scan(in, in, out, init, total, storage, op);
    }
};

// Every lane gets the result, whatever AllLanes says.
template <class T, unsigned Lanes = jp::wave_size, bool AllLanes = false> class warp_reduce
{
    using warp = jp::logical_warp<Lanes>;

    template <class Op> JP_DEVICE static T reduce_segment(const T &in, jp::lane_mask heads, Op &op)
    {
        heads = (heads & warp::mask()) >> warp::first();
        jp::lane_mask later = heads >> warp::rank() >> 1;
        T through = jp::scan_lanes<Lanes>(in, op, Lanes,
                                          jp::highest_lane(heads & ((jp::lane_mask(2) << warp::rank()) - 1)));
        return warp::from(through, later ? warp::rank() + jp::trailing_zeros(later) : Lanes - 1);
    }

public:
    using storage_type = empty_type;

    // Of the first `valid` lanes, at least one.
    template <class Op = sum>
    JP_DEVICE void reduce(T in, T &out, jp::valid_count valid, storage_type &, Op op = {}) const
    {
        out = warp::from(jp::scan_lanes<Lanes>(in, op, valid), (valid < Lanes ? valid.count : Lanes) - 1);
    }
    template <class Op = sum> JP_DEVICE void reduce(T in, T &out, storage_type &storage, Op op = {}) const
    {
        reduce(in, out, Lanes, storage, op);
    }

    template <class Op = sum>
    JP_DEVICE void head_segmented_reduce(T in, T &out, bool head, storage_type &, Op op = {}) const
    {
        out = reduce_segment(in, jp::ballot(head, warp::mask()), op);
    }
    template <class Op = sum>
    JP_DEVICE void tail_segmented_reduce(T in, T &out, bool tail, storage_type &, Op op = {}) const
    {
        out = reduce_segment(in, jp::ballot(tail, warp::mask()) << 1, op);
    }
};
}
