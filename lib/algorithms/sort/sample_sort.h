/* The sample sort, which stands in for the passes of a radix sort or a merge sort where it is quicker. */
#ifndef JPI_SAMPLE_SORT_H
#define JPI_SAMPLE_SORT_H

#include "lib/algorithms/sort/radix_order.h"
#include "lib/algorithms/sort/sort_columns.h"
#include "lib/src_templates/device/sample_sort_interface.h"

/* For the algorithm's list, after its other method's kernels and before the one that sorts the groups. */
#define JPI_SAMPLE_SORT_KERNELS \
    JPI_CUT, JPI_KERNEL(choose_buckets), JPI_KERNEL(count_buckets), JPI_KERNEL(scan_buckets), JPI_CUT, \
        JPI_KERNEL(scatter_buckets), JPI_CUT

struct jpi_sample_sort {
    bool can_run; /* on these columns and this n */
    bool by_numbers, has_values;
    uint64_t declined; /* the caller may set it, for the first level's choose_buckets */
    unsigned levels, map_rows;
    uint64_t listed_items; /* n, or the most that it takes: past that, its tables stay as they are */
    uint64_t tile_items, group_items, mask;
    size_t lengths, segments[2], tiles, words, groups; /* in scratch */
};

/* Each passes the settings, which do not depend on n, and follows the setting of the block. */
struct jpi_sample_sort jpi_plan_number_samples(struct jpi_call *call, const struct jpi_columns *columns,
                                               struct jpi_bit_range bits);
/* A block can merge-sort `group_items`. */
struct jpi_sample_sort jpi_plan_compared_samples(struct jpi_call *call, const struct jpi_columns *columns,
                                                 uint64_t group_items);

/* Its tables share the scratch from `first` with those of the sort that it may stand in for. They are carved
 * whichever runs, so that a shorter input never takes more. */
void jpi_carve_sample_sort(struct jpi_call *call, struct jpi_sample_sort *sort, size_t first);
/* The route needs its `second`. */
void jpi_launch_sample_sort(struct jpi_call *call, const struct jpi_sample_sort *sort,
                            const struct jp_route *route);

#endif
