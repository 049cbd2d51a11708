/* A comgr that says what it would read of its cache's switch, and stops. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void report(void)
{
    const char *value = getenv("AMD_COMGR_CACHE");
    fprintf(stderr, "AMD_COMGR_CACHE is %s\n", value ? value : "unset");
    _Exit(3);
}
