/* Compiled once for each soname, with that release's HIP_VERSION. */
#include "runtime.h"

bool captures_module_launches(void)
{
    return HIP_VERSION >= 50300000;
}

hipError_t hipRuntimeGetVersion(int *version)
{
    if (version)
        *version = HIP_VERSION;
    return API_CALL(version ? hipSuccess : hipErrorInvalidValue);
}
