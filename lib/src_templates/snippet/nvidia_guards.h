// What NVIDIA's compiler gets wrong. The front end prints it as calls of these, which hide the operands.
#pragma once

#include "../platform/platform.h"

#ifdef JP_PLATFORM_NVIDIA
namespace jp::guarded
{
// NVRTC 13 drops the stores through `p ? p : &local` if nothing reads the local, whichever is chosen.
template <class T> JP_DEVICE T *chosen_local(T *address)
{
    asm("" : "+l"(address));
    return address;
}

// `x < 0 ? x : 0` becomes a minimum, which tells -0 from 0 where C's comparison does not.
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
