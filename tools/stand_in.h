/* A call that stands for all those of a workload. Its items have the workload's sizes and its arithmetic is
 * exact, so every setting must give the same bytes. */
#ifndef STAND_IN_H
#define STAND_IN_H

#include "lib/config/config.h"

struct stand_in_type {
    const jp_type *type, *word;
    jp_type as_struct;
    char name[16], source[80];
};

/* It must not move. */
struct stand_in {
    struct jpi_workload workload;
    size_t n, output_words;
    struct stand_in_type item, value;
    char *items, *values;
    char *out_items, *out_values, *out_count; /* in one allocation */
};

/* Allocates and fills the inputs. Leaves a stand-in to be closed, whether or not it fails. */
jp_status stand_in_open(struct stand_in *stand_in, jp_context *ctx, struct jpi_workload workload, size_t n);
void stand_in_close(struct stand_in *stand_in, jp_context *ctx);
/* Queues the call, in any context of the device. With no data it only compiles. */
jp_status stand_in_call(const struct stand_in *stand_in, jp_context *ctx, bool with_data);

#endif
