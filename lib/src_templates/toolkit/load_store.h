// Moving a tile between memory and a group's registers. `tile` is a pointer, or anything else with [].
#pragma once

#include "../thread/views.h"
#include "exchange.h"

namespace jp
{
// In place of a count of valid items.
struct full {
};

template <unsigned Items, class Arrangement, class Valid, class F>
JP_DEVICE void each_valid(Arrangement arrangement, Valid valid, F f)
{
    // Relative to the thread's first, places and their guards are constants.
    unsigned start = arrangement.start();
    unrolled<Items>([&](unsigned i) {
        if constexpr (!same<Valid, full>)
            if (int(i * arrangement.step()) >= int(valid_count(valid)) - int(start))
                return;
        f(i, u64(start) + i * arrangement.step());
    });
}

template <class Arrangement, class Tile, class T, unsigned Items, class Valid = full, class... Fill>
JP_DEVICE void load_arranged(Arrangement arrangement, Tile tile, T (&items)[Items], Valid valid = {},
                             Fill... fill)
{
    (unrolled<Items>([&](unsigned i) { items[i] = fill; }), ...);
    each_valid<Items>(arrangement, valid, [&](unsigned i, u64 place) { items[i] = tile[place]; });
}

template <class Arrangement, class Tile, class T, unsigned Items, class Valid = full>
JP_DEVICE void store_arranged(Arrangement arrangement, Tile tile, const T (&items)[Items], Valid valid = {})
{
    each_valid<Items>(arrangement, valid, [&](unsigned i, u64 place) { tile[place] = items[i]; });
}

// Wide accesses need a full tile and a pointer to T itself. One that is not aligned for them goes item by
// item.
template <class Tile, class T, class... Guard>
constexpr bool can_vectorize = (same<Tile, T *> || same<Tile, const T *>)&&!is_bulky<T> &&
                               sizeof...(Guard) == 0;

template <class Tile, class T, unsigned Items, class... Guard>
JP_DEVICE void load_vectorized(unsigned rank, Tile tile, T (&items)[Items], Guard... guard)
{
    if constexpr (can_vectorize<Tile, T, Guard...>)
        if (buffer<T> memory(const_cast<T *>(tile)); memory.template runs_aligned<Items>())
            return memory.read_run(rank * Items, items);
    load_arranged(blocked<Items>{rematerialized(rank)}, tile, items, guard...);
}

template <class Tile, class T, unsigned Items, class... Guard>
JP_DEVICE void store_vectorized(unsigned rank, Tile tile, const T (&items)[Items], Guard... guard)
{
    if constexpr (can_vectorize<Tile, T, Guard...>)
        if (buffer<T> memory(tile); memory.template runs_aligned<Items>())
            return memory.write_run(rank * Items, items);
    store_arranged(blocked<Items>{rematerialized(rank)}, tile, items, guard...);
}

enum transfer_method { by_direct, by_stripes, by_vectors, by_transpose, by_warp_transpose };

template <class T, class Group, unsigned Items, int Method> class transfer
{
    JP_REQUIRE(Method != by_warp_transpose || Group::size % wave_size == 0,
               "warp_transpose needs a block that is a multiple of the wave");
    using turn = exchange<T, Group, Items>;
    using in_blocks = typename turn::in_blocks;
    using in_memory = either<
        Method == by_direct, in_blocks,
        either<Method == by_warp_transpose, typename turn::in_warp_stripes, typename turn::in_stripes>>;
    using sharing = either<Method == by_transpose, Group, own_wave>;

public:
    static constexpr bool transposes = Method >= by_transpose;
    using storage_type = either<transposes, typename turn::storage_type, jitprim::empty_type>;

    // A guard is the count of valid items, and then perhaps a value for the others.
    template <class Tile, class... Guard>
    JP_DEVICE static void read(storage_type &storage, Tile tile, T (&items)[Items], Guard... guard)
    {
        if constexpr (transposes && sizeof...(Guard) == 1) // all pass through the storage
            load_arranged(in_memory{Group::rank()}, tile, items, guard..., T{});
        else if constexpr (Method == by_vectors)
            load_vectorized(Group::rank(), tile, items, guard...);
        else
            load_arranged(in_memory{Group::rank()}, tile, items, guard...);
        if constexpr (transposes)
            turn::template rearrange<in_memory, in_blocks, sharing>(items, items, storage);
    }

    template <class Tile, class... Guard>
    JP_DEVICE static void write(storage_type &storage, Tile tile, const T (&items)[Items], Guard... guard)
    {
        if constexpr (transposes) {
            T turned[Items];
            turn::template rearrange<in_blocks, in_memory, sharing>(items, turned, storage);
            store_arranged(in_memory{Group::rank()}, tile, turned, guard...);
        } else if constexpr (Method == by_vectors) {
            store_vectorized(Group::rank(), tile, items, guard...);
        } else {
            store_arranged(in_memory{Group::rank()}, tile, items, guard...);
        }
    }

    JP_DEVICE static storage_type &own_storage()
    {
        JP_REQUIRE(!transposes || (same<Group, whole_block<Group::size>>),
                   "a warp that transposes must be given its storage");
        return freed<storage_type>();
    }
};

template <class T, class Group, unsigned Items, int Method>
struct group_load : transfer<T, Group, Items, Method> {
    using base = transfer<T, Group, Items, Method>;
    using typename base::storage_type;

