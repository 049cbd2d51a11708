// NVIDIA's compiler makes `x < 0 ? x : 0` a minimum, which tells -0 from 0 where C's comparison does not. The
// front end prints a snippet's comparisons of floats as calls of these, which hide what is compared.
#pragma once

#include "../platform/platform.h"

#ifdef JP_PLATFORM_NVIDIA
namespace jp::guarded
{
template <class T> JP_DEVICE T compared(T value)
{
    if constexpr (same<T, float>)
        asm("" : "+f"(value));
    else if constexpr (same<T, double>)
        asm("" : "+d"(value));
    return value;
}

#define JP_GUARDED(name, op) \
    template <class T, class Other> JP_DEVICE bool name(T x, Other y) \
    { \
        return compared(x) op compared(y); \
    }
JP_GUARDED(below, <)
JP_GUARDED(above, >)
JP_GUARDED(at_most, <=)
JP_GUARDED(at_least, >=)
}
#endif
