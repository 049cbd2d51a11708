#include <dlfcn.h>
#include <stdio.h>

#include "lib/backend/device_nodes.h"
#include "lib/backend/gpu.h"
#include "lib/backend/hip/rocm.h"
#include "lib/backend/library.h"
#include "lib/backend/once.h"

static struct hip {
    struct jpi_gpu_api shared;
    JPI_HIP_FUNCTIONS(JPI_POINTER)
    int (*properties)(void *, int);
    size_t target_at;
} hip;

static const char *explain(int error)
{
    /* We report this error, so the caller's own hipGetLastError should not find it again. */
    hip.hipGetLastError();
    return hip.hipGetErrorString(error);
}

static jp_status enter(struct jpi_device *device)
{
    int error = hip.hipGetDevice(&device->callers_ordinal);
    device->switched = !error && device->callers_ordinal != device->ordinal;
    return jpi_gpu_check(device, device->switched ? hip.hipSetDevice(device->ordinal) : error,
                         "selecting the device");
}

static void leave(struct jpi_device *device)
{
    if (device->switched)
        hip.hipSetDevice(device->callers_ordinal);
}

static struct jpi_runtime runtime = {.enter = enter, .leave = leave};

static jp_status (*plain_launch)(struct jpi_device *, const struct jpi_launch *);

/* Before ROCm 5.3, a module's kernel runs at once on a capturing stream, and the graph comes out empty. */
static jp_status launch_unless_capturing(struct jpi_device *device, const struct jpi_launch *launch)
{
    bool capturing;
    jp_status status = jpi_is_capturing(device, &capturing);
    if (!status && capturing)
        return jpi_fail(JP_ERROR_UNSUPPORTED, "capturing kernels in a graph needs ROCm 5.3 or later");
    return status ? status : plain_launch(device, launch);
}

static jp_status load(void)
{
#define SHARED(name, hip_name, cuda_name, parameters) {#hip_name, offsetof(struct hip, shared.name)},
#define OWN(result, name, parameters) {#name, offsetof(struct hip, name)},
    static const struct jpi_symbol symbols[] = {JPI_GPU_FUNCTIONS(SHARED) JPI_HIP_FUNCTIONS(OWN)};
    void *handle;
    if (!*jpi_rocm()->runtime)
        return jpi_fail(JP_ERROR_NO_DEVICE, "the HIP runtime, libamdhip64, was not found; " JPI_ROCM_ADVICE);
    if (jpi_library_open(jpi_rocm()->runtime, symbols, JPI_COUNT(symbols), &hip, &handle))
        return jpi_fail(JP_ERROR_NO_DEVICE, "the HIP runtime does not load: %s", jp_last_error());

    bool r0600 = dlsym(handle, "hipGetDevicePropertiesR0600");
    struct jpi_symbol properties = {r0600 ? "hipGetDevicePropertiesR0600" : "hipGetDeviceProperties",
                                    offsetof(struct hip, properties)};
    hip.target_at = r0600 ? JPI_HIP_TARGET_AT_R0600 : JPI_HIP_TARGET_AT;
    hip.shared.explain = explain;
    jpi_gpu_complete(&runtime);
    int version;
    if (hip.hipRuntimeGetVersion(&version) == 0 && version < 50300000) {
        plain_launch = runtime.launch;
        runtime.launch = launch_unless_capturing;
    }
    return jpi_library_bind(handle, &properties, 1, &hip);
}

jp_status jpi_hip_open(struct jpi_device *device, int ordinal)
{
    static struct jpi_once loaded = JPI_ONCE_INIT;
    jp_status status = jpi_once(&loaded, load);
    if (status)
        return status;
    /* With no GPU, what hipInit gives varies by version. */
    int count = 0;
    if (hip.shared.init(0) || hip.shared.device_count(&count) || count == 0)
        return jpi_explain_no_amd_gpu();
    if (ordinal >= count)
        return jpi_fail(JP_ERROR_NO_DEVICE, "there is no hip:%d; the last is hip:%d", ordinal, count - 1);

    *device = (struct jpi_device){.runtime = &runtime, .api = &hip.shared, .ordinal = ordinal};
    snprintf(device->name, sizeof device->name, "hip:%d", ordinal);
    _Alignas(16) char properties[JPI_HIP_PROPERTIES_ROOM] = {0};
    int wave_size = 0, error = hip.properties(properties, ordinal);
    if (!error)
        error = hip.shared.attribute(&wave_size, JPI_HIP_WAVE_SIZE, ordinal);
    if ((status = jpi_gpu_check(device, error, "reading properties")) ||
        (status = jpi_amd_target(&device->target, properties + hip.target_at)))
        return status;
    if ((unsigned)wave_size != device->target.wave_size)
        return jpi_fail(JP_ERROR_UNSUPPORTED,
                        "hip:%d reports waves of %d lanes, but kernels for %s need %u; unset "
                        "GPU_ENABLE_WAVE32_MODE",
                        ordinal, wave_size, device->target.name, device->target.wave_size);
    snprintf(device->name, sizeof device->name, "hip:%d (%.255s, %s)", ordinal, properties,
             device->target.name);
    return JP_OK;
}

jp_status jpi_follow_stream(struct jpi_device *device, void *stream)
{
    if (device->runtime != &runtime || !stream || stream == JPI_STREAM_LEGACY ||
        stream == JPI_STREAM_PER_THREAD)
        return JP_OK;
    int ordinal = hip.hipGetStreamDeviceId(stream);
    return ordinal < 0 ? jpi_fail(JP_ERROR_ARGUMENT, "stream: HIP does not know it")
                       : jpi_hip_open(device, ordinal);
}
