/* All that we use of the vendors' libraries, declared here so that building needs no SDK.
 * t/backend/vendor_api.sh holds these lists against the real headers. Every function returns 0 on success. */
#ifndef JPI_VENDOR_API_H
#define JPI_VENDOR_API_H

#include <stddef.h>
#include <stdint.h>

/* What HIP and the CUDA driver have in common: X(our name, HIP's, CUDA's, parameters). */
#define JPI_GPU_FUNCTIONS(X) \
    X(init, hipInit, cuInit, (unsigned)) \
    X(device_count, hipGetDeviceCount, cuDeviceGetCount, (int *)) \
    X(attribute, hipDeviceGetAttribute, cuDeviceGetAttribute, (int *, int, int)) \
    X(synchronize, hipDeviceSynchronize, cuCtxSynchronize, (void)) \
    X(allocate, hipMalloc, cuMemAlloc_v2, (void **, size_t)) \
    X(release, hipFree, cuMemFree_v2, (void *)) \
    X(upload, hipMemcpyHtoDAsync, cuMemcpyHtoDAsync_v2, (void *, const void *, size_t, void *)) \
    X(download, hipMemcpyDtoHAsync, cuMemcpyDtoHAsync_v2, (void *, const void *, size_t, void *)) \
    X(stream_synchronize, hipStreamSynchronize, cuStreamSynchronize, (void *)) \
    X(stream_is_capturing, hipStreamIsCapturing, cuStreamIsCapturing, (void *, int *)) \
    X(stream_wait_event, hipStreamWaitEvent, cuStreamWaitEvent, (void *, void *, unsigned)) \
    X(event_create, hipEventCreateWithFlags, cuEventCreate, (void **, unsigned)) \
    X(event_record, hipEventRecord, cuEventRecord, (void *, void *)) \
    X(event_destroy, hipEventDestroy, cuEventDestroy_v2, (void *)) \
    X(module_load, hipModuleLoadData, cuModuleLoadData, (void **, const void *)) \
    X(module_unload, hipModuleUnload, cuModuleUnload, (void *)) \
    X(module_function, hipModuleGetFunction, cuModuleGetFunction, (void **, void *, const char *)) \
    X(launch, hipModuleLaunchKernel, cuLaunchKernel, \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, \
       void **))

/* X(our name, HIP's, CUDA's, value) */
#define JPI_GPU_CONSTANTS(X) \
    X(JPI_GPU_OUT_OF_MEMORY, hipErrorOutOfMemory, CUDA_ERROR_OUT_OF_MEMORY, 2) \
    X(JPI_GPU_NO_DEVICE, hipErrorNoDevice, CUDA_ERROR_NO_DEVICE, 100) \
    X(JPI_GPU_CAPTURE_ISOLATION, hipErrorStreamCaptureIsolation, CUDA_ERROR_STREAM_CAPTURE_ISOLATION, 905) \
    X(JPI_GPU_CAPTURE_IMPLICIT, hipErrorStreamCaptureImplicit, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, 906) \
    X(JPI_GPU_EVENT_UNTIMED, hipEventDisableTiming, CU_EVENT_DISABLE_TIMING, 2)

/* What hipRTC and NVRTC have in common. */
#define JPI_RTC_FUNCTIONS(X) \
    X(create, hiprtcCreateProgram, nvrtcCreateProgram, \
      (void **, const char *, const char *, int, const char *const *, const char *const *)) \
    X(compile, hiprtcCompileProgram, nvrtcCompileProgram, (void *, int, const char *const *)) \
    X(log_size, hiprtcGetProgramLogSize, nvrtcGetProgramLogSize, (void *, size_t *)) \
    X(log, hiprtcGetProgramLog, nvrtcGetProgramLog, (void *, char *)) \
    X(code_size, hiprtcGetCodeSize, nvrtcGetCUBINSize, (void *, size_t *)) \
    X(code, hiprtcGetCode, nvrtcGetCUBIN, (void *, char *)) \
    X(destroy, hiprtcDestroyProgram, nvrtcDestroyProgram, (void **))

/* The rest belong to one library each: X(result, name, parameters) and X(our name, theirs, value). */
#define JPI_HIP_FUNCTIONS(X) \
    X(int, hipGetStreamDeviceId, (void *)) \
    X(int, hipGetDevice, (int *)) \
    X(int, hipSetDevice, (int)) \
    X(int, hipRuntimeGetVersion, (int *)) \
    X(int, hipGetLastError, (void)) \
    X(const char *, hipGetErrorString, (int))
