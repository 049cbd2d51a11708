// Where the runs of a call's `keys` begin.
#pragma once

#include "adaptors.h"

namespace jp
{
template <class Call> constexpr bool has_equal = requires(Call call)
{
    call.equal;
};

// Of any item but the first.
template <class Call> JP_DEVICE bool differs_from_previous(const Call &call, u64 i)
{
    return !call.equal(operand(call.keys, i - 1), operand(call.keys, i));
}
}
