/* Where this process's ROCm is. Libraries of different versions do not mix, so all come from one directory.
 */
#ifndef JPI_ROCM_H
#define JPI_ROCM_H

#include <limits.h>

/* Paths; one that was not found is empty. */
struct jpi_rocm {
    char runtime[PATH_MAX], hiprtc[PATH_MAX], builtins[PATH_MAX], comgr[PATH_MAX];
};

const struct jpi_rocm *jpi_rocm(void);

#define JPI_ROCM_ADVICE \
    "install ROCm (on Debian or Ubuntu: apt install libamdhip64-dev libamd-comgr-dev), or set ROCM_PATH to " \
    "where it is"

#endif
