// How the kernels call the user's operators.
#pragma once

#include "../thread/views.h"
#include "c_support.h"

namespace jp
{
template <class T, unsigned At> struct bound {
    const T *value;
    JP_DEVICE bound(const char *values) : value(&value_at<T, At>(values)) {}
    JP_DEVICE const T &get() const { return *value; }
};

template <class T, unsigned At> struct bound_array : array<T, At> {
    JP_DEVICE bound_array(const char *values) : array<T, At>(values) {}
    JP_DEVICE const T *get() const { return this->data; }
};

template <class Result, class T> JP_DEVICE Result result_as(const T &result)
{
#ifdef JP_PLATFORM_AMD
    if constexpr (is_wide_integer<Result>) // a kernel may go on to add to it
        return guarded::varying_if_wide(convert<Result>(result));
#endif
    return convert<Result>(result);
}
template <class Result, class T> JP_DEVICE Result result_as(const jp_c::large<T> &result)
{
    if constexpr (same<Result, T>) {
        T item;
        copy_item<T>(&item, &result.item);
        return item;
    } else {
        return convert<Result>(result.item);
    }
}

// The user's operator as a call uses it. State is one of the two above, or nothing.
template <class Function, class Result, bool Negated, class... State> struct user_op : State... {
    JP_DEVICE user_op([[maybe_unused]] const char *values) : State(values)... {}

    template <class... Operands> JP_DEVICE Result operator()(const Operands &...operands) const
    {
        if constexpr (same<Result, void>)
            Function::call(operands..., State::get()...);
        else if constexpr (Negated)
            return convert<Result>(!Function::call(operands..., State::get()...));
        else
            return result_as<Result>(Function::call(operands..., State::get()...));
    }
};
}
