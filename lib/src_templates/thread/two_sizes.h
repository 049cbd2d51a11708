// For calls with two sizes, whose counts the host passes as `counts` and `other_counts`.
#pragma once

#include "counts.h"

namespace jp
{
template <class Call>
constexpr bool has_either_count = is_counted<Call> || present<decltype(Call::other_counts)>;

// The host reverses the views of jp_find_end from their capacities. This starts them from their counts.
template <class Call> JP_DEVICE void reverse_from(Call &call, u64 n, u64 m)
{
    call.in.indices.count = n;
    call.pattern.indices.count = m;
}
}
