/* The host's side of device/expansion.h and cpu/expansion.h. */
#ifndef JPI_EXPANSION_H
#define JPI_EXPANSION_H

#include "lib/call/call.h"
#include "lib/src_templates/cpu/expansion_interface.h"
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
/* Reads and passes `out_count`. Gives the largest that it holds. */
uint64_t jpi_pass_expanded_count(struct jpi_call *call, const jp_view *out_count, uint64_t room);

/* For the CPU: where the outputs of each piece start. */
size_t jpi_carve_piece_starts(struct jpi_call *call, uint64_t n, uint64_t piece_items);

/* Follows the setting of the block. */
struct jpi_expansion jpi_plan_expansion(struct jpi_call *call, uint64_t n, uint64_t room,
                                        uint64_t largest_count);
/* Just before the launch that sums. May launch `clear`. */
struct jp_expansion jpi_start_expansion(struct jpi_call *call, const struct jpi_expansion *plan);

#endif
