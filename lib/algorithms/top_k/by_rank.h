/* Finding the item of a rank, putting what precedes it at the front, and sorting that if need be. */
#ifndef JPI_BY_RANK_H
#define JPI_BY_RANK_H

#include "lib/algorithms/sort/merge_sort.h"
#include "lib/algorithms/top_k/selection.h"
#include "lib/src_templates/device/nth_element_interface.h"

/* For the algorithm's list. All but nth_element need JPI_MERGE_SORT_KERNELS too. */
#define JPI_BY_RANK_KERNELS \
    JPI_KERNEL(choose), JPI_KERNEL(split), JPI_KERNEL(clear), JPI_KERNEL(arrange), JPI_KERNEL(deliver), \
        JPI_KERNEL(follow_indices)

enum jpi_rank_goal { JPI_NTH_ELEMENT, JPI_PARTIAL_SORT, JPI_TOP_K };

struct jpi_sampling {
    unsigned samples, shrink;
};

/* Keys or values on their way out. */
struct jpi_arranged_column {
    const struct jpi_view *out;
    bool staged;            /* arranged in scratch, and not in the output */
    size_t arranged, spare; /* in scratch */
};

struct jpi_by_rank {
    struct jpi_selection selection;
    struct jpi_sampling sampling;
    uint64_t rank, written, sorted; /* of the entry to find; how many items go out, and of those in order */
    bool indirect;                  /* indices are arranged and sorted in place of the keys */
    uint64_t split_items, arrange_tiles, levels;
    size_t states, samples, kept[2];
    struct jpi_arranged_column keys, values;
    struct jpi_zeroed look_back;
    struct jpi_merge_sort sort;
};

/* `k` is nth, for nth_element. */
void jpi_plan_by_rank(struct jpi_call *call, struct jpi_by_rank *plan, enum jpi_rank_goal goal, size_t k,
                      struct jpi_selection selection);
void jpi_launch_by_rank(struct jpi_call *call, const struct jpi_by_rank *plan);

#endif