    template <class Tile>
    JP_DEVICE void load(Tile tile, T (&items)[Items], storage_type &storage = base::own_storage()) const
    {
        base::read(storage, tile, items);
    }
    template <class Tile>
    JP_DEVICE void load(Tile tile, T (&items)[Items], valid_count valid,
                        storage_type &storage = base::own_storage()) const
    {
        base::read(storage, tile, items, valid);
    }
    template <class Tile>
    JP_DEVICE void load(Tile tile, T (&items)[Items], valid_count valid, T fill,
                        storage_type &storage = base::own_storage()) const
    {
        base::read(storage, tile, items, valid, fill);
    }
};

template <class T, class Group, unsigned Items, int Method>
struct group_store : transfer<T, Group, Items, Method> {
    using base = transfer<T, Group, Items, Method>;
    using typename base::storage_type;

    template <class Tile>
    JP_DEVICE void store(Tile tile, const T (&items)[Items],
                         storage_type &storage = base::own_storage()) const
    {
        base::write(storage, tile, items);
    }
    template <class Tile>
    JP_DEVICE void store(Tile tile, const T (&items)[Items], valid_count valid,
                         storage_type &storage = base::own_storage()) const
    {
        base::write(storage, tile, items, valid);
    }
};
}

namespace jitprim
{
// In the order of transfer_method.
enum class block_load_method {
    block_load_direct,
    block_load_striped,
    block_load_vectorize,
    block_load_transpose,
    block_load_warp_transpose,
    default_method = 0
};
enum class block_store_method {
    block_store_direct,
    block_store_striped,
    block_store_vectorize,
    block_store_transpose,
    block_store_warp_transpose,
    default_method = 0
};
enum class warp_load_method {
    warp_load_direct,
    warp_load_striped,
    warp_load_vectorize,
    warp_load_transpose,
    default_method = 0
};
enum class warp_store_method {
    warp_store_direct,
    warp_store_striped,
    warp_store_vectorize,
    warp_store_transpose,
    default_method = 0
};

template <class T, unsigned Threads, unsigned Items,
          block_load_method Method = block_load_method::default_method>
using block_load = jp::group_load<T, jp::whole_block<Threads>, Items, int(Method)>;
template <class T, unsigned Threads, unsigned Items,
          block_store_method Method = block_store_method::default_method>
using block_store = jp::group_store<T, jp::whole_block<Threads>, Items, int(Method)>;
template <class T, unsigned Items, unsigned Lanes = jp::wave_size,
          warp_load_method Method = warp_load_method::default_method>
using warp_load = jp::group_load<T, jp::logical_warp<Lanes>, Items, int(Method)>;
template <class T, unsigned Items, unsigned Lanes = jp::wave_size,
          warp_store_method Method = warp_store_method::default_method>
using warp_store = jp::group_store<T, jp::logical_warp<Lanes>, Items, int(Method)>;

// Each takes (the thread's flat id, tile, items), and then perhaps a guard.
#define JP_DIRECT_TRANSFERS(name, parameter, ...) \
    template <parameter class Tile, class T, unsigned Items, class... Guard> \
    JP_DEVICE void block_load_direct_##name(unsigned rank, Tile tile, T(&items)[Items], Guard... guard) \
    { \
        jp::load_arranged(__VA_ARGS__{rank}, tile, items, guard...); \
    } \
    template <parameter class Tile, class T, unsigned Items, class... Guard> \
    JP_DEVICE void block_store_direct_##name(unsigned rank, Tile tile, const T(&items)[Items], \
                                             Guard... guard) \
    { \
        jp::store_arranged(__VA_ARGS__{rank}, tile, items, guard...); \
    }
#define JP_COMMA ,
JP_DIRECT_TRANSFERS(blocked, , jp::blocked<Items>)
JP_DIRECT_TRANSFERS(striped, unsigned Threads JP_COMMA, jp::striped<Threads>)
JP_DIRECT_TRANSFERS(warp_striped, unsigned Width = jp::wave_size JP_COMMA, jp::warp_striped<Items, Width>)
#undef JP_COMMA
#undef JP_DIRECT_TRANSFERS

template <class Tile, class T, unsigned Items>
JP_DEVICE void block_load_direct_blocked_vectorized(unsigned rank, Tile tile, T (&items)[Items])
{
    jp::load_vectorized(rank, tile, items);
}

template <class Tile, class T, unsigned Items>
JP_DEVICE void block_store_direct_blocked_vectorized(unsigned rank, Tile tile, const T (&items)[Items])
{
    jp::store_vectorized(rank, tile, items);
}
}
