// What C's code needs of a vendor, beyond what the algorithms do:
//
//   JP_ON_DEVICE            stands before a variable of the module's that kernels write or data points to
//   JP_VENDORS_FUNCTION     declares a function that a source declares and the vendor defines
//   JP_LONG_MATH            the function of that name for long double
//   zero_bytes              memset
#pragma once

#include "platform.h"

#ifdef JP_PLATFORM_AMD
#define JP_ON_DEVICE __attribute__((device))
// Hidden, so that one that nothing defines fails the link.
#define JP_VENDORS_FUNCTION(result, name, parameters) \
    extern "C" __attribute__((visibility("hidden"))) result name parameters;
#elif defined(JP_PLATFORM_NVIDIA)
#define JP_ON_DEVICE
#define JP_VENDORS_FUNCTION(result, name, parameters) using ::name;
#else
#define JP_ON_DEVICE
#define JP_VENDORS_FUNCTION(result, name, parameters) extern "C" result name parameters;
#endif

#ifdef JP_PLATFORM_CPU
#define JP_LONG_MATH(name) __builtin_##name##l
#else
#define JP_LONG_MATH(name) jp_c::name
#endif

#ifdef JP_PLATFORM_NVIDIA
#define JP_PRINTF ::printf
#else
#define JP_PRINTF __builtin_printf
#endif

namespace jp
{
JP_DEVICE void zero_bytes(void *to, u64 size)
{
#ifdef JP_PLATFORM_NVIDIA
    memset(to, 0, size);
#else
    __builtin_memset(to, 0, size);
#endif
}
}
