/* The stand-in runtime, with a gfx90a as device 0 and a gfx1030 as device 1. Error codes and offsets are
 * spelled as numbers, which are those of ROCm's own headers. */
#include "harness.h"
#include "t/tap.h"

#define GIVES(code, what, name, ...) gives(code, HIP(name)(__VA_ARGS__), what)

static void gives(int wanted, hipError_t got, const char *what)
{
    if (!ok((int)got == wanted, "%s gives %d", what, wanted))
        diag("it gave %d", got);
}

static int version;
static hipFunction_t append;
static void *number;

static void prepare(void)
{
    MUST(hipModuleGetFunction, &append, load_file("runtime.hip"), "append");
    number = to_device(&(unsigned){0}, sizeof(unsigned));
}

static hipError_t try_launch(unsigned blocks, unsigned threads, unsigned lds, hipStream_t stream,
                             unsigned digit)
{
    return HIP(hipModuleLaunchKernel)(append, blocks, 1, 1, threads, 1, 1, lds, stream,
                                      (void *[]){&number, &digit}, NULL);
}

static void queue_digit(hipStream_t stream, unsigned digit)
{
    must("launch", try_launch(1, 1, 0, stream, digit));
}

/* Also starts the number afresh. */
static unsigned digits(void)
{
    unsigned value;
    must("hipDeviceSynchronize", HIP(hipDeviceSynchronize)());
    MUST(hipMemcpyDtoH, &value, number, sizeof value);
    MUST(hipMemcpyHtoD, number, &(unsigned){0}, sizeof value);
    return value;
}

static hipStream_t new_stream(unsigned flags)
{
    hipStream_t stream;
    MUST(hipStreamCreateWithFlags, &stream, flags);
    return stream;
}

static void check_layout(const char *function, size_t size, size_t target_at, size_t wave_size_at)
{
    static const char *const targets[] = {"gfx90a:sramecc+:xnack-", "gfx1030"};
    for (int device = 0; device < 2; device++) {
        char properties[2048];
        int wave;
        memset(properties, '?', sizeof properties);
        must(function,
             ((__typeof__(hipGetDeviceProperties) *)runtime_function(function))(properties, device));
        memcpy(&wave, properties + wave_size_at, sizeof wave);
        ok(strcmp(properties + target_at, targets[device]) == 0 && wave == 64 >> device &&
               properties[size - 1] == 0 && properties[size] == '?',
           "%s describes %s in %zu bytes", function, targets[device], size);
    }
}

static void check_devices(void)
{
    int value;
    MUST(hipGetDeviceCount, &value);
    ok(value == 2, "there is a device for each target");
    check_layout("hipGetDeviceProperties", 792, 396, 276);
    if (version >= 60000000)
        check_layout("hipGetDevicePropertiesR0600", 1472, 1160, 308);
    GIVES(101, "an attribute of a third device", hipDeviceGetAttribute, &value, 87, 2);
    GIVES(101, "choosing a third device", hipSetDevice, 2);
    gives(101, HIP(hipGetLastError)(), "asking for the last error");
    gives(0, HIP(hipGetLastError)(), "asking again");
}

static void check_memory(void)
{
    char bytes[101], *block = to_device(NULL, 100);
    void *huge;
    ok((uintptr_t)block % 256 == 0, "allocations are aligned to 256 bytes");
    GIVES(2, "allocating a terabyte", hipMalloc, &huge, (size_t)1 << 40);
    GIVES(0, "a copy that fits", hipMemcpyDtoH, bytes, block, 100);
    GIVES(1, "a copy one byte too long", hipMemcpyDtoH, bytes, block, 101);
    GIVES(1, "a fill one byte too long", hipMemset, block + 1, 0, 100);
    GIVES(1, "freeing from the middle", hipFree, block + 1);
    GIVES(0, "freeing", hipFree, block);
    GIVES(1, "freeing twice", hipFree, block);
    GIVES(1, "a copy from freed memory", hipMemcpyDtoH, bytes, block, 1);
}

