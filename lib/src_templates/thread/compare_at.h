// An operator on an item of each of two views. On wide items it is compiled once, and called.
#pragma once

#include "adaptors.h"

namespace jp
{
template <class Op, class A, class B>
JP_OUT_OF_LINE bool compare_wide(const Op &op, const A &a, u64 i, const B &b, u64 j)
{
    return op(operand(a, i), operand(b, j));
}

template <class Op, class A, class B>
JP_DEVICE bool compare_at(const Op &op, const A &a, u64 i, const B &b, u64 j)
{
    if constexpr (any_wide<A, B>)
        return compare_wide(op, a, i, b, j);
    else
        return op(load(a, i), load(b, j));
}
}
