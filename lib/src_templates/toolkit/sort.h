// Stable sorts by any comparator. Each thread brings one item, or an array in the blocked arrangement.
#pragma once

#include "../block/merge_sort.h"
#include "block_scan.h"

namespace jp
{
template <class Key, class Value> struct sort_record {
    Key key;
    Value value;
};
template <class Key> struct sort_record<Key, jitprim::empty_type> {
    Key key;
};

// Calls sort(records) with the keys, and the values if there are any, joined.
template <class Record, class Key, unsigned Items, class Sort, class... Value>
JP_DEVICE void as_records(Sort sort, Key (&keys)[Items], Value (&...values)[Items])
{
    Record records[Items];
    unrolled<Items>([&](unsigned i) { records[i] = {keys[i], values[i]...}; });
    sort(records);
    unrolled<Items>([&](unsigned i) {
        keys[i] = records[i].key;
        if constexpr (sizeof...(Value) > 0)
            ((values[i] = records[i].value), ...);
    });
}

// A bitonic network in which each lane stands for its sorted items: of two lanes' items, the lower lane keeps
// the lower half. Each item's first place breaks ties.
template <unsigned Lanes, class Record, unsigned Items, class Less>
JP_DEVICE void sort_across_lanes(Record (&records)[Items], Less &less)
{
    JP_REQUIRE(!(Lanes & (Lanes - 1)), "warp_sort needs a logical warp whose width is a power of two");
    using warp = logical_warp<Lanes>;
    struct placed {
        Record record;
        unsigned place;
    } own[Items];
    unrolled<Items>([&](unsigned i) { own[i] = {records[i], warp::rank() * Items + i}; });
    auto precedes = [&](const placed &a, const placed &b) {
        return a.place < b.place ? !less(b.record.key, a.record.key) : bool(less(a.record.key, b.record.key));
    };
    sort_in_registers(own, Items, precedes);
    JP_ROLLED
    for (unsigned width = 2; width <= Lanes; width *= 2) {
        JP_ROLLED
        for (unsigned distance = width / 2; distance > 0; distance /= 2) {
            unsigned partner = warp::rank() ^ (distance == width / 2 ? width - 1 : distance);
            placed theirs[Items];
            unrolled<Items>([&](unsigned i) { theirs[i] = warp::from(own[Items - 1 - i], partner); });
            unrolled<Items>([&](unsigned i) {
                if (precedes(theirs[i], own[i]) == (warp::rank() < partner))
                    own[i] = theirs[i];
            });
            sort_in_registers(own, Items, precedes);
        }
    }
    unrolled<Items>([&](unsigned i) { records[i] = own[i].record; });
}
}

namespace jitprim
{
template <class Key, unsigned Lanes = jp::wave_size, class Value = empty_type> struct warp_sort {
    using storage_type = empty_type;

    template <class Keys, class Less = less<>>
    JP_DEVICE void sort(Keys &keys, storage_type &, Less is_less = {}) const
    {
        jp::as_records<jp::sort_record<Key, empty_type>>(
            [&](auto &records) { jp::sort_across_lanes<Lanes>(records, is_less); }, jp::as_array(keys));
    }
    template <class Keys, class Values, class Less = less<>>
    JP_DEVICE void sort(Keys &keys, Values &values, storage_type &, Less is_less = {}) const
    {
        jp::as_records<jp::sort_record<Key, Value>>(
            [&](auto &records) { jp::sort_across_lanes<Lanes>(records, is_less); }, jp::as_array(keys),
            jp::as_array(values));
    }
};
template <class Key, unsigned Lanes = jp::wave_size, class Value = empty_type>
using warp_sort_stable = warp_sort<Key, Lanes, Value>;

// With a count of valid items, the others stay where they are and the comparator never sees them.
template <class Key, unsigned Threads, unsigned Items = 1, class Value = empty_type> class block_sort
{
    using record = jp::sort_record<Key, Value>;
    JP_REQUIRE(sizeof(record) * (Threads + 1) * Items < jp::most_shared_bytes, JP_TOO_LARGE);

public:
    using storage_type = jp::raw_storage<jp::block_merge_sort<record, jp::whole_block<Threads>::size, Items>>;

    template <class Keys, class Less = less<>>
    JP_DEVICE void sort(Keys &keys, storage_type &storage, Less is_less = {}) const
    {
        sort(keys, storage, Threads * Items, is_less);
    }
    template <class Keys, class Less>
    JP_DEVICE void sort(Keys &keys, storage_type &storage, jp::valid_count valid, Less is_less) const
    {
        sort_columns(storage, valid, is_less, jp::as_array(keys));
    }
    template <class Keys, class Values, class Less = less<>>
    JP_DEVICE void sort(Keys &keys, Values &values, storage_type &storage, Less is_less = {}) const
    {
        sort(keys, values, storage, Threads * Items, is_less);
    }
    template <class Keys, class Values, class Less>
    JP_DEVICE void sort(Keys &keys, Values &values, storage_type &storage, jp::valid_count valid,
                        Less is_less) const
    {
        sort_columns(storage, valid, is_less, jp::as_array(keys), jp::as_array(values));
    }

private:
    template <class Less, class... Columns>
    JP_DEVICE static void sort_columns(storage_type &storage, unsigned valid, Less &is_less,
                                       Columns &...columns)
    {
        record *own = storage->items + flat_block_thread_id() * Items;
        auto sort = [&](record(&records)[Items]) {
            unrolled_copy<Items>(records, own);
            syncthreads();
            storage->sort(valid < Threads * Items ? valid : Threads * Items,
                          [&](const record &a, const record &b) { return is_less(a.key, b.key); });
            unrolled_copy<Items>(own, records);
        };
        jp::as_records<record>(sort, columns...);
    }
};
}
