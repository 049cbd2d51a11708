// What top-k and segmented top-k share.
#pragma once

#include "../block/move.h"
#include "../block/select.h"
#include "kernel.h"

namespace jp
{
// For a kernel's parameter, from which no type is to be deduced.
template <class T> using scratch_pointer = typename type_is<T *>::type;

// All threads call it, to move the key and value at from(k) to the outputs at to(k), for each k below count.
template <class Call, class From, class To>
JP_DEVICE void move_pairs(const Call &call, unsigned count, From from, To to)
{
    move_items<Call::threads>(call.keys, call.out_keys, count, from, to);
    if constexpr (present<decltype(call.values)>)
        move_items<Call::threads>(call.values, call.out_values, count, from, to);
}

// All threads call it, to write the pairs that entries stand for.
template <class Call>
JP_DEVICE void write_entries(const Call &call, const entry<Call> *entries, unsigned count, u64 place)
{
    move_pairs(
        call, count, [=](unsigned k) { return entries[k].index(); }, [=](unsigned k) { return place + k; });
}
}
