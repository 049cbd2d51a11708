// Copying and choosing items so that they stay in registers. AMD's compiler leaves a struct on the stack if
// it is only ever copied whole, or chosen whole by ?:, so there it goes in parts.
#pragma once

#include "words.h"

namespace jp
{
template <class T> struct parts_of {
    // The toolkit is also compiled with a user's flags.
    typedef unsigned_of<(alignof(T) < 4 ? alignof(T) : 4)> __attribute__((may_alias)) part;
    static constexpr unsigned count = sizeof(T) / sizeof(part);
};

#ifdef JP_STRUCTS_BY_PARTS
template <class T>
constexpr bool has_few_parts = __is_class(T) && __is_trivial(T) && parts_of<T>::count <= 16;
// The compiler itself makes a number of 1, 2, 4 or 8 bytes.
template <class T> constexpr bool goes_by_parts = has_few_parts<T> && 8 % sizeof(T) != 0;
#else
template <class T> constexpr bool goes_by_parts = false;
#endif

template <class T> JP_DEVICE void assign(T &to, const T &from)
{
    if constexpr (goes_by_parts<T>) {
        using part = typename parts_of<T>::part;
        JP_UNROLL
        for (unsigned i = 0; i < parts_of<T>::count; i++)
            ((part *)&to)[i] = ((const part *)&from)[i];
    } else {
        to = from;
    }
}

// For memory that is used two bytes at a time. The compiler would read it so too, unless it is a vector.
template <class T> JP_DEVICE void assign_halves(T &to, const T &from);

// JP_LOADED is an item in memory, for a variable to take, and JP_ONE_OF is ?: on items. They are macros
// because even a function that does nothing changes NVRTC's code.
#ifdef JP_STRUCTS_BY_PARTS
template <class T> JP_DEVICE decltype(auto) loaded(const T &item)
{
    if constexpr (goes_by_parts<T>) {
        T copy;
        assign(copy, item);
        return copy;
    } else {
        return item;
    }
}

template <class T> JP_DEVICE decltype(auto) one_of(bool takes_first, const T &first, const T &second)
{
    // Even the smallest structs, since ?: would choose between their addresses.
    if constexpr (has_few_parts<T>) {
        T chosen;
        using part = typename parts_of<T>::part;
        JP_UNROLL
        for (unsigned i = 0; i < parts_of<T>::count; i++) {
            part a = ((const part *)&first)[i], b = ((const part *)&second)[i];
            ((part *)&chosen)[i] = takes_first ? a : b;
        }
        return chosen;
    } else if constexpr (__is_class(T)) {
        return takes_first ? first : second;
    } else {
        T a = first, b = second;
        return T(takes_first ? a : b);
    }
}

template <class T> JP_DEVICE void assign_halves(T &to, const T &from)
{
    typedef u16 __attribute__((may_alias)) half_word;
    typedef u16 __attribute__((vector_size(sizeof(T)), may_alias)) vector;
    vector whole = *(const vector *)&from;
    JP_UNROLL
    for (unsigned i = 0; i < sizeof(T) / 2; i++)
        ((half_word *)&to)[i] = whole[i];
}

#define JP_LOADED(item) jp::loaded(item)
#define JP_ONE_OF(takes_first, first, second) jp::one_of(takes_first, first, second)
#else
#define JP_LOADED(item) (item)
#define JP_ONE_OF(takes_first, first, second) ((takes_first) ? (first) : (second))
#endif
}
