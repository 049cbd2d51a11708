/* Compiled once for each soname, with that release's HIP_VERSION. */
#include "runtime.h"

hipError_t hipRuntimeGetVersion(int *version)
{
    if (version)
        *version = HIP_VERSION;
    return API_CALL(version ? hipSuccess : hipErrorInvalidValue);
}
