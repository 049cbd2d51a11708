/* The host's side of device/top_k.h, as a part of jp_topk and jp_segmented_topk. */
#ifndef JPI_TOP_K_H
#define JPI_TOP_K_H

#include "lib/algorithms/top_k/selection.h"
#include "lib/src_templates/device/top_k_interface.h"

/* For the algorithm's list, which needs `clear` too. */
#define JPI_TOP_K_KERNELS JPI_KERNEL(top_k_by_blocks), JPI_KERNEL(sample_widely), JPI_KERNEL(filter_pieces)

struct jpi_top_k {
    unsigned threads;
    struct jpi_segments segments;
    uint64_t k;
    bool suits; /* k is small enough */
    uint64_t most_pieces, pool_entries;
    struct jpi_zeroed counters;
    size_t list, pool;
};

/* Follows the setting of the block. A thread holds `thread_keys` at once, 32 at most. */
struct jpi_top_k jpi_plan_top_k(struct jpi_call *call, const struct jpi_selection *selection,
                                struct jpi_segments segments, uint64_t k, unsigned thread_keys);
/* Leaves out segments of up to `skipped` items, and those over JP_LONGEST_FOR_TOP_K. */
void jpi_launch_top_k(struct jpi_call *call, const struct jpi_top_k *plan, uint64_t skipped);

#endif
