// How a kernel of the caller's gets its arguments.
#pragma once

#include "../device/kernel.h"
#include "c_toolkit.h"
#include "own_kernel_interface.h"

namespace jp
{
// Views act as pointers do, with [] and +. Nested so, they bring none of our names into the lookup of the
// user's functions.
namespace given
{
template <class View> struct view_of {
    struct input {
        using item = item_of<View>;
        View view;
        u64 first;

        JP_DEVICE const item operator[](u64 i) const { return jp::load(view, first + i); }
        JP_DEVICE input operator+(u64 count) const { return {view, first + count}; }
    };

    struct output {
        using item = item_of<View>;
        View view;
        u64 first;

        struct place {
            const View &view;
            u64 i;
            JP_DEVICE void operator=(const item &from) const { view.write(i, from); }
        };
        JP_DEVICE place operator[](u64 i) const { return {view, first + i}; }
        JP_DEVICE output operator+(u64 count) const { return {view, first + count}; }
    };
};
}

template <class View> JP_DEVICE item_of<View> value_of(const View &view)
{
    return jp::load(view, 0);
}
template <class View> JP_DEVICE item_of<View> *pointer_to(const View &view)
{
    return view.data;
}
template <class View> JP_DEVICE typename given::view_of<View>::input input_of(const View &view)
{
    return {view, 0};
}
template <class View> JP_DEVICE typename given::view_of<View>::output output_of(const View &view)
{
    return {view, 0};
}
template <class Op> JP_DEVICE Op operator_of(const Op &op)
{
    return op;
}

template <class T> struct steady_of : type_is<T> {
};
template <class T> struct steady_of<volatile T *> : type_is<T *> {
};

// Lossless is as in check_parameter.
template <class Parameter, class Given, bool IsPointer, u32 Lossless>
using check_argument = either<
    IsPointer, check_array_parameter<typename steady_of<Parameter>::type, pointee<Given>>,
    found<same_item<Parameter, Given> || (Lossless >> number_of<Parameter> & 1), number_of<Parameter>>>;

template <class Call> JP_DEVICE void own_kernel(const Call &call, grid, jp_own_kernel_args)
{
    jp_run(call);
}
}

#ifdef JP_PLATFORM_CPU
#define JP_STATEMENT \
    if (jp::statement jp_statement(__COUNTER__); false) { \
    } else
#else
#define JP_STATEMENT
#endif

#define JP_NO_BOUNDS(...) // the launch gives them
#define jp_view auto
#define jp_op auto
#define jp_item_of(view) jp::item_of<decltype(view)>
