/* Loops over the sizes where kernels go wrong, however they are tuned. Each round has fresh scratch, frees
 * what it made, and after the first must not compile. */
#ifndef HARNESS_SIZES_H
#define HARNESS_SIZES_H

#include <stdbool.h>
#include <stddef.h>

/* From 0, around the wave sizes, and up to as many items of `item_size` as the device does quickly. Where two
 * sizes take different numbers of launches, further rounds close in on the switch, and on twice that. */
#define FOR_SIZES(n, item_size) for (size_t n = start_sizes(item_size, SEARCH); next_size(&n);)
/* Around every multiple of 256 that could be a tile, for kernels whose launches do not give theirs away. */
#define FOR_ALL_TILES(n) for (size_t n = start_sizes(4, SWEEP); next_size(&n);)
/* 0, 1, a partial wave and several tiles, for tests of something else than sizes. */
#define FOR_FEW_SIZES(n, item_size) for (size_t n = start_sizes(item_size, FEW); next_size(&n);)

enum size_plan { SEARCH, SWEEP, FEW };
size_t start_sizes(size_t item_size, enum size_plan plan);
bool next_size(size_t *n);

size_t many(size_t item_size); /* the largest that those loops try: several tiles */
size_t very_many(void);        /* of small items: more tiles than a wave has lanes */
size_t first_switch(void);     /* of the latest FOR_SIZES: the largest n before launches changed */
const char *describe_round(void);

#endif
