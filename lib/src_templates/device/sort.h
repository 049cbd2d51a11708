// The merge sort of a call's own views, whole or by segments.
#pragma once

#include "../thread/ordering.h"
#include "../thread/radix_order.h"
#include "by_index.h"
#include "segmented_sort.h"
#include "ticket.h"

namespace jp
{
template <class Call> JP_DEVICE auto comparator(const Call &call)
{
    if constexpr (requires { call.less; })
        return carried_less<Call>(call.keys, ordering(call.less));
    else
        return carried_less<Call>(call.keys, radix_less<Call>(call));
}

template <class Call> struct sort_job : carried_columns<Call> {
    decltype(comparator(some<Call>())) less;

    JP_DEVICE sort_job(const Call &call) : carried_columns<Call>(call), less(comparator(call)) {}

    JP_DEVICE span segment(u64 number, u64 n) const requires(Call::segmented != 0)
    {
        return segment_at(this->call, number, n);
    }

    template <class Key> JP_DEVICE auto number(const Key &key) const
    {
        if constexpr (!Call::by_numbers)
            return no_number{};
        else if constexpr (requires { this->call.less; })
            return radix_order<Call>{this->call}.from(key, 0);
        else
            return less.number(key);
    }
};
}
