#include "vendor.h"

#include <dlfcn.h>

#include "harness.h"

enum { NON_BLOCKING = 1, CAPTURE_GLOBALLY = 0, FIRST_HIP_THAT_CAPTURES_MODULES = 50300000 };

bool is_cuda(void)
{
    return strncmp(device.name, "cuda", strlen("cuda")) == 0;
}

void *vendor_function(const char *hip_name, const char *cuda_name)
{
    const char *const *name =
        is_cuda() ? WORDS("libcuda.so.1") : WORDS("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5");
    void *library = NULL;
    while (*name && !library)
        library = dlopen(*name++, RTLD_NOW | RTLD_NOLOAD);
    void *function = library ? dlsym(library, is_cuda() ? cuda_name : hip_name) : NULL;
    if (!function)
        fail("the runtime has no %s", is_cuda() ? cuda_name : hip_name);
    return function;
}

static void select_device(void)
{
    const char *colon = strchr(device.name, ':');
    int ordinal = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
    void *primary;
    if (is_cuda())
        CHECK(!VENDOR(, cuDevicePrimaryCtxRetain, &primary, ordinal) && !VENDOR(, cuCtxSetCurrent, primary));
    else
        SAME(VENDOR(hipSetDevice, , ordinal), 0);
}

static void destroy_stream(void *stream)
{
    int capturing = 0;
    void *graph;
    VENDOR(hipStreamIsCapturing, cuStreamIsCapturing, stream, &capturing);
    if (capturing)
        VENDOR(hipStreamEndCapture, cuStreamEndCapture, stream, &graph);
    MUST(jp_set_stream(ctx, NULL));
    SAME(VENDOR(hipStreamDestroy, cuStreamDestroy_v2, stream), 0);
}

static void *use_stream_with(unsigned flags)
{
    void *stream;
    select_device();
    SAME(VENDOR(hipStreamCreateWithFlags, cuStreamCreate, &stream, flags), 0);
    defer(destroy_stream, stream);
    MUST(jp_set_stream(ctx, stream));
    return stream;
}

void *use_new_stream(void)
{
    return use_stream_with(NON_BLOCKING);
}

void *use_new_blocking_stream(void)
{
    return use_stream_with(0);
}

bool is_idle(void *stream)
{
    return VENDOR(hipStreamQuery, cuStreamQuery, stream) == 0;
}

bool can_capture(void)
{
    int version = 0;
    return is_cuda() ||
           (VENDOR(hipRuntimeGetVersion, , &version) == 0 && version >= FIRST_HIP_THAT_CAPTURES_MODULES);
}

void need_capture(void)
{
    if (!can_capture())
        skip_test("before ROCm 5.3, HIP does not capture a module's launches");
}

void begin_capture(void *stream)
{
    need_capture();
    SAME(VENDOR(hipStreamBeginCapture, cuStreamBeginCapture_v2, stream, CAPTURE_GLOBALLY), 0);
}

static void destroy_graph(void *graph)
{
    MUST(jp_synchronize(ctx));
    VENDOR(hipGraphExecDestroy, cuGraphExecDestroy, graph);
}

void *end_capture(void *stream)
{
    void *captured, *graph;
    SAME(VENDOR(hipStreamEndCapture, cuStreamEndCapture, stream, &captured), 0);
    SAME(VENDOR(hipGraphInstantiateWithFlags, cuGraphInstantiateWithFlags, &graph, captured, 0ull), 0);
    VENDOR(hipGraphDestroy, cuGraphDestroy, captured);
    defer(destroy_graph, graph);
    return graph;
}

void replay(void *graph, void *stream)
{
    SAME(VENDOR(hipGraphLaunch, cuGraphLaunch, graph, stream), 0);
}
