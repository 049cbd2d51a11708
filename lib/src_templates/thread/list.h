// Any number of views, passed under one name.
#pragma once

#include "adaptors.h"

namespace jp
{
template <class... Slots> struct list : Slots... {
    using item = u8;
    static constexpr unsigned count = sizeof...(Slots);
    JP_DEVICE list(const char *values) : Slots(values)... {}
};

template <unsigned Position, class View> JP_DEVICE const View &listed(const slot<Position, View> &in_list)
{
    return in_list.view;
}
}
