/* How an algorithm's work is cut up on each platform. */
#ifndef JPI_TILES_H
#define JPI_TILES_H

#include "lib/call/call.h"
#include "lib/src_templates/device/tiles_interface.h"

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

/* What a tile costs: `size` bytes of a thread's registers for each item, and shared memory, which has room
 * for `room` items. */
struct jpi_tile_cost {
    size_t size;
    uint64_t room;
};

/* The workload's tuning: `usual`, but for the GPU's family and the settings of the caller or of the tuning
 * file. Also sets the call's block. */
struct jpi_tuning jpi_tune(struct jpi_call *call, struct jpi_workload workload, struct jpi_tuning usual,
                           struct jpi_tile_cost cost);

/* For an algorithm whose threads hold no tile. */
static inline unsigned jpi_tune_block(struct jpi_call *call, struct jpi_workload workload, unsigned threads,
                                      unsigned resident)
{
    return jpi_tune(call, workload, (struct jpi_tuning){threads, 0, 1, 1, resident},
                    (struct jpi_tile_cost){1, UINT64_MAX})
        .threads;
}

/* After jpi_tune, for a setting that a tuning does not hold. */
static inline unsigned jpi_setting(struct jpi_call *call, enum jpi_setting setting, unsigned usual)
{
    uint32_t *chosen = &call->workspace->config.settings[setting];
    return *chosen = *chosen ? *chosen : usual;
}

/* For a kernel that loops over tiles_of_count. */
uint64_t jpi_blocks_for_tiles(const struct jpi_call *call, uint64_t tiles);

/* As wave/rows.h's: each lane holds `rows` runs of `run` neighbouring items. */
struct jpi_tile {
    unsigned threads, rows, run;
    uint64_t items;
};

/* For items of `size` bytes. Runs are whole vectors of those, and of narrower items of `read_size`. */
struct jpi_tile jpi_shape_tile(struct jpi_tuning tuning, size_t size, size_t read_size);
/* Also tunes, and passes `rows` and `run`. */
struct jpi_tile jpi_pass_tile(struct jpi_call *call, enum jpi_family family, const struct jpi_tuning *tunings,
                              size_t size, size_t read_size);

#endif
