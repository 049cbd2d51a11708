#include "module.h"

#include "../base/stop.h"

#include <stdlib.h>

/* Never freed once loaded, since a graph may still name its kernels. */
struct module {
    struct code_object object;
    int device;
    struct module *next;
};

static struct module *modules;

hipError_t load_code(struct code_object *object, const void *image)
{
    static const hipError_t errors[] = {
        [LOAD_DONE] = hipSuccess,
        [LOAD_INVALID] = hipErrorInvalidImage,
        [LOAD_WRONG_TARGET] = hipErrorNoBinaryForGpu,
        [LOAD_UNDEFINED_SYMBOL] = hipErrorSharedObjectInitFailed,
    };
    const struct target *target = device_target(current_device());
    return target ? errors[code_object_load(object, image, target, current_device())] : hipErrorNoDevice;
}

static hipError_t load(hipModule_t *handle, const void *image)
{
    struct module module = {.device = current_device(), .next = modules};
    hipError_t status = handle && image ? load_code(&module.object, image) : hipErrorInvalidValue;
    if (status != hipSuccess)
        return status;
    *handle = modules = duplicate(&module, sizeof module);
    handle_add(*handle, HANDLE_MODULE, module.device);
    return hipSuccess;
}

static void retire(struct module *module)
{
    for (size_t i = 0; i < module->object.metadata.kernel_count; i++)
        handle_remove(&module->object.metadata.kernels[i]);
    handle_remove(module);
    code_object_unload(&module->object);
}

static hipError_t unload(struct module *module)
{
    if (!handle_is(module, HANDLE_MODULE))
        return hipErrorInvalidHandle;
    code_object_check_file(&module->object);
    run_device_dry(module->device);
    retire(module);
    return hipSuccess;
}

void modules_reset(int device)
{
    for (struct module *module; (module = handle_on_device(HANDLE_MODULE, device));)
        retire(module);
}

static hipError_t get_function(hipFunction_t *function, const struct module *module, const char *name)
{
    if (!function || !name)
        return hipErrorInvalidValue;
    if (!handle_is(module, HANDLE_MODULE))
        return hipErrorInvalidHandle;
    code_object_check_file(&module->object);
    *function = code_object_kernel(&module->object, name);
    if (!*function)
        return hipErrorNotFound;
    handle_add(*function, HANDLE_FUNCTION, module->device);
    return hipSuccess;
}

static hipError_t check_limits(const struct launch *launch)
{
    for (int axis = 0; axis < 3; axis++) {
        uint64_t extent = (uint64_t)launch->blocks[axis] * launch->threads[axis];
        if (extent == 0 || extent > UINT32_MAX || launch->threads[axis] > MAX_THREADS_PER_BLOCK)
            return hipErrorInvalidConfiguration;
    }
    if (volume(launch->threads) > MAX_THREADS_PER_BLOCK)
        return hipErrorInvalidConfiguration;
    if ((uint64_t)launch->kernel->descriptor.lds_size + launch->dynamic_lds > MAX_LDS_BYTES)
        return hipErrorInvalidValue;
    return volume(launch->threads) > launch->kernel->max_threads ? hipErrorLaunchFailure : hipSuccess;
}

/* The one form that every release takes: the buffer's tag and pointer, the size's tag and pointer, the end.
 */
static bool is_packed_form(void **extra)
{
    return extra[0] == (void *)1 && extra[2] == (void *)2 && extra[4] == (void *)3 && extra[1] && extra[3];
}

hipError_t submit_launch(const struct launch *launch, struct stream *stream, void **arguments, void **extra)
{
    const struct kernel *kernel = launch->kernel;
    if (!stream || stream->device != current_device())
        return hipErrorInvalidHandle;
    if (kernel->device != current_device())
        return hipErrorInvalidDevice;
    if (extra && (arguments || !is_packed_form(extra)))
        return hipErrorInvalidValue;
    size_t packed_size = extra ? *(size_t *)extra[3] : 0;
    if (!arguments && packed_size < arguments_explicit_size(kernel))
        return hipErrorInvalidValue;
    hipError_t status = check_limits(launch);
    if (status != hipSuccess)
        return status;
    uint8_t *bytes = arguments_pack(launch, arguments, extra ? extra[1] : NULL, packed_size);
    return stream_submit(stream, (struct work){WORK_LAUNCH, .launch = *launch, .payload = bytes,
                                               .payload_size = kernel->argument_size});
}

static hipError_t launch_function(const struct launch *launch, struct stream *stream, void **arguments,
                                  void **extra)
{
    if (!stream || !handle_is(launch->kernel, HANDLE_FUNCTION))
        return hipErrorInvalidHandle;
    struct graph *capture = stream->capture;
    stream->capture = captures_module_launches() ? capture : NULL;
    hipError_t status = submit_launch(launch, stream, arguments, extra);
    stream->capture = capture;
    return status;
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image)
{
    return API_CALL(load(module, image));
}

hipError_t hipModuleUnload(hipModule_t module)
{
    return API_CALL(unload(module));
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name)
{
    return API_CALL(get_function(function, module, name));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned blocks_x, unsigned blocks_y,
                                 unsigned blocks_z, unsigned threads_x, unsigned threads_y,
                                 unsigned threads_z, unsigned dynamic_lds, hipStream_t stream,
                                 void **arguments, void **extra)
{
    struct launch launch = {
        function, {blocks_x, blocks_y, blocks_z}, {threads_x, threads_y, threads_z}, dynamic_lds};
    return API_CALL(launch_function(&launch, stream_of(stream), arguments, extra));
}
