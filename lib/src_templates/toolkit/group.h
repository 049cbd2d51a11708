// The threads that work together in a collective: a whole block, or a logical warp.
#pragma once

#include "../thread/numbers.h"
#include "intrinsics.h"
#include "operators.h"

#define JP_TOO_LARGE "this collective needs more shared memory than a block has; use fewer threads or items"

namespace jp
{
template <unsigned Threads> struct whole_block {
    JP_REQUIRE(Threads >= 1 && Threads <= 1024, "a block has 1 to 1024 threads");
    static constexpr unsigned size = Threads;

    JP_DEVICE static unsigned rank() { return thread_in_block(); }
    JP_DEVICE static void barrier() { block_barrier(); }
};

// A wave holds as many as fit. They need not run together.
template <unsigned Lanes> struct logical_warp {
    JP_REQUIRE(Lanes >= 1 && Lanes <= wave_size, "a logical warp is no wider than the device's wave");
    static constexpr unsigned size = Lanes;

    JP_DEVICE static unsigned rank() { return lane_id() % Lanes; }
    JP_DEVICE static unsigned first() { return lane_id() - rank(); }
    JP_DEVICE static lane_mask mask()
    {
        return all_lanes >> (Lanes < wave_size ? wave_size - Lanes : 0) << first();
    }
    JP_DEVICE static void barrier() { wave_barrier(mask()); }
    template <class T> JP_DEVICE static T from(const T &item, unsigned rank)
    {
        return from_any_lane(item, first() + rank, mask());
    }
};

// A collective's storage_type. It runs no constructor, which shared memory would not allow.
template <class Contents> struct raw_storage {
    static constexpr bool fits = sizeof(Contents) <= most_shared_bytes;
    JP_REQUIRE(fits, JP_TOO_LARGE);
    alignas(Contents) unsigned char bytes[fits ? sizeof(Contents) : 1];

    JP_DEVICE Contents &operator*() { return *(Contents *)bytes; }
    JP_DEVICE Contents *operator->() { return (Contents *)bytes; }
};

// Storage that the caller does not see, and so cannot guard: the barrier ends its last use.
template <class Storage> JP_DEVICE Storage &freed()
{
    if constexpr (!same<Storage, jitprim::empty_type>)
        block_barrier();
    return shared<Storage>();
}

// How many items are valid, from an integer of any type. `n - first` may be negative, or far past the tile.
struct valid_count {
    unsigned count;

    template <class Count, only_if<is_arithmetic<Count>> = 0>
    JP_DEVICE valid_count(Count given)
        : count(given < Count(1)       ? 0
                : u64(given) < 1 << 30 ? unsigned(given)
                                       : 1 << 30)
    {
    }
    JP_DEVICE operator unsigned() const { return count; }
};

// For the layers below, which take an operator as const. The caller's need not be.
template <class Op> struct op_at {
    Op &op;
    template <class T> JP_DEVICE auto operator()(const T &a, const T &b) const { return op(a, b); }
};

template <unsigned Count, class F> JP_DEVICE void unrolled(F f)
{
    JP_UNROLL
    for (unsigned i = 0; i != Count; i++)
        f(i);
}

// Arrangements: where in the group's tile a thread's item i belongs.

template <unsigned Items> struct blocked {
    unsigned rank;
    JP_DEVICE unsigned start() const { return rank * Items; }
    JP_DEVICE unsigned step() const { return 1; }
};

template <unsigned Threads> struct striped {
    unsigned rank;
    JP_DEVICE unsigned start() const { return rank; }
    JP_DEVICE unsigned step() const { return Threads; }
};

// A block's last wave, if it is short, has stripes of its own width.
template <unsigned Items, unsigned Width = wave_size, unsigned Threads = Width> struct warp_striped {
    unsigned rank;
    JP_DEVICE unsigned start() const { return rank / Width * Width * Items + rank % Width; }
    JP_DEVICE unsigned step() const
    {
        return Threads % Width && rank / Width == Threads / Width ? Threads % Width : Width;
    }
};

template <class Arrangement> JP_DEVICE unsigned place_in(Arrangement arrangement, unsigned i)
{
    return arrangement.start() + i * arrangement.step();
}
}
