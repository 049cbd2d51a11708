/* A context's scratch memory, and its order across streams. The device has been entered for all of these. */
#ifndef JPI_SCRATCH_H
#define JPI_SCRATCH_H

#include "lib/backend/backend.h"

struct jpi_block {
    void *memory;
    size_t bytes;
};

struct jpi_scratch {
    jp_allocator allocator; /* all zero for the device's own */
    struct jpi_block block;
    bool captured;             /* a graph may hold addresses in the block */
    struct jpi_buffer retired; /* outgrown blocks that graphs may still use */
    bool in_use;               /* by work that may still run */
    bool marked;               /* the device's mark follows that work; if not, it is on the default stream */
    bool ordered;              /* the device's stream already waits for that work */
    void *callers_stream;      /* for the allocator, to which NULL may mean the thread's own stream */
};

/* Gives the aligned start of at least `bytes`, for work on the device's stream. */
jp_status jpi_scratch_acquire(struct jpi_scratch *scratch, struct jpi_device *device, size_t bytes,
                              size_t align, bool capturing, uint64_t *address);
/* Follows the launches that used it. */
jp_status jpi_scratch_used(struct jpi_scratch *scratch, struct jpi_device *device, bool capturing);
jp_status jpi_scratch_change_stream(struct jpi_scratch *scratch, struct jpi_device *device, void *stream);
jp_status jpi_scratch_wait_for_stream(struct jpi_scratch *scratch, struct jpi_device *device);
jp_status jpi_scratch_trim(struct jpi_scratch *scratch, struct jpi_device *device);
size_t jpi_scratch_held(const struct jpi_scratch *scratch);

#endif
