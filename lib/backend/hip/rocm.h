/* Where this process's ROCm is. Releases do not mix, so the runtime decides which hipRTC and comgr. */
#ifndef JPI_ROCM_H
#define JPI_ROCM_H

#include <limits.h>

#include "lib/base/error.h"

/* Paths; one that was not found is empty. */
struct jpi_rocm {
    char runtime[PATH_MAX], hiprtc[PATH_MAX], builtins[PATH_MAX], comgr[PATH_MAX];
};

const struct jpi_rocm *jpi_rocm(void);
/* Gives JP_ERROR_COMPILE, and says which of hipRTC and comgr was not found, and where. */
jp_status jpi_explain_no_amd_compiler(void);

#define JPI_ROCM_ADVICE \
    "install ROCm (on Debian or Ubuntu: apt install libamdhip64-dev libamd-comgr-dev), or set ROCM_PATH to " \
    "where it is"

#endif
