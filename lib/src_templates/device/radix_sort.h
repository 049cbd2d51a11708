// Onesweep radix sort (Adinets and Merrill, 2022). One reading of the keys counts all their digits. Then
// each digit, from the lowest, takes one pass, in which tiles learn their places by looking back.
//
// The counts of a large input also show which passes it can do without. Where a sample sort is quicker, that
// runs instead.
#pragma once

#include "number_groups.h"
#include "onesweep.h"
#include "radix_counts.h"
#include "radix_plan.h"
#include "radix_ranking.h"
#include "sample_sort.h"

namespace jp
{
// jp_radix_sort_buffers goes back and forth between views, which only plain arrays can do by their addresses.
template <class Call> struct going_back : Call {
    decltype(Call::back_keys) keys = Call::back_keys;
    decltype(Call::back_values) values = Call::back_values;
    decltype(Call::back_out_keys) out_keys = Call::back_out_keys;
    decltype(Call::back_out_values) out_values = Call::back_out_values;

    JP_DEVICE going_back(const Call &call) : Call(call) {}
};

template <class Call>
JP_DEVICE void digit_histogram_back(const Call &call, grid grid, jp_digit_histogram_back_args args)
{
    if constexpr (requires { call.back_keys; })
        digit_histogram(going_back<Call>(call), grid, args);
}

template <class Call> JP_DEVICE void onesweep_back(const Call &call, grid grid, jp_onesweep_back_args args)
{
    if constexpr (requires { call.back_keys; })
        onesweep(going_back<Call>(call), grid, args);
}
}
