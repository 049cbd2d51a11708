/* Stream capture, and the graphs that it makes. */
#include "../base/stop.h"
#include "queue.h"

#include <stdlib.h>

hipError_t check_no_capture(void)
{
    hipError_t status = hipSuccess;
    for (struct stream *stream = all_streams(); stream; stream = stream->next) {
        struct graph *graph = stream->capture;
        if (graph && graph->mode != hipStreamCaptureModeRelaxed &&
            (graph->mode == hipStreamCaptureModeGlobal || pthread_equal(graph->thread, pthread_self()))) {
            graph->invalidated = true;
            status = hipErrorStreamCaptureUnsupported;
        }
    }
    return status;
}

static void free_graph(struct graph *graph)
{
    while (graph->items.first)
        work_drop_first(&graph->items);
    free(graph);
}

static hipError_t begin_capture(struct stream *stream, int mode)
{
    if (!stream)
        return hipErrorInvalidHandle;
    if (mode < hipStreamCaptureModeGlobal || mode > hipStreamCaptureModeRelaxed)
        return hipErrorInvalidValue;
    if (stream->is_null)
        return hipErrorStreamCaptureUnsupported;
    if (stream->capture)
        return hipErrorIllegalState;
    stream->capture = allocate(sizeof *stream->capture);
    *stream->capture = (struct graph){.origin = stream, .thread = pthread_self(), .mode = mode};
    return hipSuccess;
}

static hipError_t end_capture(struct stream *origin, hipGraph_t *handle)
{
    if (!origin)
        return hipErrorInvalidHandle;
    if (!handle)
        return hipErrorInvalidValue;
    struct graph *graph = origin->capture;
    if (!graph)
        return hipErrorIllegalState;
    if (graph->origin != origin)
        return hipErrorStreamCaptureUnmatched;
    for (struct stream *stream = all_streams(); stream; stream = stream->next)
        if (stream->capture == graph)
            stream->capture = NULL;
    if (graph->invalidated) {
        free_graph(graph);
        *handle = NULL;
        return hipErrorStreamCaptureInvalidated;
    }
    handle_add(graph, HANDLE_GRAPH, NO_DEVICE);
    *handle = graph;
    return hipSuccess;
}

static hipError_t capture_status(const struct stream *stream, int *status)
{
    if (!stream)
        return hipErrorInvalidHandle;
    if (!status)
        return hipErrorInvalidValue;
    for (const struct stream *other = all_streams(); stream->is_null && other; other = other->next)
        if (other->capture && other->blocking)
            return hipErrorStreamCaptureImplicit;
    *status = !stream->capture               ? hipStreamCaptureStatusNone
              : stream->capture->invalidated ? hipStreamCaptureStatusInvalidated
                                             : hipStreamCaptureStatusActive;
    return hipSuccess;
}

static hipError_t instantiate(hipGraphExec_t *instance, const struct graph *graph)
{
    if (!instance || !handle_is(graph, HANDLE_GRAPH))
        return hipErrorInvalidValue;
    *instance = allocate(sizeof **instance);
    for (const struct work *work = graph->items.first; work; work = work->next)
        work_append(&(*instance)->items, work_copy(work));
    handle_add(*instance, HANDLE_GRAPH, NO_DEVICE);
    return hipSuccess;
}

static hipError_t replay(const struct graph *graph, struct stream *stream)
{
    if (!handle_is(graph, HANDLE_GRAPH))
        return hipErrorInvalidValue;
    hipError_t status = stream ? hipSuccess : hipErrorInvalidHandle;
    for (const struct work *work = graph->items.first; work && status == hipSuccess; work = work->next)
        status = stream_submit(stream, work_copy(work));
    return status;
}

static hipError_t destroy(struct graph *graph)
{
    if (!handle_is(graph, HANDLE_GRAPH))
        return hipErrorInvalidValue;
    handle_remove(graph);
    free_graph(graph);
    return hipSuccess;
}

hipError_t hipStreamBeginCapture(hipStream_t stream, int mode)
{
    return API_CALL(begin_capture(stream_of(stream), mode));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
    return API_CALL(end_capture(stream_of(stream), graph));
}

hipError_t hipStreamIsCapturing(hipStream_t stream, int *status)
{
    return API_CALL(capture_status(stream_of(stream), status));
}

hipError_t hipGraphInstantiate(hipGraphExec_t *instance, hipGraph_t graph, void *bad_node, char *log,
                               size_t log_size)
{
    (void)bad_node, (void)log, (void)log_size;
    return API_CALL(instantiate(instance, graph));
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *instance, hipGraph_t graph, unsigned long long flags)
{
    return API_CALL(flags ? hipErrorInvalidValue : instantiate(instance, graph));
}

hipError_t hipGraphLaunch(hipGraphExec_t instance, hipStream_t stream)
{
    return API_CALL(replay(instance, stream_of(stream)));
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    return API_CALL(destroy(graph));
}

hipError_t hipGraphExecDestroy(hipGraphExec_t instance)
{
    return API_CALL(destroy(instance));
}
