/* The part of HIP's runtime API that the stand-in provides, declared here so that it builds without HIP's
 * headers. */
#ifndef GFXSIM_API_H
#define GFXSIM_API_H

#include <stddef.h>
#include <stdint.h>

#define HIP_ERRORS(X) \
    X(hipSuccess, 0, "no error") \
    X(hipErrorInvalidValue, 1, "invalid argument") \
    X(hipErrorOutOfMemory, 2, "out of memory") \
    X(hipErrorInvalidConfiguration, 9, "invalid configuration argument") \
    X(hipErrorInvalidDeviceFunction, 98, "invalid device function") \
    X(hipErrorNoDevice, 100, "no ROCm-capable device is detected") \
    X(hipErrorInvalidDevice, 101, "invalid device ordinal") \
    X(hipErrorInvalidImage, 200, "device kernel image is invalid") \
    X(hipErrorNoBinaryForGpu, 209, "no kernel image is available for execution on the device") \
    X(hipErrorSharedObjectInitFailed, 303, "shared object initialization failed") \
    X(hipErrorInvalidHandle, 400, "invalid resource handle") \
    X(hipErrorIllegalState, 401, "the operation cannot be performed in the present state") \
    X(hipErrorNotFound, 500, "named symbol not found") \
    X(hipErrorNotReady, 600, "device not ready") \
    X(hipErrorLaunchFailure, 719, "unspecified launch failure") \
    X(hipErrorStreamCaptureUnsupported, 900, "operation not permitted when stream is capturing") \
    X(hipErrorStreamCaptureInvalidated, 901, "operation failed due to a previous error during capture") \
    X(hipErrorStreamCaptureUnmatched, 903, "the capture was not initiated in this stream") \
    X(hipErrorStreamCaptureIsolation, 905, "dependency created on uncaptured work in another stream") \
    X(hipErrorStreamCaptureImplicit, 906, "the null stream would depend on a capturing stream") \
    X(hipErrorCapturedEvent, 907, "the event was last recorded in a capturing stream")

typedef enum {
#define HIP_ERROR_CODE(name, code, text) name = code,
    HIP_ERRORS(HIP_ERROR_CODE)
#undef HIP_ERROR_CODE
} hipError_t;

enum {
    hipDeviceAttributeL2CacheSize = 19,
    hipDeviceAttributeComputeCapabilityMajor = 23,
    hipDeviceAttributeMaxBlockDimX = 26,
    hipDeviceAttributeMaxBlockDimY = 27,
    hipDeviceAttributeMaxBlockDimZ = 28,
    hipDeviceAttributeMaxGridDimX = 29,
    hipDeviceAttributeMaxGridDimY = 30,
    hipDeviceAttributeMaxGridDimZ = 31,
    hipDeviceAttributeMaxThreadsPerBlock = 56,
    hipDeviceAttributeMaxThreadsPerMultiProcessor = 57,
    hipDeviceAttributeComputeCapabilityMinor = 61,
    hipDeviceAttributeMultiprocessorCount = 63,
    hipDeviceAttributeMaxSharedMemoryPerBlock = 74,
    hipDeviceAttributeWarpSize = 87,
    hipDeviceAttributeMemoryPoolsSupported = 88,
};

enum {
    hipMemcpyHostToHost,
    hipMemcpyHostToDevice,
    hipMemcpyDeviceToHost,
    hipMemcpyDeviceToDevice,
    hipMemcpyDefault
};
enum { hipStreamNonBlocking = 1, hipEventDisableTiming = 2 };
enum { hipStreamCaptureModeGlobal, hipStreamCaptureModeThreadLocal, hipStreamCaptureModeRelaxed };
enum { hipStreamCaptureStatusNone, hipStreamCaptureStatusActive, hipStreamCaptureStatusInvalidated };

