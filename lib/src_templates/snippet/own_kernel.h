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

// The rest checks the parameters of a kernel in C++. A failed check names this with its number, which the
// host then finds in the compiler's log.
template <bool Passed, u64 Number> struct found {
};
template <u64 Number> struct found<true, Number> {
    static constexpr bool passed = true;
};

template <class A, class B>
constexpr bool same_item = same<A, B> || (number_of<A> == number_of<B> && number_of<A> != JP_NOT_A_NUMBER);

template <unsigned N, class... Types> struct nth_of : type_is<void> {
};
template <class First, class... Rest> struct nth_of<0, First, Rest...> : type_is<First> {
};
template <unsigned N, class First, class... Rest> struct nth_of<N, First, Rest...> : nth_of<N - 1, Rest...> {
};

template <auto Function, class Pointer = decltype(Function)> struct function;
template <auto Function, class Result, class... Parameters>
struct function<Function, Result (*)(Parameters...)> {
    static constexpr unsigned count = sizeof...(Parameters);
    template <unsigned N> using parameter = bare<typename nth_of<N, Parameters...>::type>;
};

template <unsigned Count, unsigned Wanted> using check_count = found<Count == Wanted, Count>;

template <class Parameter, class Element>
using check_array_parameter =
    found<is_pointer<Parameter> && (same_item<pointee<Parameter>, Element> || same<pointee<Parameter>, void>),
          JP_NOT_A_NUMBER>;

template <class T> struct steady_of : type_is<T> {
};
template <class T> struct steady_of<volatile T *> : type_is<T *> {
};

// Lossless has a bit for each built-in type that the argument converts to with no loss of range.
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