#define JPI_HIP_CONSTANTS(X) X(JPI_HIP_WAVE_SIZE, hipDeviceAttributeWarpSize, 87)

/* hipDeviceProp_t changed in ROCm 6, where the plain hipGetDeviceProperties still fills the old one.
 * Both begin with the device's name. */
enum { JPI_HIP_TARGET_AT = 396, JPI_HIP_TARGET_AT_R0600 = 1160, JPI_HIP_PROPERTIES_ROOM = 4096 };

#define JPI_COMGR_FUNCTIONS(X) \
    X(void, amd_comgr_get_version, (size_t *, size_t *)) \
    X(int, amd_comgr_get_isa_count, (size_t *)) \
    X(int, amd_comgr_get_isa_name, (size_t, const char **)) \
    X(int, amd_comgr_get_isa_metadata, (const char *, uint64_t *)) \
    X(int, amd_comgr_create_data, (int, uint64_t *)) \
    X(int, amd_comgr_set_data, (uint64_t, size_t, const char *)) \
    X(int, amd_comgr_release_data, (uint64_t)) \
    X(int, amd_comgr_get_data_metadata, (uint64_t, uint64_t *)) \
    X(int, amd_comgr_metadata_lookup, (uint64_t, const char *, uint64_t *)) \
    X(int, amd_comgr_index_list_metadata, (uint64_t, size_t, uint64_t *)) \
    X(int, amd_comgr_get_metadata_string, (uint64_t, size_t *, char *)) \
    X(int, amd_comgr_destroy_metadata, (uint64_t)) \
    X(int, amd_comgr_create_disassembly_info, \
      (const char *, uint64_t (*)(uint64_t, char *, uint64_t, void *), void (*)(const char *, void *), \
       void (*)(uint64_t, void *), uint64_t *)) \
    X(int, amd_comgr_disassemble_instruction, (uint64_t, uint64_t, void *, uint64_t *)) \
    X(int, amd_comgr_destroy_disassembly_info, (uint64_t))
#define JPI_COMGR_CONSTANTS(X) X(JPI_COMGR_EXECUTABLE, AMD_COMGR_DATA_KIND_EXECUTABLE, 8)

#define JPI_CUDA_FUNCTIONS(X) \
    X(int, cuDeviceGet, (int *, int)) \
    X(int, cuDeviceGetName, (char *, int, int)) \
    X(int, cuDevicePrimaryCtxRetain, (void **, int)) \
    X(int, cuCtxGetCurrent, (void **)) \
    X(int, cuCtxPushCurrent_v2, (void *)) \
    X(int, cuCtxPopCurrent_v2, (void **)) \
    X(int, cuLaunchKernelEx, (const void *, void *, void **, void **)) \
    X(int, cuGetErrorString, (int, const char **))
#define JPI_CUDA_CONSTANTS(X) \
    X(JPI_CUDA_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY, 34) \
    X(JPI_CUDA_MAY_START_EARLY, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6) \
    X(JPI_CUDA_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
    X(JPI_CUDA_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)

/* CUlaunchAttribute and CUlaunchConfig. */
struct jpi_cuda_attribute {
    int id, padding, value, room[15];
};
struct jpi_cuda_launch {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    const struct jpi_cuda_attribute *attributes;
    unsigned attribute_count;
};

#define JPI_NVRTC_FUNCTIONS(X) \
    X(int, nvrtcVersion, (int *, int *)) \
    X(int, nvrtcGetNumSupportedArchs, (int *)) \
    X(int, nvrtcGetSupportedArchs, (int *))

#define JPI_SHARED_CONSTANT(name, hip, cuda, value) name = value,
#define JPI_CONSTANT(name, theirs, value) name = value,
enum {
    JPI_GPU_CONSTANTS(JPI_SHARED_CONSTANT) JPI_HIP_CONSTANTS(JPI_CONSTANT) JPI_COMGR_CONSTANTS(JPI_CONSTANT)
        JPI_CUDA_CONSTANTS(JPI_CONSTANT)
};

#define JPI_SHARED_POINTER(name, hip, cuda, parameters) int(*name) parameters;
#define JPI_POINTER(result, name, parameters) result(*name) parameters;

#endif
