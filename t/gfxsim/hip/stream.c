#include "../base/stop.h"
#include "queue.h"

static struct stream *streams;

struct stream *all_streams(void)
{
    return streams;
}

static struct stream *add_stream(void)
{
    struct stream *stream = allocate(sizeof *stream);
    stream->device = current_device();
    stream->next = streams;
    return streams = stream;
}

struct stream *stream_of(hipStream_t handle)
{
    static struct stream *null_streams[MAX_DEVICES];
    static _Thread_local struct stream *threads_streams[MAX_DEVICES];
    /* hipStreamLegacy is refused: early releases do not know it, and later ones crash on its events. */
    if (handle && handle != hipStreamPerThread)
        return handle_is(handle, HANDLE_STREAM) ? handle : NULL;
    struct stream **implicit = &(handle ? threads_streams : null_streams)[current_device()];
    if (!*implicit) {
        *implicit = add_stream();
        (*implicit)->is_null = !handle;
        (*implicit)->blocking = handle;
    }
    return *implicit;
}

static hipError_t create(hipStream_t *handle, unsigned flags)
{
    if (!handle || flags > hipStreamNonBlocking)
        return hipErrorInvalidValue;
    *handle = add_stream();
    (*handle)->blocking = flags != hipStreamNonBlocking;
    handle_add(*handle, HANDLE_STREAM, current_device());
    return hipSuccess;
}

/* Its queued work still runs, later. */
static hipError_t destroy(struct stream *stream)
{
    if (!handle_is(stream, HANDLE_STREAM))
        return hipErrorInvalidHandle;
    if (stream->capture)
        return hipErrorStreamCaptureUnsupported;
    handle_remove(stream);
    return hipSuccess;
}

void streams_reset(int device)
{
    for (struct stream *stream = streams; stream; stream = stream->next)
        if (stream->device == device)
            handle_remove(stream);
}

static hipError_t query(struct stream *stream)
{
    struct mark mark;
    hipError_t status = stream ? stream_mark(stream, &mark) : hipErrorInvalidHandle;
    return status == hipSuccess ? poll_for(mark) : status;
}

hipError_t hipStreamCreate(hipStream_t *stream)
{
    return API_CALL(create(stream, 0));
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    return API_CALL(create(stream, flags));
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    return API_CALL(destroy(stream));
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    return API_CALL(stream_synchronize(stream_of(stream)));
}

hipError_t hipStreamQuery(hipStream_t stream)
{
    return API_CALL(query(stream_of(stream)));
}

int hipGetStreamDeviceId(hipStream_t stream)
{
    runtime_enter();
    /* Later releases take hipStreamPerThread for an address here. */
    int device = stream != hipStreamPerThread && stream_of(stream) ? stream_of(stream)->device : NO_DEVICE;
    runtime_leave(hipSuccess);
    return device;
}
