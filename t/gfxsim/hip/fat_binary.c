/* The calls that hipcc puts into a program to register its kernels and to launch them with <<< >>>. */
#include "../base/stop.h"
#include "module.h"

struct wrapper {
    uint32_t magic, version;
    const void *bundle;
};

struct fat_binary {
    const void *bundle;
    struct code_object on_device[MAX_DEVICES];
};

static struct stub {
    const void *address;
    const char *name;
    struct fat_binary *binary;
    struct stub *next;
} * stubs;

static _Thread_local struct configuration {
    dim3 blocks, threads;
    size_t dynamic_lds;
    hipStream_t stream;
} configuration;

static hipError_t launch_stub(const void *address, struct launch launch, struct stream *stream,
                              void **arguments)
{
    const struct stub *stub = stubs;
    while (stub && (stub->address != address || !stub->binary->bundle))
        stub = stub->next;
    if (!stub)
        return hipErrorInvalidDeviceFunction;
    struct code_object *object = &stub->binary->on_device[current_device()];
    hipError_t status = object->program ? hipSuccess : load_code(object, stub->binary->bundle);
    if (status != hipSuccess)
        return status;
    launch.kernel = code_object_kernel(object, stub->name);
    return launch.kernel ? submit_launch(&launch, stream, arguments, NULL) : hipErrorInvalidDeviceFunction;
}

hipError_t hipLaunchKernel(const void *stub, dim3 blocks, dim3 threads, void **arguments, size_t dynamic_lds,
                           hipStream_t stream)
{
    struct launch launch = {
        NULL, {blocks.x, blocks.y, blocks.z}, {threads.x, threads.y, threads.z}, dynamic_lds};
    return API_CALL(dynamic_lds > MAX_LDS_BYTES ? hipErrorInvalidValue
                                                : launch_stub(stub, launch, stream_of(stream), arguments));
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler chose these names. */
struct fat_binary *__hipRegisterFatBinary(const struct wrapper *wrapper)
{
    struct fat_binary *binary = allocate(sizeof *binary);
    binary->bundle = wrapper->bundle;
    return binary;
}

/* The compiler passes further arguments, which are always null. */
void __hipRegisterFunction(struct fat_binary *binary, const void *address, const char *host_name,
                           const char *name)
{
    (void)host_name;
    runtime_enter();
    stubs = duplicate(&(struct stub){address, name, binary, stubs}, sizeof *stubs);
    runtime_leave(hipSuccess);
}

void __hipUnregisterFatBinary(struct fat_binary *binary)
{
    runtime_enter();
    binary->bundle = NULL;
    for (int device = 0; device < MAX_DEVICES; device++) {
        if (binary->on_device[device].program) {
            run_device_dry(device);
            code_object_unload(&binary->on_device[device]);
        }
    }
    runtime_leave(hipSuccess);
}

hipError_t __hipPushCallConfiguration(dim3 blocks, dim3 threads, size_t dynamic_lds, hipStream_t stream)
{
    configuration = (struct configuration){blocks, threads, dynamic_lds, stream};
    return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *blocks, dim3 *threads, size_t *dynamic_lds, hipStream_t *stream)
{
    *blocks = configuration.blocks;
    *threads = configuration.threads;
    *dynamic_lds = configuration.dynamic_lds;
    *stream = configuration.stream;
    return hipSuccess;
}
/* NOLINTEND(bugprone-reserved-identifier) */
