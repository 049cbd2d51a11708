/* Either vendor's runtime, where it finds no GPU. one_nvidia_gpu.c replaces some of these. */
#include "lib/backend/vendor_api.h"

#define FAILING(name) \
    int name(void); \
    __attribute__((weak)) int name(void) \
    { \
        return JPI_GPU_NO_DEVICE; \
    }
#define SHARED(name, hip_name, cuda_name, parameters) FAILING(hip_name) FAILING(cuda_name)
#define OWN(result, name, parameters) FAILING(name)

JPI_GPU_FUNCTIONS(SHARED)
JPI_HIP_FUNCTIONS(OWN)
JPI_CUDA_FUNCTIONS(OWN)
FAILING(hipGetDeviceProperties)
