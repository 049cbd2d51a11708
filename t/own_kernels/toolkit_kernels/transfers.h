// `place(i)` is where a thread's item i lies in the tile at `first`, and `valid` the count that guards it.
template <class Load, class Place, class Barrier>
__device__ void check_load(checker &t, typename Load::storage_type &storage, unsigned first, unsigned valid,
                           Place place, Barrier barrier)
{
    item items[ITEMS];
    Load().load(t.memory + first, items, storage);
    CHECK_EACH(items[i] == item_at(first + place(i)));
    barrier();
    Load().load((const item *)t.memory + first + 1, items, valid, storage);
    CHECK_EACH(place(i) >= valid || items[i] == item_at(first + 1 + place(i)));
    barrier();
    Load().load(t.memory + first, items, valid, item_at(other_place), storage);
    CHECK_EACH(items[i] == item_at(place(i) < valid ? first + place(i) : other_place));
    barrier();
}

// Each thread checks its own places, and puts back what was there.
template <class Store, class Place, class Barrier>
__device__ void check_store(checker &t, typename Store::storage_type &storage, unsigned first, unsigned valid,
                            Place place, Barrier barrier)
{
    item items[ITEMS];
    EACH_ITEM items[i] = item_at(other_place + place(i));
    Store().store(t.memory + first, items, valid, storage);
    barrier();
    CHECK_EACH(t.memory[first + place(i)] == (place(i) < valid ? items[i] : item_at(first + place(i))));
    barrier();
    Store().store(t.memory + first, items, storage);
    barrier();
    CHECK_EACH(t.memory[first + place(i)] == items[i]);
    EACH_ITEM t.memory[first + place(i)] = item_at(first + place(i));
    barrier();
}

template <int Method> __device__ void check_block_method(checker &t)
{
    using load = block_load<item, THREADS, ITEMS, block_load_method(Method)>;
    using store = block_store<item, THREADS, ITEMS, block_store_method(Method)>;
    __shared__ typename load::storage_type storage;
    auto place = [&](unsigned i) {
        return Method == int(block_load_method::block_load_striped) ? t.striped(i) : t.blocked(i);
    };
    check_load<load>(t, storage, 0, tile_items * 2 / 3, place, [] { syncthreads(); });
    check_store<store>(t, storage, 0, tile_items * 2 / 3, place, [] { syncthreads(); });

    // With storage of its own, and off the alignment of wide accesses.
    item items[ITEMS];
    load().load(t.memory + 1, items);
    CHECK_EACH(items[i] == item_at(1 + place(i)));
    TOGETHER(store().store(t.memory, items));
    syncthreads();
    CHECK_EACH(t.memory[place(i)] == item_at(1 + place(i)));
    EACH_ITEM t.memory[place(i)] = item_at(place(i));
    syncthreads();
}

template <int Method> __device__ void check_warp_method(checker &t)
{
    using load = warp_load<item, ITEMS, LANES, warp_load_method(Method)>;
    using store = warp_store<item, ITEMS, LANES, warp_store_method(Method)>;
    __shared__ typename load::storage_type storage[THREADS / LANES + 1];
    auto place = [&](unsigned i) {
        return Method == int(warp_load_method::warp_load_striped) ? i * LANES + t.member
                                                                  : t.member * ITEMS + i;
    };
    auto barrier = [] { jp::logical_warp<LANES>::barrier(); };
    if (t.in_warp)
        check_load<load>(t, storage[t.leader / LANES], t.leader * ITEMS, LANES * ITEMS / 2, place, barrier);
    syncthreads();
    if (t.in_warp)
        check_store<store>(t, storage[t.leader / LANES], t.leader * ITEMS, LANES * ITEMS / 2, place, barrier);
    syncthreads();
}

__device__ void check_free_functions(checker &t)
{
    item items[ITEMS], fill = item_at(other_place);
    auto round_trip = [&](auto place, auto load, auto store) {
        load(items);
        CHECK_EACH(items[i] == item_at(place(i)));
        EACH_ITEM t.memory[place(i)] = fill;
        store(items);
        CHECK_EACH(t.memory[place(i)] == item_at(place(i)));
        syncthreads();
    };
    auto blocked = [&](unsigned i) { return t.blocked(i); };
    round_trip(
        blocked, [&](auto &own) { block_load_direct_blocked(t.thread, t.memory, own); },
        [&](auto &own) { block_store_direct_blocked(t.thread, t.memory, own); });
    round_trip(
        blocked, [&](auto &own) { block_load_direct_blocked_vectorized(t.thread, t.memory, own); },
        [&](auto &own) { block_store_direct_blocked_vectorized(t.thread, t.memory, own); });
    round_trip([&](unsigned i) { return t.striped(i); },
               [&](auto &own) { block_load_direct_striped<THREADS>(t.thread, t.memory, own); },
               [&](auto &own) { block_store_direct_striped<THREADS>(t.thread, t.memory, own, tile_items); });
    if (THREADS % 2 == 0)
        round_trip([&](unsigned i) { return t.thread / 2 * 2 * ITEMS + 2 * i + t.thread % 2; },
                   [&](auto &own) { block_load_direct_warp_striped<2>(t.thread, t.memory, own); },
                   [&](auto &own) { block_store_direct_warp_striped<2>(t.thread, t.memory, own); });
    block_load_direct_blocked(t.thread, t.memory, items, -5, fill);
    CHECK_EACH(items[i] == fill);
    block_load_direct_striped<THREADS>(t.thread, t.memory, items, 1ul << 32, fill);
    CHECK_EACH(items[i] == item_at(t.striped(i)));
    syncthreads();
}

__device__ void test_transfers(checker &t)
{
    for (unsigned place = t.thread; place <= tile_items; place += THREADS)
        t.memory[place] = item_at(place);
    syncthreads();
    check_free_functions(t);
    check_block_method<0>(t);
    check_block_method<1>(t);
    check_block_method<2>(t);
    check_block_method<3>(t);
    check_block_method<(THREADS % 64 ? 0 : 4)>(t);
    check_warp_method<0>(t);
    check_warp_method<1>(t);
    check_warp_method<2>(t);
    check_warp_method<3>(t);
}
