// What C's code needs of a vendor, beyond what the algorithms do:
//
//   JP_ON_DEVICE            stands before a variable of the module's that kernels write or data points to
//   JP_VENDORS_FUNCTION     declares a function that a source declares and the vendor defines
//   JP_LONG_MATH            the function of that name for long double
//   zero_bytes, fence       memset; order among all of a thread's accesses, across the device
//   compare_exchange        on words of 4 and 8 bytes, with no order of its own; gives the old value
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
#ifdef JP_PLATFORM_NVIDIA
JP_DEVICE void zero_bytes(void *to, u64 size)
{
    memset(to, 0, size);
}
JP_DEVICE void fence()
{
    __threadfence();
}
template <class Word> JP_DEVICE Word compare_exchange(Word *word, Word expected, Word value)
{
    using native = either<sizeof(Word) == 4, unsigned, unsigned long long>;
    return atomicCAS((native *)word, native(expected), native(value));
}
#else
JP_DEVICE void zero_bytes(void *to, u64 size)
{
    __builtin_memset(to, 0, size);
}
JP_DEVICE void fence()
{
#ifdef JP_PLATFORM_AMD
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
#else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}
template <class Word> JP_DEVICE Word compare_exchange(Word *word, Word expected, Word value)
{
    __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}
#endif
}
