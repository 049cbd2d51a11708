/* The host's side of block/column.h and device/heads.h. */
#ifndef JPI_COLUMNS_H
#define JPI_COLUMNS_H

#include "lib/algorithms/tiles.h"

struct jpi_column_tile {
    unsigned threads;
    uint64_t items;
    bool by_index;
};

/* Larger items need more registers than the tunings leave them. */
static inline unsigned jpi_column_resident(struct jpi_tuning tuning, size_t size)
{
    return size <= 16 ? tuning.resident : 1;
}

/* The workload's items are keys or flags, and beside each lie `other_size` bytes, which may be 0. The keys
 * pass through shared memory, and the others too if `stages_other`. */
struct jpi_tuning jpi_tune_columns(struct jpi_call *call, struct jpi_workload workload,
                                   const struct jpi_tuning *tunings, size_t other_size, bool stages_other);
/* Passes the settings. Large items go at most `most_wave_bytes` to a wave, but at least one. */
struct jpi_column_tile jpi_pass_column_tile(struct jpi_call *call, struct jpi_tuning tuning, size_t key_size,
                                            size_t other_size, size_t most_wave_bytes);

/* The output that has just been read, as one that takes the items of `in` in their own type. */
const struct jpi_view *jpi_output_for(struct jpi_call *call, const struct jpi_view *in,
                                      const struct jpi_view *output);
/* Reads and passes an output of one count, up to n. */
void jpi_pass_count(struct jpi_call *call, const char *name, const char *argument, const jp_view *count);
void jpi_pass_equal(struct jpi_call *call, const struct jpi_view *keys, const jp_op *equal);
/* As bools, or as none for NULL. */
void jpi_pass_flags(struct jpi_call *call, const char *argument, const jp_view *flags, enum jpi_use use);

/* Follows jpi_check_overlap. Gives an offset in the scratch. */
size_t jpi_carve_heads(struct jpi_call *call, uint64_t tiles);
/* Launches save_heads if the call is in place, and gives its address; else 0. */
uint64_t jpi_save_heads(struct jpi_call *call, struct jpi_column_tile tile, size_t heads);

#endif
