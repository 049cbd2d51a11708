// How many of the places [begin, end) a stable sort puts before this one.
template <class Less> __device__ unsigned stable_rank(unsigned place, unsigned begin, unsigned end, Less less)
{
    unsigned rank = 0;
    for (unsigned other = begin; other < end; other++)
        rank += other < place ? !less(place, other) : less(other, place);
    return rank;
}

// A key holds its first place, below the bits that are compared.
__device__ inline unsigned key_at(unsigned place)
{
    return mixed(place) % 23 << 16 | place;
}

struct by_high_half {
    __device__ bool operator()(unsigned a, unsigned b) { return a >> 16 > b >> 16; }
};

__device__ bool stands_at(unsigned key, unsigned place, unsigned begin, unsigned end)
{
    unsigned first = key & 0xffff;
    auto less = [](unsigned a, unsigned b) { return by_high_half()(key_at(a), key_at(b)); };
    return key == key_at(first) && first >= begin && first < end &&
           begin + stable_rank(first, begin, end, less) == place;
}

__device__ void check_comparison_sorts(checker &t)
{
    unsigned keys[ITEMS], key;
    item values[ITEMS], value;
    auto refill = [&] {
        EACH_ITEM keys[i] = key_at(t.blocked(i)), values[i] = item_at(t.blocked(i));
        key = key_at(t.thread), value = item_at(t.thread);
    };
    using pair_sort = block_sort<unsigned, THREADS, ITEMS, item>;
    __shared__ union {
        pair_sort::storage_type pairs;
        block_sort<unsigned, THREADS>::storage_type keys;
    } storage;
    constexpr unsigned valid = tile_items * 2 / 3;
    TOGETHER(refill(), pair_sort().sort(keys, values, storage.pairs, by_high_half()));
    CHECK_EACH(stands_at(keys[i], t.blocked(i), 0, tile_items) && values[i] == item_at(keys[i] & 0xffff));
    TOGETHER(refill(), pair_sort().sort(keys, values, storage.pairs, valid, by_high_half()));
    CHECK_EACH(t.blocked(i) < valid ? stands_at(keys[i], t.blocked(i), 0, valid)
                                    : keys[i] == key_at(t.blocked(i)));
    TOGETHER(block_sort<unsigned, THREADS>().sort(key, storage.keys, by_high_half()));
    CHECK(stands_at(key, t.thread, 0, THREADS));

#if !(LANES & (LANES - 1))
    if (!t.in_warp)
        return;
    empty_type none;
    refill();
    warp_sort<unsigned, LANES, item>().sort(keys, values, none, by_high_half());
    CHECK_EACH(stands_at(keys[i], t.blocked(i), t.leader * ITEMS, (t.leader + LANES) * ITEMS) &&
               values[i] == item_at(keys[i] & 0xffff));
    warp_sort_stable<unsigned, LANES>().sort(key, none, by_high_half());
    CHECK(stands_at(key, t.thread, t.leader, t.leader + LANES));
#endif
}

// Both signs, and both zeros.
__device__ inline float float_at(unsigned place)
{
    return float(int(mixed(place) % 41) - 20) * (place % 2 ? 0.37F : -1e20F);
}

struct dated {
    short year;
    unsigned char month;
    unsigned place;
};

__device__ inline dated dated_at(unsigned place)
{
    return {short(int(mixed(place) % 5) * 150 - 300), (unsigned char)(mixed(~place) % 12 * 20), place};
}

__device__ void check_radix_sorts(checker &t)
{
    using float_sort = block_radix_sort<float, THREADS, ITEMS, unsigned short>;
    using date_sort = block_radix_sort<dated, THREADS, ITEMS>;
    using ranking = block_radix_rank<THREADS, 5>;
    __shared__ union {
        float_sort::storage_type floats;
        date_sort::storage_type dates;
        ranking::storage_type ranks;
    } storage;

    float keys[ITEMS];
    unsigned short places[ITEMS];
    auto refill = [&] { EACH_ITEM keys[i] = float_at(places[i] = t.blocked(i)); };
    auto rises = [](unsigned a, unsigned b) { return float_at(a) < float_at(b); };
    auto falls = [](unsigned a, unsigned b) { return float_at(a) > float_at(b); };
    auto kept = [&](unsigned i) {
        return keys[i] == float_at(places[i]) && 1 / keys[i] == 1 / float_at(places[i]);
    };
    TOGETHER(refill(), float_sort().sort(keys, places, storage.floats));
    CHECK_EACH(kept(i) && stable_rank(places[i], 0, tile_items, rises) == t.blocked(i));
    TOGETHER(refill(), float_sort().sort_desc_to_striped(keys, places, storage.floats));
    CHECK_EACH(kept(i) && stable_rank(places[i], 0, tile_items, falls) == t.striped(i));

    dated dates[ITEMS];
    auto by_date = [](const dated &date) { return fields(date.year, date.month); };
    auto number = [](unsigned place) {
        return unsigned(dated_at(place).year + 32768) << 8 | dated_at(place).month;
    };
    EACH_ITEM dates[i] = dated_at(t.blocked(i));
    TOGETHER(date_sort().sort_desc(dates, storage.dates, 0, 24, by_date));
    CHECK_EACH(stable_rank(dates[i].place, 0, tile_items,
                           [&](unsigned a, unsigned b) { return number(a) > number(b); }) == t.blocked(i));
    EACH_ITEM dates[i] = dated_at(t.blocked(i));
    TOGETHER(date_sort().sort_to_striped(dates, storage.dates, 5, 15, by_date));
    CHECK_EACH(stable_rank(dates[i].place, 0, tile_items, [&](unsigned a, unsigned b) {
                   return (number(a) >> 5) % 1024 < (number(b) >> 5) % 1024;
               }) == t.striped(i));

    unsigned words[ITEMS], ranks[ITEMS];
    EACH_ITEM words[i] = mixed(t.warp_striped(i));
    TOGETHER(ranking().rank_keys(words, ranks, storage.ranks));
    CHECK_EACH(ranks[i] == stable_rank(t.warp_striped(i), 0, tile_items,
                                       [](unsigned a, unsigned b) { return mixed(a) % 32 < mixed(b) % 32; }));
    TOGETHER(ranking().rank_keys_desc(words, ranks, storage.ranks, 4, 3));
    CHECK_EACH(ranks[i] == stable_rank(t.warp_striped(i), 0, tile_items, [](unsigned a, unsigned b) {
                   return mixed(a) / 16 % 8 > mixed(b) / 16 % 8;
               }));
}

__device__ void test_sorts(checker &t)
{
    check_radix_sorts(t);
    check_comparison_sorts(t);
}
