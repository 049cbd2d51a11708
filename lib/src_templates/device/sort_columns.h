// A sort's keys and values, which lie in the caller's views or, between passes, in scratch.
#pragma once

#include "kernel.h"
#include "sort_columns_interface.h"

namespace jp
{
// Where the two columns lie. Null stands for the view. NVRTC sees that a choice among pointers is global, as
// it does not for a choice among integers.
struct places {
    void *keys, *values;
};

JP_DEVICE places pointers_to(jp_places addresses)
{
    return {addresses.keys, addresses.values};
}

// Stands for a view where the host always gives an address.
template <class T> struct in_scratch : buffer<T> {
    JP_DEVICE in_scratch() : buffer<T>(nullptr) {}
};

// A plain array as it lies at `address`, unless that is null. Other views stay as they are.
template <class View> JP_DEVICE auto moved_to(const View &view, void *address)
{
    if constexpr (is_array<View>)
        return buffer(address ? (item_of<View> *)address : view.data);
    else
        return view;
}

// Calls f with the array at `address`, or else with the view. For a plain array f is compiled only once.
template <class View, class F> JP_DEVICE void with_column(const View &view, void *address, F f)
{
    if constexpr (present<View> && !is_array<View>)
        if (address)
            return f(buffer((item_of<View> *)address));
    f(moved_to(view, address));
}

// As those two, where the host gives every plain array's address. A choice made here would cost NVRTC's
// knowledge that the accesses are global.
template <class View> JP_DEVICE auto at_address(const View &view, void *address)
{
    if constexpr (is_array<View>)
        return buffer((item_of<View> *)address);
    else
        return view;
}

template <class View, class F> JP_DEVICE void with_address(const View &view, void *address, F f)
{
    if constexpr (is_array<View>)
        f(at_address(view, address));
    else
        with_column(view, address, f);
}

// An array's items are often aligned better than their type promises, and then move in fewer accesses.
template <class View> JP_DEVICE item_of<View> load_widely(const View &view, u64 i)
{
    if constexpr (is_array<View>) {
        if (item_of<View> run[1]; runs_aligned<1>(view)) {
            read_run(view, i, run);
            return run[0];
        }
    }
    return load(view, i);
}

template <class View> JP_DEVICE void store_widely(const View &view, u64 i, const item_of<View> &item)
{
    if constexpr (is_array<View>)
        if (item_of<View> run[1] = {item}; runs_aligned<1>(view))
            return write_run(view, i, run);
    view.write(i, item);
}

template <class Key, class Value> struct key_and_value {
    Key key;
    Value value;
};
template <class Key> struct key_alone {
    Key key;
};

template <class Fields>
struct alignas(Fields) alignas(sizeof(Fields) % 16 ? sizeof(Fields) & -sizeof(Fields) : 16) aligned : Fields {
};

// A key with its value, as a tile holds them.
template <class Keys, class Values>
using record =
    aligned<either<present<Values>, key_and_value<item_of<Keys>, item_of<Values>>, key_alone<item_of<Keys>>>>;

template <class Keys, class Values> JP_DEVICE auto load_record(const Keys &keys, const Values &values, u64 i)
{
    record<Keys, Values> loaded;
    loaded.key = load_widely(keys, i);
    if constexpr (present<Values>)
        loaded.value = load_widely(values, i);
    return loaded;
}

template <class Less> JP_DEVICE auto by_key(const Less &less)
{
    return [&](const auto &a, const auto &b) { return less(a.key, b.key); };
}

// Calls f(store), where store(i, record) writes to the job's outputs or to what stands for them.
template <class Job, class F> JP_DEVICE void with_outputs(const Job &job, places to, F f)
{
    with_column(job.out_keys, to.keys, [&](const auto &keys) {
        with_column(job.out_values, to.values, [&](const auto &values) {
            f([&](u64 i, auto record) {
                store_widely(keys, i, record.key);
                if constexpr (present<decltype(values)>)
                    store_widely(values, i, record.value);
            });
        });
    });
}
}
