// A choice with no branch, which compilers often make of ?:.
#pragma once

#include "../platform/platform.h"

namespace jp::cpu
{
JP_DEVICE u64 picked(bool takes_first, u64 first, u64 second)
{
#ifdef __x86_64__
    __asm__("test %1, %1; cmovnz %2, %0" : "+r"(second) : "q"(takes_first), "r"(first) : "cc");
    return second;
#else
    return second ^ ((first ^ second) & -u64(takes_first));
#endif
}
}
