#include "comgr.h"

#include "stop.h"

#include <dlfcn.h>
#include <stdlib.h>

static void *find(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        stop("comgr lacks %s", name);
    return function;
}

const struct comgr *comgr(void)
{
    static struct comgr functions;
    static void *library;
    if (library)
        return &functions;

    const char *path = getenv("GFXSIM_COMGR");
    if (!path)
        stop("GFXSIM_COMGR is not set: run the program under with-gfx");
    library = dlopen(path, RTLD_NOW);
    if (!library)
        stop("%s", dlerror());
#define FIND(name) functions.name = find(library, "amd_comgr_" #name);
    COMGR_FUNCTIONS(FIND)
#undef FIND
    return &functions;
}
