/* The merge sort, as a part of any algorithm whose template defines device/merge_sort.h's sort_job. */
#ifndef JPI_MERGE_SORT_H
#define JPI_MERGE_SORT_H

#include "lib/algorithms/sort/sort_columns.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/device/merge_sort_interface.h"

/* For the algorithm's list. */
#define JPI_MERGE_SORT_KERNELS JPI_KERNEL(sort_tiles), JPI_KERNEL(partition_runs), JPI_KERNEL(merge_runs)
#define JPI_SEGMENTED_SORT_KERNELS \
    JPI_KERNEL(sort_segments), JPI_KERNEL(partition_runs), JPI_KERNEL(merge_runs), JPI_KERNEL(merge_by_ranks)

struct jpi_merge_sort {
    unsigned thread_items;
    uint64_t n, tile_items, tiles; /* of segments, the most that the long ones can have */
    uint64_t most_tile_items;
    unsigned passes; /* after the tiles are sorted */
    bool segmented;
    bool by_numbers; /* the planner's caller sets it, if it passed the setting of that name */
    struct jpi_segments segments;
    size_t list, starts;
    struct jpi_zeroed totals;
};

/* For an algorithm that sets a block of its own. */
struct jpi_tuning jpi_merge_tuning(const struct jpi_call *call);
/* Sets the block that suits sorting or merging records of this size. `value` may be NULL. */
struct jpi_tuning jpi_tune_merging(struct jpi_call *call, enum jpi_family family, const struct jpi_type *key,
                                   const struct jpi_type *value, size_t record_size);
/* How many records each thread of the call's block holds, for a sort or for a merge alone. */
unsigned jpi_merge_items(const struct jpi_call *call, struct jpi_tuning tuning, size_t record_size,
                         bool sorts);
/* For device/merge_tiles.h's find_starts. */
struct jpi_cutting {
    uint64_t blocks;
    bool by_waves;
};
struct jpi_cutting jpi_plan_cutting(const struct jpi_call *call, uint64_t tiles);

/* Follows the setting of the block. `segments` is NULL to sort all n items as one. `of_integers` says that
 * the records are integers alone, in a built-in order. */
struct jpi_merge_sort jpi_plan_merge_sort(struct jpi_call *call, struct jpi_tuning tuning, size_t record_size,
                                          bool of_integers, uint64_t n, const struct jpi_segments *segments);
/* `spare` is used if there is a pass, and `second` if there are two. `from` may be any of the others. */
void jpi_launch_merge_sort(struct jpi_call *call, const struct jpi_merge_sort *sort,
                           const struct jp_route *route);

#endif
