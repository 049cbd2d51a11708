/* The host's side of device/expansion.h. */
#ifndef JPI_EXPANSION_H
#define JPI_EXPANSION_H

#include "lib/call/call.h"
#include "lib/src_templates/device/expansion_interface.h"

struct jpi_expansion {
    struct jp_expansion args;
    uint64_t summing_blocks, writing_blocks;
    size_t starts;
    struct jpi_zeroed look_back;
};

/* Reads and passes an output that has `room` for numbers up to `most`. */
void jpi_pass_expanded(struct jpi_call *call, const char *argument, const jp_view *out, uint64_t room,
                       uint64_t most);
/* Reads and passes `out_count`. Follows the setting of the block. */
struct jpi_expansion jpi_plan_expansion(struct jpi_call *call, const jp_view *out_count, uint64_t n,
                                        uint64_t room);
/* Just before the launch that sums. May launch `clear`. */
struct jp_expansion jpi_start_expansion(struct jpi_call *call, const struct jpi_expansion *plan);

#endif
