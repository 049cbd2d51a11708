/* Room on the device for one block at a time, and the state in which the hardware starts its waves. */
#ifndef GFXSIM_BLOCK_H
#define GFXSIM_BLOCK_H

#include "launch.h"

struct dispatch {
    const struct launch *launch;
    struct region *packet, *arguments;
    struct run run;
};

struct block {
    struct wave *waves;
    unsigned wave_count, unfinished, at_barrier;
};

/* Puts the dispatch packet and the arguments where the kernel can read them. */
void dispatch_begin(struct dispatch *dispatch, const struct launch *launch, const uint8_t *arguments);
void dispatch_end(struct dispatch *dispatch);

void block_create(struct block *block, struct dispatch *dispatch);
void block_destroy(struct block *block);
/* Starts the block with this number, counting along x first. */
void block_start(struct block *block, const struct dispatch *dispatch, uint64_t number);

#endif
