/* One launch of a kernel. */
#ifndef GFXSIM_LAUNCH_H
#define GFXSIM_LAUNCH_H

#include "../isa/wave.h"
#include "kernel.h"

struct launch {
    const struct kernel *kernel;
    uint32_t blocks[3], threads[3];
    uint32_t dynamic_lds;
};

static inline uint64_t volume(const uint32_t extent[3])
{
    return (uint64_t)extent[0] * extent[1] * extent[2];
}

/* The kernel's argument bytes, to be freed. They come from a pointer for each argument, or if there are none,
 * from bytes that are already laid out. */
uint8_t *arguments_pack(const struct launch *launch, void *const *pointers, const void *packed,
                        size_t packed_size);
/* The size of the arguments that a caller gives. */
size_t arguments_explicit_size(const struct kernel *kernel);

/* Runs every block to its end. */
void launch_run(const struct launch *launch, const uint8_t *arguments);

/* Adds a row to the file that GFXSIM_COUNTERS names. */
void counters_write(const struct launch *launch, const struct counters *counters);
void counters_note_wait(void); /* of the host, for a stream, an event or the device */
/* Adds the instructions that have just run to the file that GFXSIM_LISTING names. */
void listing_write(const struct kernel *kernel);

#endif