static void check_modules(void)
{
    static const struct {
        const char *target;
        int status;
    } loads[] = {{"gfx1030", 209}, {"gfx90a:xnack+", 209}, {"gfx90a:xnack-", 0}, {"gfx90a", 0}};
    hipModule_t module;
    hipFunction_t function;
    GIVES(200, "loading text", hipModuleLoadData, &module, "this is no code object");
    for (size_t i = 0; i < sizeof loads / sizeof *loads; i++) {
        void *code = compile_file("runtime.hip", loads[i].target);
        hipError_t status = HIP(hipModuleLoadData)(&module, code);
        ok((int)status == loads[i].status, "loading code for %s gives %d", loads[i].target, loads[i].status);
        if (status == hipSuccess) {
            GIVES(500, "looking up an absent kernel", hipModuleGetFunction, &function, module, "absent");
            MUST(hipModuleUnload, module);
            GIVES(400, "using an unloaded module", hipModuleGetFunction, &function, module, "append");
        }
        free(code);
    }
}

static void check_launches(void)
{
    gives(9, try_launch(0, 1, 0, NULL, 9), "a launch of no blocks");
    gives(9, try_launch(1, 1025, 0, NULL, 9), "a block of 1025 threads");
    gives(9, try_launch(1 << 24, 256, 0, NULL, 9), "a launch of 2^32 threads");
    gives(719, try_launch(1, 257, 0, NULL, 9), "a block above the kernel's bound");
    gives(1, try_launch(1, 1, 65537, NULL, 9), "more than 64 KiB of LDS");
    gives(0, try_launch(3, 256, 65536, NULL, 1), "a launch at the limits");

    struct {
        void *number;
        unsigned digit;
    } packed = {number, 2};
    void *extra[] = {(void *)1, &packed, (void *)2, &(size_t){sizeof packed}, (void *)3};
    GIVES(0, "packed arguments", hipModuleLaunchKernel, append, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra);
    GIVES(1, "arguments in both forms", hipModuleLaunchKernel, append, 1, 1, 1, 1, 1, 1, 0, NULL, extra,
          extra);
    packed.digit = 9;
    ok(digits() == 12, "refused launches do not run, and arguments are copied during the call");
}

/* Queues a 1 and then a 2, and waits for the second stream. Gives how often the 2 came first. */
static int overtakings(hipStream_t first, hipStream_t second, hipEvent_t between)
{
    int count = 0;
    for (int i = 0; i < 20; i++) {
        queue_digit(first, 1);
        if (between) {
            MUST(hipEventRecord, between, first);
            MUST(hipStreamWaitEvent, second, between, 0);
        }
        queue_digit(second, 2);
        MUST(hipStreamSynchronize, second);
        count += digits() != 12;
    }
    return count;
}

static void check_streams(void)
{
    hipStream_t blocking = new_stream(0), free_running = new_stream(hipStreamNonBlocking);
    hipEvent_t event;
    MUST(hipEventCreateWithFlags, &event, hipEventDisableTiming);
    ok(overtakings(blocking, blocking, NULL) == 0, "a stream keeps its order");
    ok(overtakings(blocking, free_running, NULL) > 0, "streams overtake each other");
    ok(overtakings(blocking, free_running, event) == 0, "an event orders them");
    ok(overtakings(blocking, NULL, NULL) + overtakings(NULL, blocking, NULL) == 0,
       "the null stream and a blocking one wait for each other");
    ok(overtakings(NULL, free_running, NULL) > 0, "a non-blocking stream does not");
    ok(overtakings((hipStream_t)2, NULL, NULL) == 0 && overtakings((hipStream_t)2, blocking, NULL) > 0,
       "the thread's own stream is a blocking one");
    GIVES(400, "recording an event on hipStreamLegacy", hipEventRecord, event, (hipStream_t)1);
    queue_digit(blocking, 0);
    GIVES(600, "querying a busy stream", hipStreamQuery, blocking);
    MUST(hipStreamDestroy, blocking);
    gives(400, try_launch(1, 1, 0, blocking, 9), "a launch on a destroyed stream");
}

static void check_timing(void)
{
    hipEvent_t start, end, untimed;
    float milliseconds = 0;
    MUST(hipEventCreate, &start);
    MUST(hipEventCreate, &end);
    MUST(hipEventCreateWithFlags, &untimed, hipEventDisableTiming);
    MUST(hipEventRecord, start, NULL);
    GIVES(400, "timing an event that was never recorded", hipEventElapsedTime, &milliseconds, start, end);
    queue_digit(NULL, 0);
    MUST(hipEventRecord, end, NULL);
    MUST(hipEventRecord, untimed, NULL);
    GIVES(400, "timing an untimed event", hipEventElapsedTime, &milliseconds, start, untimed);
    MUST(hipEventElapsedTime, &milliseconds, start, end);
    ok(milliseconds > 0, "time passes between two events");
}

