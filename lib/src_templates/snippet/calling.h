// How generated code calls the user's functions and checks the user's types.
#pragma once

#include "../thread/views.h"

namespace jp
{
// A failed check names this with its two numbers, which the host then finds in the compiler's log.
template <bool Passed, u64 First = 0, u64 Second = 0> struct found {
};
template <u64 First, u64 Second> struct found<true, First, Second> {
    static constexpr bool passed = true;
};

template <class T> using as = T; // a compound literal's type, in a form that braces can follow

// C++ takes no temporary's address with &, so an argument &(T){...} becomes jp::address_of{}->*as<T>{...}.
struct address_of {
    template <class T> JP_DEVICE T *operator->*(T &&literal) const { return &literal; }
};

template <class T> constexpr bool is_plain_item = requires(T item)
{
    item = T{};
};

template <class A, class B>
constexpr bool same_item = same<A, B> || (number_of<A> == number_of<B> && number_of<A> != JP_NOT_A_NUMBER);

template <class From, class To> JP_DEVICE constexpr bool assignable()
{
    if constexpr (has_fields<From> && has_fields<To>)
        return From::jp_fields == To::jp_fields;
    else
        return same<From, To> || (is_arithmetic<From> && is_arithmetic<To>) ||
               (is_pointer<From> && (is_pointer<To> || same<To, bool>));
}

template <unsigned N, class... Types> struct nth_of : type_is<void> {
};
template <class First, class... Rest> struct nth_of<0, First, Rest...> : type_is<First> {
};
template <unsigned N, class First, class... Rest> struct nth_of<N, First, Rest...> : nth_of<N - 1, Rest...> {
};

template <class T> struct pointee_of : type_is<T> {
};
template <class T> struct pointee_of<T *> : bare_of<T> {
};
template <class T> using pointee = typename pointee_of<T>::type;

// A pointer parameter takes its operand's address, unless the operand is itself a pointer of that depth.
template <class Parameter, class Operand>
constexpr bool by_address = is_pointer<Parameter> &&
                            (!is_pointer<Operand> ||
                             (!same<Parameter, Operand> && same<pointee<Parameter>, Operand>));

template <class Parameter, class Operand>
using received = either<by_address<Parameter, Operand>,
                        either<same<pointee<Parameter>, void>, Operand, pointee<Parameter>>, Parameter>;

// Lossless has a bit for each built-in type that the operand converts to with no loss of range.
template <class Parameter, class Operand, u32 Lossless>
using check_parameter = found<same_item<received<Parameter, Operand>, Operand> ||
                                  (Lossless >> number_of<received<Parameter, Operand>> & 1),
                              number_of<received<Parameter, Operand>>>;

template <class Parameter, class Element>
using check_array_parameter =
    found<is_pointer<Parameter> && (same_item<pointee<Parameter>, Element> || same<pointee<Parameter>, void>),
          JP_NOT_A_NUMBER>;

template <class T, u64 Size, u64 Align>
using check_layout = found<sizeof(T) == Size && alignof(T) == Align, sizeof(T), alignof(T)>;
template <unsigned Count, unsigned Wanted> using check_count = found<Count == Wanted, Count>;
template <class Result, class Wanted>
using check_result = found<assignable<Result, Wanted>(), number_of<Result>>;
template <class Member, class Field> using check_member = found<same_item<Member, Field>, number_of<Member>>;

template <class T> struct held {
    T item;
    JP_DEVICE operator T *() { return &item; }
};

template <class Parameter, class Operand> JP_DEVICE decltype(auto) pass(const Operand &operand)
{
    using T = received<Parameter, Operand>;
    if constexpr (same<Parameter, Operand>)
        return (operand);
    else if constexpr (!by_address<Parameter, Operand>)
        return convert<Parameter>(operand);
    else if constexpr (same<Parameter, const Operand *>)
        return &operand;
    else
        return held<T>{convert<T>(operand)};
}

// An expression sees f16 and bf16 as floats, much as C promotes a short.
template <class T> using promoted = either<is_short_float<T>, float, T>;

template <auto Function, class Pointer = decltype(Function)> struct function;
template <auto Function, class Result, class... Parameters>
struct function<Function, Result (*)(Parameters...)> {
    static constexpr unsigned count = sizeof...(Parameters);
    using result = bare<Result>;
    template <unsigned N> using parameter = bare<typename nth_of<N, Parameters...>::type>;

    template <class... Operands> JP_DEVICE static result call(const Operands &...operands)
    {
        return Function(pass<bare<Parameters>>(operands)...);
    }
};

template <class T, unsigned At> struct bound {
    const T *value;
    JP_DEVICE bound(const char *values) : value(&value_at<T, At>(values)) {}
    JP_DEVICE const T &get() const { return *value; }
};

template <class T, unsigned At> struct bound_array : array<T, At> {
    JP_DEVICE bound_array(const char *values) : array<T, At>(values) {}
    JP_DEVICE const T *get() const { return this->data; }
};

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
            return convert<Result>(Function::call(operands..., State::get()...));
    }
};
}
