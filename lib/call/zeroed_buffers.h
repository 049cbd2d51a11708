/* A little device memory that is always zero when a call gets it, which saves a short call the launch that
 * would clear its scratch. Graphs never use it, so the host knows whose turn it is. The device has been
 * entered for all of these. */
#ifndef JPI_ZEROED_BUFFERS_H
#define JPI_ZEROED_BUFFERS_H

#include "lib/backend/backend.h"

struct jpi_zeroed_buffers {
    void *memory;
    uint64_t next; /* the area that is zero, or 0 if neither is known to be */
    uint64_t used; /* bytes of the other */
};

/* Unless they are made. */
jp_status jpi_zeroed_buffers_make(struct jpi_zeroed_buffers *buffers, struct jpi_device *device);
void jpi_zeroed_buffers_free(struct jpi_zeroed_buffers *buffers, struct jpi_device *device);
/* Gives the word for a kernel that will zero the other area, or 0. If its launch fails, set `next` to 0. */
uint64_t jpi_zeroed_buffers_take(struct jpi_zeroed_buffers *buffers, uint64_t bytes);

#endif
