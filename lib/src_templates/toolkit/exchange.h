// Rearranging a group's items through shared memory. Input and output may be one array. One barrier.
#pragma once

#include "group.h"

namespace jp
{
template <class T, class Group, unsigned Items, bool Padded = Items % 2 == 0> class exchange
{
    // An even number of items in each thread would meet on the same banks.
    static constexpr unsigned banked = sizeof(T) < 128 ? 128 / sizeof(T) : 1, count = Group::size * Items;
    struct tile {
        T slots[count + (Padded ? count / banked : 0)];
        JP_DEVICE T &operator[](unsigned place) { return slots[place + (Padded ? place / banked : 0)]; }
    };

public:
    using storage_type = raw_storage<tile>;
    using in_blocks = blocked<Items>;
    using in_stripes = striped<Group::size>;
    using in_warp_stripes = warp_striped<Items, wave_size, Group::size>;

    // Item i goes to the place to(i) if sends(i), and comes from the place from(i). Only Sharing wait.
    template <class Sharing = Group, class U, class Sends, class To, class From>
    JP_DEVICE static void move(const T (&in)[Items], U (&out)[Items], Sends sends, To to, From from,
                               storage_type &storage)
    {
        unrolled<Items>([&](unsigned i) {
            if (sends(i))
                (*storage)[to(i)] = in[i];
        });
        Sharing::barrier();
        unrolled<Items>([&](unsigned i) { out[i] = (*storage)[from(i)]; });
    }

    template <class Arrangement> JP_DEVICE static auto places()
    {
        return [own = Arrangement{Group::rank()}](unsigned i) { return place_in(own, i); };
    }

    template <class From, class To, class Sharing = Group, class U>
    JP_DEVICE static void rearrange(const T (&in)[Items], U (&out)[Items], storage_type &storage)
    {
        move<Sharing>(
            in, out, [](unsigned) { return true; }, places<From>(), places<To>(), storage);
    }

    template <class To, class U, class Rank, class Sends>
    JP_DEVICE static void scatter(const T (&in)[Items], U (&out)[Items], const Rank (&ranks)[Items],
                                  Sends sends, storage_type &storage)
    {
        move(
            in, out, sends, [&](unsigned i) { return unsigned(ranks[i]); }, places<To>(), storage);
    }
};

struct own_wave {
    JP_DEVICE static void barrier() { wave_barrier(); }
};

template <class T, class Group, unsigned Items, bool Padded> struct group_exchange {
    using base = exchange<T, Group, Items, Padded>;
    using storage_type = typename base::storage_type;

#define JP_REARRANGE(name, From, To, Sharing) \
    template <class U> JP_DEVICE void name(const T(&in)[Items], U(&out)[Items], storage_type &storage) const \
    { \
        base::template rearrange<typename base::From, typename base::To, Sharing>(in, out, storage); \
    }
    JP_REARRANGE(blocked_to_striped, in_blocks, in_stripes, Group)
    JP_REARRANGE(striped_to_blocked, in_stripes, in_blocks, Group)

#define JP_SCATTER(name, To, sends) \
    template <class U, class Rank> \
    JP_DEVICE void name(const T(&in)[Items], U(&out)[Items], const Rank(&ranks)[Items], \
                        storage_type &storage) const \
    { \
        base::template scatter<typename base::To>( \
            in, out, ranks, [&]([[maybe_unused]] unsigned i) { return sends; }, storage); \
    }
    JP_SCATTER(scatter_to_blocked, in_blocks, true)
    JP_SCATTER(scatter_to_striped, in_stripes, true)
    JP_SCATTER(scatter_to_striped_guarded, in_stripes, u64(ranks[i]) < Group::size * Items)
#undef JP_SCATTER

    template <class U, class Rank, class Flag>
    JP_DEVICE void scatter_to_striped_flagged(const T (&in)[Items], U (&out)[Items],
                                              const Rank (&ranks)[Items], const Flag (&flags)[Items],
                                              storage_type &storage) const
    {
        base::template scatter<typename base::in_stripes>(
            in, out, ranks, [&](unsigned i) { return bool(flags[i]); }, storage);
    }

    template <class U, class Rank>
    JP_DEVICE void gather_from_striped(const T (&in)[Items], U (&out)[Items], const Rank (&ranks)[Items],
                                       storage_type &storage) const
    {
        base::move(
            in, out, [](unsigned) { return true; }, base::template places<typename base::in_stripes>(),
            [&](unsigned i) { return unsigned(ranks[i]); }, storage);
    }
};
}

namespace jitprim
{
// Without padding it takes less shared memory, and more time.
enum class block_padding_hint { avoid_conflicts, lds_occupancy_bound };

template <class T, unsigned Threads, unsigned Items,
          block_padding_hint Hint = block_padding_hint::avoid_conflicts>
struct block_exchange : jp::group_exchange<T, jp::whole_block<Threads>, Items,
                                           Items % 2 == 0 && Hint == block_padding_hint::avoid_conflicts> {
    using base = typename block_exchange::group_exchange::base;
    using storage_type = typename base::storage_type;

    JP_REARRANGE(blocked_to_warp_striped, in_blocks, in_warp_stripes, jp::own_wave)
    JP_REARRANGE(warp_striped_to_blocked, in_warp_stripes, in_blocks, jp::own_wave)
#undef JP_REARRANGE
};

// Each logical warp needs storage of its own.
template <class T, unsigned Items, unsigned Lanes = jp::wave_size>
struct warp_exchange : jp::group_exchange<T, jp::logical_warp<Lanes>, Items, Items % 2 == 0> {
};
}