typedef struct stream *hipStream_t;
#define hipStreamPerThread ((hipStream_t)2)
typedef struct event *hipEvent_t;
typedef struct graph *hipGraph_t, *hipGraphExec_t;
typedef struct module *hipModule_t;
typedef struct kernel *hipFunction_t;
typedef struct {
    uint32_t x, y, z;
} dim3;

hipError_t hipGetLastError(void);
hipError_t hipPeekAtLastError(void);
const char *hipGetErrorName(hipError_t error);
const char *hipGetErrorString(hipError_t error);

hipError_t hipInit(unsigned flags);
hipError_t hipRuntimeGetVersion(int *version);
hipError_t hipGetDeviceCount(int *count);
hipError_t hipGetDevice(int *device);
hipError_t hipSetDevice(int device);
hipError_t hipDeviceSynchronize(void);
hipError_t hipDeviceReset(void);
hipError_t hipDeviceGetAttribute(int *value, int attribute, int device);
hipError_t hipGetDeviceProperties(void *properties, int device);
hipError_t hipGetDevicePropertiesR0000(void *properties, int device);
hipError_t hipGetDevicePropertiesR0600(void *properties, int device);

hipError_t hipMalloc(void **pointer, size_t size);
hipError_t hipFree(void *pointer);
hipError_t hipHostMalloc(void **pointer, size_t size, unsigned flags);
hipError_t hipMallocManaged(void **pointer, size_t size, unsigned flags);
hipError_t hipHostFree(void *pointer);
hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes);

hipError_t hipMemcpy(void *to, const void *from, size_t size, int kind);
hipError_t hipMemcpyHtoD(void *to, const void *from, size_t size);
hipError_t hipMemcpyDtoH(void *to, const void *from, size_t size);
hipError_t hipMemcpyDtoD(void *to, const void *from, size_t size);
hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, int kind, hipStream_t stream);
hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, int kind, hipStream_t stream);
hipError_t hipMemcpyHtoDAsync(void *to, const void *from, size_t size, hipStream_t stream);
hipError_t hipMemcpyDtoHAsync(void *to, const void *from, size_t size, hipStream_t stream);
hipError_t hipMemcpyDtoDAsync(void *to, const void *from, size_t size, hipStream_t stream);
hipError_t hipMemset(void *to, int byte, size_t size);
hipError_t hipMemsetAsync(void *to, int byte, size_t size, hipStream_t stream);
hipError_t hipMemsetD8Async(void *to, unsigned char byte, size_t size, hipStream_t stream);

hipError_t hipStreamCreate(hipStream_t *stream);
hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipStreamQuery(hipStream_t stream);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags);
int hipGetStreamDeviceId(hipStream_t stream);

hipError_t hipEventCreate(hipEvent_t *event);
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream);
hipError_t hipEventSynchronize(hipEvent_t event);
hipError_t hipEventQuery(hipEvent_t event);
hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end);

hipError_t hipStreamBeginCapture(hipStream_t stream, int mode);
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph);
hipError_t hipStreamIsCapturing(hipStream_t stream, int *status);
hipError_t hipGraphInstantiate(hipGraphExec_t *instance, hipGraph_t graph, void *bad_node, char *log,
                               size_t log_size);
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *instance, hipGraph_t graph, unsigned long long flags);
hipError_t hipGraphLaunch(hipGraphExec_t instance, hipStream_t stream);
hipError_t hipGraphDestroy(hipGraph_t graph);
hipError_t hipGraphExecDestroy(hipGraphExec_t instance);

hipError_t hipModuleLoadData(hipModule_t *module, const void *image);
hipError_t hipModuleUnload(hipModule_t module);
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name);
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned blocks_x, unsigned blocks_y,
                                 unsigned blocks_z, unsigned threads_x, unsigned threads_y,
                                 unsigned threads_z, unsigned dynamic_lds, hipStream_t stream,
                                 void **arguments, void **extra);
hipError_t hipLaunchKernel(const void *stub, dim3 blocks, dim3 threads, void **arguments, size_t dynamic_lds,
                           hipStream_t stream);

#endif
