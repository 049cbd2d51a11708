/* Streams. Work runs only when the host waits for it, and in any order that the API allows. */
#ifndef GFXSIM_QUEUE_H
#define GFXSIM_QUEUE_H

#include "runtime.h"
#include "work.h"

#include <pthread.h>

struct graph {
    struct work_list items; /* in an order that respects every dependency */
    struct stream *origin;  /* while it is being captured, as for the rest */
    pthread_t thread;
    int mode;
    bool invalidated;
};

/* Never freed, since marks point to it and its address must not come back as a new handle. */
struct stream {
    struct work_list pending;
    uint64_t queued, done;
    int device;
    bool is_null, blocking;
    struct graph *capture;
    struct stream *next;
};

struct stream *all_streams(void);
/* The stream that a handle names, which for NULL is the current device's own. NULL if it is stale. */
struct stream *stream_of(hipStream_t handle);

/* Queues the work, or records it if the stream is capturing. Takes over its payload either way. */
hipError_t stream_submit(struct stream *stream, struct work work);
/* Gives the point after all that the stream's next item would wait for. */
hipError_t stream_mark(struct stream *stream, struct mark *mark);
/* Holds back the stream's later work until the mark is reached. */
void stream_await(struct stream *stream, struct mark mark);

void run_until(struct mark mark);
/* Runs a little, so that a host that polls gets there in the end. */
hipError_t poll_for(struct mark mark);
void run_device_dry(int device);

hipError_t stream_synchronize(struct stream *stream);
hipError_t device_synchronize(int device);

/* For calls that allocate or wait on the whole device: fails them, and spoils the captures that forbid them.
 */
hipError_t check_no_capture(void);

#endif
