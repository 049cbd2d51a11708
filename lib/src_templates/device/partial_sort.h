// Top-k and partial sort: what nth_element.h puts at the front is then sorted where it lies.
#pragma once

#include "merge_sort.h"
#include "nth_element.h"

namespace jp
{
template <class View> JP_DEVICE auto arranged_in_scratch()
{
    if constexpr (present<View>)
        return in_scratch<item_of<View>>();
    else
        return none(nullptr);
}

template <class Call> struct sort_job {
    struct arranged_order {
        const Call &call;

        template <class T> JP_DEVICE bool operator()(const T &a, const T &b) const
        {
            if constexpr (Call::indirect)
                return compare_at(ordering(call.less), call.keys, a, call.keys, b);
            else
                return ordering(call.less)(a, b);
        }
    };

    in_scratch<item_of<arranged_keys<Call>>> keys, out_keys;
    decltype(arranged_in_scratch<arranged_values<Call>>()) values =
                                                               arranged_in_scratch<arranged_values<Call>>(),
                                                           out_values = values;
    arranged_order less;

    JP_DEVICE sort_job(const Call &call) : less{call} {}
};
}
