// Stable ranks and sorts by the bits of keys.
#pragma once

#include "../block/radix_rank.h"
#include "exchange.h"
#include "radix_codec.h"

namespace jitprim
{
// Keys come in the warp-striped arrangement, and each gets its place in the order of one digit.
template <unsigned Threads, unsigned Bits> struct block_radix_rank {
    JP_REQUIRE(Bits >= 1 && Bits <= 8, "block_radix_rank takes digits of 1 to 8 bits");
    using storage_type = jp::raw_storage<jp::block_radix_rank<jp::whole_block<Threads>::size, Bits, true>>;

    // digit(key) is below 2^Bits.
    template <class Key, unsigned Items, class Digit, class = decltype(jp::some<Digit>()(jp::some<Key>()))>
    JP_DEVICE void rank_keys(const Key (&keys)[Items], unsigned (&ranks)[Items], storage_type &storage,
                             Digit digit) const
    {
        storage->clear();
        jp::wave_barrier();
        jp::unrolled<Items>([&](unsigned i) { storage->count(ranks[i] = digit(keys[i])); });
        storage->starts(storage->totals());
        jp::unrolled<Items>([&](unsigned i) { ranks[i] = storage->rank(ranks[i]); });
    }

#define JP_RANK(name, Descending) \
    template <class Key, unsigned Items> \
    JP_DEVICE void name(const Key(&keys)[Items], unsigned(&ranks)[Items], storage_type &storage, \
                        unsigned begin_bit = 0, unsigned bits = Bits) const \
    { \
        using codec = radix_key_codec<Key, Descending>; \
        rank_keys(keys, ranks, storage, [=](const Key &key) { \
            return codec::extract_digit(codec::encode(key), begin_bit, bits); \
        }); \
    }
    JP_RANK(rank_keys, false)
    JP_RANK(rank_keys_desc, true)
#undef JP_RANK
};

// Items come in the blocked arrangement, and are sorted by the bits [begin_bit, end_bit), or up to the top
// one.
template <class Key, unsigned Threads, unsigned Items, class Value = empty_type> class block_radix_sort
{
    static constexpr unsigned bits = jp::radix_bits;
    using ranking = block_radix_rank<Threads, bits>;
    template <class T> using turn = jp::exchange<T, jp::whole_block<Threads>, Items>;
    template <class T> using storage_of = typename turn<T>::storage_type;
    union contents {
        typename ranking::storage_type ranks;
        storage_of<Key> keys;
        storage_of<Value> values;
    };

public:
    using storage_type = jp::raw_storage<contents>;

#define JP_SORT(name, Descending, Striped) \
    template <class Decomposer = identity_decomposer> \
    JP_DEVICE void name(Key(&keys)[Items], storage_type &storage, unsigned begin_bit = 0, \
                        unsigned end_bit = ~0u, Decomposer decomposer = {}) const \
    { \
        sort_columns<Descending, Striped>(storage, begin_bit, end_bit, decomposer, keys); \
    } \
    template <class Decomposer = identity_decomposer> \
    JP_DEVICE void name(Key(&keys)[Items], Value(&values)[Items], storage_type &storage, \
                        unsigned begin_bit = 0, unsigned end_bit = ~0u, Decomposer decomposer = {}) const \
    { \
        sort_columns<Descending, Striped>(storage, begin_bit, end_bit, decomposer, keys, values); \
    }
    JP_SORT(sort, false, false)
    JP_SORT(sort_desc, true, false)
    JP_SORT(sort_to_striped, false, true)
    JP_SORT(sort_desc_to_striped, true, true)
#undef JP_SORT

private:
    // Moves each column, with a barrier before it, from its places to an arrangement.
    template <class To, class Places, class... T>
    JP_DEVICE static void move(storage_type &storage, Places places, T (&...columns)[Items])
    {
        ((syncthreads(), turn<T>::move(
                             columns, columns, [](unsigned) { return true; }, places,
                             turn<T>::template places<To>(), (storage_of<T> &)storage)),
         ...);
    }

    template <bool Descending, bool Striped, class Decomposer, class... Values>
    JP_DEVICE static void sort_columns(storage_type &storage, unsigned begin_bit, unsigned end_bit,
                                       const Decomposer &decomposer, Key (&keys)[Items], Values &...values)
    {
        using blocked = typename turn<Key>::in_blocks;
        using to_rank = typename turn<Key>::in_warp_stripes;
        constexpr unsigned width = decltype(decomposer(keys[0]))::width;
        end_bit = end_bit < width ? end_bit : width;

        unsigned places[Items];
        jp::unrolled<Items>([&](unsigned i) { places[i] = flat_block_thread_id() * Items + i; });
        auto place = [&](unsigned i) { return places[i]; };
        JP_ROLLED
        for (unsigned bit = begin_bit; bit < end_bit; bit += bits) {
            move<to_rank>(storage, place, keys, values...);
            syncthreads();
            unsigned mask = (1u << (end_bit - bit < bits ? end_bit - bit : bits)) - 1;
            ranking().rank_keys(keys, places, storage->ranks, [&](const Key &key) {
                return (decomposer(key).bits_from(bit) ^ (Descending ? mask : 0)) & mask;
            });
        }
        move<jp::either<Striped, typename turn<Key>::in_stripes, blocked>>(storage, place, keys, values...);
    }
};
}
