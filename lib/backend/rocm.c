#include "lib/backend/rocm.h"

#include <pthread.h>

#include "lib/backend/library.h"
#include "lib/base/environment.h"

/* Python wheels ship these libraries under their bare names. */
#define VERSIONS(name) name ".so.7", name ".so.6", name ".so.5", name ".so"

static struct jpi_rocm rocm;

static void locate(void)
{
    static const char *const runtimes[] = {VERSIONS("libamdhip64"), NULL};
    /* ROCm 5.2 has hipRTC inside the runtime. */
    static const char *const compilers[] = {VERSIONS("libhiprtc"), "libamdhip64.so.5", NULL};
    static const char *const builtins[] = {VERSIONS("libhiprtc-builtins"), NULL};
    static const char *const comgrs[] = {"libamd_comgr.so.3", "libamd_comgr.so.2", "libamd_comgr.so", NULL};
    const char *prefixes[] = {jpi_environment("ROCM_PATH", ""), "/opt/rocm", NULL};

    /* A build machine may have the compiler and no runtime. */
    if (!jpi_library_find(runtimes, prefixes, rocm.runtime) &&
        !jpi_library_find(compilers, prefixes, rocm.hiprtc))
        return;
    char directory[PATH_MAX];
    jpi_library_directory(*rocm.runtime ? rocm.runtime : rocm.hiprtc, directory);
    jpi_library_in(directory, compilers, rocm.hiprtc);
    jpi_library_in(directory, builtins, rocm.builtins);
    jpi_library_in(directory, comgrs, rocm.comgr);
}

const struct jpi_rocm *jpi_rocm(void)
{
    static pthread_once_t located = PTHREAD_ONCE_INIT;
    pthread_once(&located, locate);
    return &rocm;
}
