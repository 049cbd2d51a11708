#include <stdio.h>

#include "lib/backend/device_nodes.h"
#include "lib/backend/gpu.h"
#include "lib/backend/library.h"
#include "lib/backend/once.h"

static struct cuda {
    struct jpi_gpu_api shared;
    JPI_CUDA_FUNCTIONS(JPI_POINTER)
} cuda;

static const char *explain(int error)
{
    const char *text = NULL;
    cuda.cuGetErrorString(error, &text);
    return text ? text : "unknown error";
}

static jp_status enter(struct jpi_device *device)
{
    void *current;
    int error = cuda.cuCtxGetCurrent(&current);
    device->switched = !error && current != device->context;
    return jpi_gpu_check(device, device->switched ? cuda.cuCtxPushCurrent_v2(device->context) : error,
                         "selecting the device");
}

static void leave(struct jpi_device *device)
{
    void *popped;
    if (device->switched)
        cuda.cuCtxPopCurrent_v2(&popped);
}

static struct jpi_runtime runtime = {.enter = enter, .leave = leave}, overlapping_runtime;

/* Programmatic dependent launch: the blocks may start while the kernel before them ends. They wait for it in
 * platform/nvidia.h's JP_KERNEL_ENTRY, before they touch memory. No kernel lets the next one start sooner
 * than that: it gains nothing, and the next could be the caller's. */
static jp_status launch_overlapping(struct jpi_device *device, const struct jpi_launch *launch)
{
    if (!launch->follows_own)
        return runtime.launch(device, launch);
    static const _Alignas(void *) struct jpi_cuda_attribute early = {JPI_CUDA_MAY_START_EARLY, .value = 1};
    struct jpi_cuda_launch config = {{launch->grid.x, launch->grid.y, launch->grid.z},
                                     {launch->threads, 1, 1},
                                     0,
                                     device->stream,
                                     &early,
                                     1};
    void *arguments[] = {launch->argument};
    return jpi_gpu_check(device, cuda.cuLaunchKernelEx(&config, launch->kernel, arguments, NULL), "a launch");
}

static jp_status load(void)
{
#define SHARED(name, hip_name, cuda_name, parameters) {#cuda_name, offsetof(struct cuda, shared.name)},
#define OWN(result, name, parameters) {#name, offsetof(struct cuda, name)},
    static const struct jpi_symbol symbols[] = {JPI_GPU_FUNCTIONS(SHARED) JPI_CUDA_FUNCTIONS(OWN)};
    if (jpi_library_open("libcuda.so.1", symbols, JPI_COUNT(symbols), &cuda, NULL))
        return jpi_fail(JP_ERROR_NO_DEVICE,
                        "the NVIDIA driver does not load (%s); install it, or use the device \"cpu\"",
                        jp_last_error());
    cuda.shared.explain = explain;
    jpi_gpu_complete(&runtime);
    overlapping_runtime = runtime;
    overlapping_runtime.launch = launch_overlapping;
    return JP_OK;
}

jp_status jpi_cuda_open(struct jpi_device *device, int ordinal)
{
    static struct jpi_once loaded = JPI_ONCE_INIT;
    jp_status status = jpi_once(&loaded, load);
    if (status)
        return status;
    int count = 0, error = cuda.shared.init(0);
    if (!error)
        error = cuda.shared.device_count(&count);
    if (error && error != JPI_GPU_NO_DEVICE && error != JPI_CUDA_STUB_LIBRARY &&
        jpi_explain_no_nvidia_gpu() == JP_ERROR_NO_DEVICE)
        return jpi_fail(JP_ERROR_DEVICE,
                        "the NVIDIA driver does not start: %s (error %d); check nvidia-smi, or use "
                        "the device \"cpu\"",
                        explain(error), error);
    if (count == 0)
        return jpi_explain_no_nvidia_gpu();
    if (ordinal >= count)
        return jpi_fail(JP_ERROR_NO_DEVICE, "there is no cuda:%d; the last is cuda:%d", ordinal, count - 1);

    *device = (struct jpi_device){.runtime = &runtime, .api = &cuda.shared, .ordinal = ordinal};
    snprintf(device->name, sizeof device->name, "cuda:%d", ordinal);
    int handle, major, minor;
    char model[256], target[32];
    /* The primary context is never released: making it again would cost the next context 0.2 s or more. */
    if ((error = cuda.cuDeviceGet(&handle, ordinal)) ||
        (error = cuda.cuDeviceGetName(model, sizeof model, handle)) ||
        (error = cuda.shared.attribute(&major, JPI_CUDA_MAJOR, handle)) ||
        (error = cuda.shared.attribute(&minor, JPI_CUDA_MINOR, handle)) ||
        (error = cuda.cuDevicePrimaryCtxRetain(&device->context, handle)))
        return jpi_gpu_check(device, error, "opening the device");
    if (major >= 9)
        device->runtime = &overlapping_runtime;
    snprintf(target, sizeof target, "sm_%d%d", major, minor);
    snprintf(device->name, sizeof device->name, "cuda:%d (%s, %s)", ordinal, model, target);
    return jpi_nvidia_target(&device->target, target);
}
