#include "lib/backend/gpu.h"

jp_status jpi_gpu_check(const struct jpi_device *device, int error, const char *doing)
{
    if (!error)
        return JP_OK;
    return jpi_fail(error == JPI_GPU_OUT_OF_MEMORY ? JP_ERROR_MEMORY : JP_ERROR_DEVICE,
                    "%s failed on %s: %s (error %d)", doing, device->name, device->api->explain(error),
                    error);
}

static jp_status wait_for_stream(struct jpi_device *device)
{
    return jpi_gpu_check(device, device->api->stream_synchronize(device->stream), "the stream's work");
}

static jp_status wait_for_device(struct jpi_device *device)
{
    return jpi_gpu_check(device, device->api->synchronize(), "queued work");
}

static jp_status is_capturing(struct jpi_device *device, bool *capturing)
{
    /* The default stream cannot be captured. */
    int state = 0;
    int error = device->stream ? device->api->stream_is_capturing(device->stream, &state) : 0;
    *capturing = state != 0;
    return jpi_gpu_check(device, error, "using the stream");
}

/* Using the default stream spoils the capture of a blocking stream. Asking only gives the error. */
static int check_default_stream(const struct jpi_device *device, const void *stream)
{
    return stream ? 0 : device->api->stream_is_capturing(NULL, &(int){0});
}

/* HIP also refuses to wait for an event whose stream has begun a capture since. The capture survives. */
static jp_status check_ordering(const struct jpi_device *device, int error, const char *doing)
{
    jp_status status = jpi_gpu_check(device, error, doing);
    if (error != JPI_GPU_CAPTURE_ISOLATION && error != JPI_GPU_CAPTURE_IMPLICIT)
        return status;
    return jpi_fail(JP_ERROR_UNSUPPORTED,
                    "while another stream is captured, this one cannot wait for the context's earlier calls; "
                    "call jp_synchronize before the capture, or use another context");
}

static jp_status mark(struct jpi_device *device, void *stream)
{
    int error = check_default_stream(device, stream);
    if (!error && !device->event)
        error = device->api->event_create(&device->event, JPI_GPU_EVENT_UNTIMED);
    return check_ordering(device, error ? error : device->api->event_record(device->event, stream),
                          "recording an event");
}

static jp_status follow_mark(struct jpi_device *device)
{
    int error = check_default_stream(device, device->stream);
    if (!error)
        error = device->api->stream_wait_event(device->stream, device->event, 0);
    return check_ordering(device, error, "ordering the stream after the last one");
}

static void drop_mark(struct jpi_device *device)
{
    if (device->event)
        device->api->event_destroy(device->event);
    device->event = NULL;
}

static jp_status allocate(struct jpi_device *device, void **memory, size_t bytes)
{
    return jpi_gpu_check(device, device->api->allocate(memory, bytes), "allocating");
}

static jp_status release(struct jpi_device *device, void *memory)
{
    return jpi_gpu_check(device, device->api->release(memory), "freeing memory");
}

static jp_status upload(struct jpi_device *device, void *to, const void *from, size_t bytes)
{
    int error = device->api->upload(to, from, bytes, device->stream);
    return error ? jpi_gpu_check(device, error, "uploading") : wait_for_stream(device);
}

static jp_status download(struct jpi_device *device, void *to, const void *from, size_t bytes)
{
    int error = device->api->download(to, from, bytes, device->stream);
    return error ? jpi_gpu_check(device, error, "downloading") : wait_for_stream(device);
}

static jp_status load(struct jpi_device *device, const struct jpi_buffer *code, void **module)
{
    return jpi_gpu_check(device, device->api->module_load(module, code->data), "loading kernels");
}

static void unload(struct jpi_device *device, void *module)
{
    device->api->module_unload(module);
}

static jp_status find_kernel(struct jpi_device *device, void *module, const char *name, void **kernel)
{
    return jpi_gpu_check(device, device->api->module_function(kernel, module, name), "finding a kernel");
}

static jp_status launch(struct jpi_device *device, const struct jpi_launch *launch)
{
    void *arguments[] = {launch->argument};
    int error = device->api->launch(launch->kernel, launch->grid.x, launch->grid.y, launch->grid.z,
                                    launch->threads, 1, 1, 0, device->stream, arguments, NULL);
    return jpi_gpu_check(device, error, "a launch");
}

void jpi_gpu_complete(struct jpi_runtime *runtime)
{
    static const struct jpi_streams streams = {wait_for_stream, wait_for_device, is_capturing, mark,
                                               follow_mark,     drop_mark};
    *runtime = (struct jpi_runtime){runtime->enter, runtime->leave, allocate,    release, upload,  download,
                                    load,           unload,         find_kernel, launch,  &streams};
}
