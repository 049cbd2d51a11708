#include "../base/stop.h"
#include "queue.h"

#include <stdlib.h>
#include <time.h>

struct event {
    int device;
    struct mark mark;
    struct graph *capture; /* that it was last recorded in */
    bool is_timed;
    double milliseconds; /* on the host's clock; zero until it is recorded */
};

static hipError_t create(hipEvent_t *handle, unsigned flags)
{
    if (!handle)
        return hipErrorInvalidValue;
    *handle = allocate(sizeof **handle);
    (*handle)->device = current_device();
    (*handle)->is_timed = !(flags & hipEventDisableTiming);
    handle_add(*handle, HANDLE_EVENT, current_device());
    return hipSuccess;
}

static hipError_t destroy(struct event *event)
{
    if (!handle_is(event, HANDLE_EVENT))
        return hipErrorInvalidHandle;
    handle_remove(event);
    free(event);
    return hipSuccess;
}

void events_reset(int device)
{
    for (struct event *event; (event = handle_on_device(HANDLE_EVENT, device));)
        destroy(event);
}

static hipError_t record(struct event *event, struct stream *stream)
{
    if (!handle_is(event, HANDLE_EVENT) || !stream || stream->device != event->device)
        return hipErrorInvalidHandle;
    event->capture = stream->capture;
    event->mark = (struct mark){stream, 0};
    if (stream->capture)
        return hipSuccess;
    hipError_t status = stream_mark(stream, &event->mark);
    if (status == hipSuccess && event->is_timed) {
        struct timespec now;
        run_until(event->mark);
        clock_gettime(CLOCK_MONOTONIC, &now);
        event->milliseconds = now.tv_sec * 1e3 + now.tv_nsec / 1e6;
    }
    return status;
}

static bool has_time(const struct event *event)
{
    return handle_is(event, HANDLE_EVENT) && event->milliseconds > 0;
}

static hipError_t measure(float *milliseconds, const struct event *start, const struct event *end)
{
    if (!milliseconds)
        return hipErrorInvalidValue;
    if (!has_time(start) || !has_time(end))
        return hipErrorInvalidHandle;
    *milliseconds = (float)(end->milliseconds - start->milliseconds);
    return hipSuccess;
}

static bool is_in_open_capture(const struct event *event)
{
    return event->capture && event->mark.stream->capture == event->capture;
}

static hipError_t await_uncaptured(struct stream *stream, struct mark mark)
{
    /* HIP looks at the event's stream as it is now, not as it was when the event was recorded. */
    if (mark.stream && mark.stream->capture)
        return hipErrorStreamCaptureIsolation;
    hipError_t status = stream->is_null ? stream_mark(stream, &(struct mark){0}) : hipSuccess;
    if (status == hipSuccess)
        stream_await(stream, mark);
    return status;
}

static hipError_t await(struct stream *stream, const struct event *event, unsigned flags)
{
    if (!handle_is(event, HANDLE_EVENT) || !stream)
        return hipErrorInvalidHandle;
    if (flags)
        return hipErrorInvalidValue;
    if (!is_in_open_capture(event))
        return await_uncaptured(stream, event->mark);
    if (stream->is_null || (stream->capture && stream->capture != event->capture))
        return hipErrorStreamCaptureIsolation;
    stream->capture = event->capture;
    return hipSuccess;
}

static hipError_t reach(const struct event *event, bool waits)
{
    if (!handle_is(event, HANDLE_EVENT))
        return hipErrorInvalidHandle;
    if (is_in_open_capture(event))
        return hipErrorCapturedEvent;
    if (waits)
        run_until(event->mark);
    return poll_for(event->mark);
}

hipError_t hipEventCreate(hipEvent_t *event)
{
    return API_CALL(create(event, 0));
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    return API_CALL(create(event, flags));
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    return API_CALL(destroy(event));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    return API_CALL(record(event, stream_of(stream)));
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    return API_CALL(await(stream_of(stream), event, flags));
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    return API_CALL(reach(event, true));
}

hipError_t hipEventQuery(hipEvent_t event)
{
    return API_CALL(reach(event, false));
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end)
{
    return API_CALL(measure(milliseconds, start, end));
}
