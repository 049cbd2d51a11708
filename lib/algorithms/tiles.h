/* How an algorithm's work is cut up on each platform. */
#ifndef JPI_TILES_H
#define JPI_TILES_H

#include "lib/call.h"

/* An algorithm has one for each enum jpi_platform. */
struct jpi_tuning {
    unsigned threads;
    unsigned bytes, least_items, most_items; /* that a thread holds at once */
    unsigned resident; /* blocks that should fit on a compute unit, which caps their registers */
};

static inline unsigned jpi_thread_items(struct jpi_tuning tuning, size_t size)
{
    return jpi_max(tuning.least_items, jpi_min(tuning.bytes / size, tuning.most_items));
}

/* As wave/rows.h's: each lane holds `rows` runs of `run` neighbouring items. */
struct jpi_tile {
    unsigned threads, rows, run;
    uint64_t items;
};

/* For items of `size` bytes. Runs are whole vectors of those, and of narrower items of `read_size`. */
struct jpi_tile jpi_shape_tile(const struct jpi_call *call, struct jpi_tuning tuning, size_t size,
                               size_t read_size);
/* Also sets the call's block, and passes `rows` and `run`. */
struct jpi_tile jpi_pass_tile(struct jpi_call *call, const struct jpi_tuning *tunings, size_t size,
                              size_t read_size);

#endif
