/* The part of a runtime that HIP and the CUDA driver share. */
#ifndef JPI_GPU_H
#define JPI_GPU_H

#include "lib/backend/backend.h"
#include "lib/backend/vendor_api.h"

struct jpi_gpu_api {
    JPI_GPU_FUNCTIONS(JPI_SHARED_POINTER)
    const char *(*explain)(int error);
};

/* A vendor's result as a status, with a message that says what we were `doing`. */
jp_status jpi_gpu_check(const struct jpi_device *device, int error, const char *doing);

/* Completes a runtime that has its enter and leave. */
void jpi_gpu_complete(struct jpi_runtime *runtime);

#endif