static void check_graphs(void)
{
    hipStream_t stream = new_stream(0);
    hipGraph_t graph;
    hipGraphExec_t instance;
    int status;
    void *block;
    MUST(hipStreamBeginCapture, stream, hipStreamCaptureModeGlobal);
    MUST(hipStreamIsCapturing, stream, &status);
    ok(status == 1, "a capturing stream says so");
    GIVES(906, "asking the null stream meanwhile", hipStreamIsCapturing, NULL, &status);
    queue_digit(stream, 1);
    queue_digit(stream, 2);
    MUST(hipStreamEndCapture, stream, &graph);
    unsigned captured = digits();
    MUST(hipGraphInstantiate, &instance, graph, NULL, NULL, 0);
    MUST(hipGraphDestroy, graph);
    MUST(hipGraphLaunch, instance, stream);
    MUST(hipGraphLaunch, instance, stream);
    if (version >= 50300000)
        ok(captured == 0 && digits() == 1212, "captured launches run at each replay, and only then");
    else
        ok(captured == 12 && digits() == 0, "ROCm 5.2 runs a module's launches instead of capturing them");
    MUST(hipGraphExecDestroy, instance);

    MUST(hipStreamBeginCapture, stream, hipStreamCaptureModeGlobal);
    GIVES(900, "allocating during a capture", hipMalloc, &block, 1);
    GIVES(900, "waiting for a capturing stream", hipStreamSynchronize, stream);
    GIVES(901, "ending that capture", hipStreamEndCapture, stream, &graph);
}

static void check_events_around_a_capture(void)
{
    hipStream_t captured = new_stream(0), other = new_stream(hipStreamNonBlocking);
    hipEvent_t event;
    hipGraph_t graph;
    MUST(hipEventCreateWithFlags, &event, hipEventDisableTiming);
    MUST(hipEventRecord, event, captured);
    MUST(hipStreamBeginCapture, captured, hipStreamCaptureModeGlobal);
    GIVES(905, "waiting for an earlier event of a capturing stream", hipStreamWaitEvent, other, event, 0);
    GIVES(0, "ending the capture after that", hipStreamEndCapture, captured, &graph);
    GIVES(0, "waiting for the event then", hipStreamWaitEvent, other, event, 0);

    MUST(hipEventRecord, event, other);
    MUST(hipStreamBeginCapture, captured, hipStreamCaptureModeGlobal);
    GIVES(906, "a wait on the null stream in a blocking capture", hipStreamWaitEvent, NULL, event, 0);
    GIVES(901, "ending the capture after that", hipStreamEndCapture, captured, &graph);
}

static void check_second_device_and_reset(void)
{
    unsigned value;
    void *first_number = number;
    hipStream_t first_stream = new_stream(0);
    queue_digit(NULL, 4);
    MUST(hipSetDevice, 1);
    gives(101, try_launch(1, 1, 0, NULL, 9), "launching another device's kernel");
    prepare();
    gives(400, try_launch(1, 1, 0, first_stream, 9), "a launch on another device's stream");
    queue_digit(NULL, 5);
    ok(digits() == 5, "the second device runs its own code");

    must("hipDeviceReset", HIP(hipDeviceReset)());
    gives(400, try_launch(1, 1, 0, NULL, 9), "launching a kernel from before a reset");
    GIVES(1, "freeing memory from before a reset", hipFree, number);
    prepare();
    queue_digit(NULL, 6);
    ok(digits() == 6, "the device works after a reset");
    MUST(hipSetDevice, 0);
    from_device(&value, first_number, sizeof value);
    ok(value == 4, "the other device is untouched");
}

int main(void)
{
    MUST(hipRuntimeGetVersion, &version);
    prepare();
    check_devices();
    check_memory();
    check_modules();
    check_launches();
    check_streams();
    check_timing();
    check_graphs();
    check_events_around_a_capture();
    check_second_device_and_reset();
    return done_testing();
}
