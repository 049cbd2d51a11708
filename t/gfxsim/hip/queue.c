#include "queue.h"

#include "../base/chance.h"

#include <stdlib.h>

static struct mark end_of(struct stream *stream)
{
    return (struct mark){stream, stream->queued};
}

static bool is_reached(struct mark mark)
{
    return !mark.stream || mark.stream->done >= mark.count;
}

static void enqueue(struct stream *stream, struct work work)
{
    static uint64_t tickets;
    work.ticket = ++tickets;
    work_append(&stream->pending, work);
    stream->queued++;
}

void stream_await(struct stream *stream, struct mark mark)
{
    if (mark.stream != stream && !is_reached(mark))
        enqueue(stream, (struct work){WORK_WAIT, .awaited = mark});
}

/* A device's null stream and its blocking streams wait for each other. */
static hipError_t await_implicitly(struct stream *stream)
{
    for (struct stream *other = all_streams(); other; other = other->next) {
        if (other->device != stream->device ||
            !(stream->is_null ? other->blocking : stream->blocking && other->is_null))
            continue;
        if (other->capture) {
            other->capture->invalidated = true;
            return hipErrorStreamCaptureImplicit;
        }
        stream_await(stream, end_of(other));
    }
    return hipSuccess;
}

hipError_t stream_submit(struct stream *stream, struct work work)
{
    hipError_t status = !stream->capture               ? await_implicitly(stream)
                        : stream->capture->invalidated ? hipErrorStreamCaptureInvalidated
                                                       : hipSuccess;
    if (status != hipSuccess)
        free(work.payload);
    else if (stream->capture)
        work_append(&stream->capture->items, work);
    else
        enqueue(stream, work);
    return status;
}

hipError_t stream_mark(struct stream *stream, struct mark *mark)
{
    if (stream->capture) {
        stream->capture->invalidated = true;
        return hipErrorStreamCaptureUnsupported;
    }
    hipError_t status = await_implicitly(stream);
    *mark = end_of(stream);
    return status;
}

static bool is_held_back(const struct stream *stream)
{
    const struct work *work = stream->pending.first;
    return work->kind == WORK_WAIT && !is_reached(work->awaited);
}

static void run_first(struct stream *stream)
{
    work_perform(stream->pending.first);
    work_drop_first(&stream->pending);
    stream->done++;
}

/* Work that was queued later, elsewhere, may well run first. */
static void let_others_overtake(uint64_t ticket)
{
    for (struct stream *other = all_streams(); other; other = other->next)
        while (other->pending.first && other->pending.first->ticket > ticket && !is_held_back(other) &&
               chance_below(4) != 0)
            run_first(other);
}

static void step_toward(struct mark mark)
{
    struct stream *stream = mark.stream;
    while (is_held_back(stream))
        stream = stream->pending.first->awaited.stream;
    let_others_overtake(stream->pending.first->ticket);
    run_first(stream);
}

void run_until(struct mark mark)
{
    counters_note_wait();
    while (!is_reached(mark))
        step_toward(mark);
}

hipError_t poll_for(struct mark mark)
{
    if (is_reached(mark))
        return hipSuccess;
    step_toward(mark);
    return hipErrorNotReady;
}

void run_device_dry(int device)
{
    counters_note_wait();
    for (;;) {
        struct stream *chosen = NULL;
        uint64_t busy = 0;
        for (struct stream *stream = all_streams(); stream; stream = stream->next)
            if (stream->device == device && stream->pending.first && chance_below(++busy) == 0)
                chosen = stream;
        if (!chosen)
            return;
        step_toward(end_of(chosen));
    }
}

hipError_t stream_synchronize(struct stream *stream)
{
    struct mark mark;
    hipError_t status = stream ? stream_mark(stream, &mark) : hipErrorInvalidHandle;
    if (status == hipSuccess)
        run_until(mark);
    return status;
}

hipError_t device_synchronize(int device)
{
    hipError_t status = check_no_capture();
    if (status == hipSuccess)
        run_device_dry(device);
    return status;
}
