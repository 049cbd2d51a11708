// Copying and choosing items so that they stay in registers. AMD's compiler leaves a struct on the stack if
// it is only ever copied whole, or chosen whole by ?:, so there it goes word by word.
#pragma once

#include "words.h"

namespace jp
{
#ifdef JP_STRUCTS_BY_WORDS
template <class T>
constexpr bool goes_by_words = __is_class(T) && __is_trivial(T) && alignof(T) >= 4 && sizeof(T) > 8 &&
                               !is_wide<T>;
#else
template <class T> constexpr bool goes_by_words = false;
#endif

typedef u32 __attribute__((may_alias)) item_word; // the toolkit is also compiled with a user's flags

template <class T> JP_DEVICE void assign(T &to, const T &from)
{
    if constexpr (goes_by_words<T>) {
        JP_UNROLL
        for (unsigned i = 0; i < sizeof(T) / 4; i++)
            ((item_word *)&to)[i] = ((const item_word *)&from)[i];
    } else {
        to = from;
    }
}

// JP_LOADED is an item in memory, for a variable to take, and JP_ONE_OF is ?: on items. They are macros
// because even a function that does nothing changes NVRTC's code.
#ifdef JP_STRUCTS_BY_WORDS
template <class T> JP_DEVICE decltype(auto) loaded(const T &item)
{
    if constexpr (goes_by_words<T>) {
        T copy;
        assign(copy, item);
        return copy;
    } else {
        return item;
    }
}

template <class T> JP_DEVICE decltype(auto) one_of(bool takes_first, const T &first, const T &second)
{
    if constexpr (goes_by_words<T>) {
        T chosen;
        JP_UNROLL
        for (unsigned i = 0; i < sizeof(T) / 4; i++) {
            u32 a = ((const item_word *)&first)[i], b = ((const item_word *)&second)[i];
            ((item_word *)&chosen)[i] = takes_first ? a : b;
        }
        return chosen;
    } else if constexpr (__is_class(T)) {
        return takes_first ? first : second;
    } else {
        T a = first, b = second;
        return T(takes_first ? a : b);
    }
}

#define JP_LOADED(item) jp::loaded(item)
#define JP_ONE_OF(takes_first, first, second) jp::one_of(takes_first, first, second)
#else
#define JP_LOADED(item) (item)
#define JP_ONE_OF(takes_first, first, second) ((takes_first) ? (first) : (second))
#endif
}
