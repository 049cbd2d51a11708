// Scans and reductions across a block. They keep order. Each thread brings one item, or an array in the
// blocked arrangement; input and output may be the same.
#pragma once

#include "../block/reduce.h"
#include "../block/scan.h"
#include "thread.h"

namespace jp
{
template <class T> JP_DEVICE T (&as_array(T &item))[1]
{
    return (T(&)[1])item;
}
template <class T, unsigned Items> JP_DEVICE T (&as_array(T (&items)[Items]))[Items]
{
    return items;
}

// One item of any type that converts to T, or an array of them.
template <class T, class In> JP_DEVICE auto as_items(const In &item)
{
    return T(item);
}
template <class T, unsigned Items> JP_DEVICE const T (&as_items(const T (&items)[Items]))[Items]
{
    return items;
}
}

namespace jitprim
{
// One barrier. The result is in thread 0.
template <class T, unsigned Threads> struct block_reduce {
    using storage_type = jp::raw_storage<jp::block_reduce<T, jp::whole_block<Threads>::size>>;

    // Of the first `valid` threads, at least one.
    template <class Op = sum>
    JP_DEVICE void reduce(T in, T &out, jp::valid_count given, storage_type &storage, Op op = {}) const
    {
        unsigned valid = given < Threads ? given.count : Threads;
        unsigned lanes = jp::items_in_span(valid, warp_id() * jp::wave_size, jp::wave_size);
        unsigned waves = (valid + jp::wave_size - 1) / jp::wave_size;
        jp::wave_inclusive_scan(in, jp::op_at<Op>{op}, valid == Threads || lane_id() < lanes);
        storage->combine(in, waves, jp::op_at<Op>{op}, lanes ? lanes - 1 : 0);
        out = warp_id() == 0 ? jp::from_lane(in, waves - 1) : in;
    }
    template <class Op = sum> JP_DEVICE void reduce(T in, T &out, storage_type &storage, Op op = {}) const
    {
        reduce(in, out, Threads, storage, op);
    }
    template <unsigned Items, class Op = sum>
    JP_DEVICE void reduce(const T (&in)[Items], T &out, storage_type &storage, Op op = {}) const
    {
        reduce(thread_reduce(in, op), out, storage, op);
    }
};

// Two barriers. A total leaves out `init`. With a callback, the first wave calls it with the total, and what
// it gives in thread 0 takes the place of `init`.
template <class T, unsigned Threads> class block_scan
{
    struct contents {
        jp::block_scan<T, jp::whole_block<Threads>::size> waves;
        T total;
    };

public:
    using storage_type = jp::raw_storage<contents>;

    template <class In, class Out, class Op = sum>
    JP_DEVICE void inclusive_scan(const In &in, Out &out, storage_type &storage, Op op = {}) const
    {
        scan<false>(in, out, nullptr, storage, empty_type(), op);
    }
    template <class In, class Out, class Op = sum>
    JP_DEVICE void inclusive_scan(const In &in, Out &out, T &total, storage_type &storage, Op op = {}) const
    {
        scan<false>(in, out, &total, storage, empty_type(), op);
    }
    template <class In, class Out, class Op = sum>
    JP_DEVICE void inclusive_scan(const In &in, Out &out, T init, T &total, storage_type &storage,
                                  Op op = {}) const
    {
        scan<false>(
            in, out, &total, storage, [&](const T &) { return init; }, op);
    }
    template <class In, class Out, class Callback, class Op>
    JP_DEVICE void inclusive_scan(const In &in, Out &out, storage_type &storage, Callback &callback,
                                  Op op) const
    {
        scan<false>(
            in, out, nullptr, storage, [&](const T &total) { return jp::from_lane(T(callback(total)), 0); },
            op);
    }

    template <class In, class Out, class Op = sum>
    JP_DEVICE void exclusive_scan(const In &in, Out &out, T init, storage_type &storage, Op op = {}) const
    {
        scan<true>(
            in, out, nullptr, storage, [&](const T &) { return init; }, op);
    }
    template <class In, class Out, class Op = sum>
    JP_DEVICE void exclusive_scan(const In &in, Out &out, T init, T &total, storage_type &storage,
                                  Op op = {}) const
    {
        scan<true>(
            in, out, &total, storage, [&](const T &) { return init; }, op);
    }
    template <class In, class Out, class Callback, class Op>
    JP_DEVICE void exclusive_scan(const In &in, Out &out, storage_type &storage, Callback &callback,
                                  Op op) const
    {
        scan<true>(
            in, out, nullptr, storage, [&](const T &total) { return jp::from_lane(T(callback(total)), 0); },
            op);
    }

private:
    template <bool Exclusive, class In, class Out, class Start, class Op>
    JP_DEVICE static void scan(const In &given, Out &out, T *total, storage_type &storage, Start start,
                               Op &op)
    {
        constexpr unsigned waves = jp::waves_in<Threads>;
        constexpr bool has_start = !jp::same<Start, empty_type>;
        const auto &items = jp::as_items<T>(given);
        auto &in = jp::as_array(items);

        T through = thread_reduce(in, op), prefix{};
        jp::wave_inclusive_scan(through, jp::op_at<Op>{op});
        T before = jp::from_previous_lane(through);
        through = storage->waves.through_waves(through, waves, jp::op_at<Op>{op});
        if (warp_id() == 0) {
            if (total && lane_id() == waves - 1)
                storage->total = through;
            if constexpr (has_start) {
                prefix = start(jp::from_lane(through, waves - 1));
                if (lane_id() < waves)
                    through = op(prefix, through);
            }
        }
        prefix = storage->waves.before_wave(through, prefix);
        bool has_prefix = has_start || warp_id() > 0;
        if (lane_id() > 0)
            prefix = has_prefix ? T(op(prefix, before)) : before;

        if constexpr (Exclusive)
            thread_scan_exclusive(in, jp::as_array(out), op, prefix);
        else
            thread_scan_inclusive(in, jp::as_array(out), op, prefix, has_prefix || lane_id() > 0);
        if (total)
            *total = storage->total;
    }
};
}
