// Items too large for registers. A compiler unrolls every copy of one, and every use of its operator, and
// then takes minutes. Wrapped in these, each is compiled once.
#pragma once

#include "views.h"
#include "words.h"

namespace jp
{
template <class T> struct bulky {
    T item;

    bulky() = default;
    JP_DEVICE bulky(const bulky &other) { copy_item<T>(this, &other); }
    JP_DEVICE void operator=(const bulky &other) { copy_item<T>(this, &other); }
};

template <class View> struct bulky_view {
    using item = bulky<item_of<View>>;
    View view;

    JP_OUT_OF_LINE void read(u64 i, item &to) const { view.read(i, to.item); }
    JP_OUT_OF_LINE void write(u64 i, const item &from) const { view.write(i, from.item); }
};

template <class Op> struct bulky_op {
    Op op;

    // Addresses go as integers, or NVRTC passes every word of an item as an argument of its own.
    template <class T> JP_OUT_OF_LINE void apply(T &result, u64 a, u64 b) const
    {
        result = op(*(const T *)a, *(const T *)b);
    }

    template <class T> JP_DEVICE bulky<T> operator()(const bulky<T> &a, const bulky<T> &b) const
    {
        bulky<T> result;
        apply(result.item, u64(&a), u64(&b));
        return result;
    }

    // Of a built-in operator, on a large zip.
    JP_DEVICE static auto identity()
    {
        bulky<decltype(Op::identity())> result;
        result.item = Op::identity();
        return result;
    }
};
}
