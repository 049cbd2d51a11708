/* The sample sort, which stands in for a radix sort's passes where it is quicker. */
#ifndef JPI_SAMPLE_SORT_H
#define JPI_SAMPLE_SORT_H

#include "lib/algorithms/sort/radix_order.h"
#include "lib/algorithms/sort/sort_columns.h"
#include "lib/src_templates/device/sample_sort_interface.h"

#define JPI_SAMPLE_SORT_KERNELS \
    JPI_KERNEL(choose_buckets), JPI_KERNEL(count_buckets), JPI_KERNEL(scan_buckets), \
        JPI_KERNEL(scatter_buckets), JPI_KERNEL(finish_groups)

struct jpi_sample_sort {
    uint64_t tile_items, group_items; /* 0 if the columns do not suit */
    bool has_values;
    unsigned levels;
    size_t lengths, segments[2], tiles, words, groups, item_buckets, arrivals; /* in scratch */
};

/* Passes the settings, after the block is set. They do not depend on n. */
struct jpi_sample_sort jpi_plan_sample_sort(struct jpi_call *call, const struct jpi_columns *columns,
                                            struct jpi_bit_range bits);
/* For n below 2^32. The columns need a second buffer. */
void jpi_carve_sample_sort(struct jpi_call *call, struct jpi_sample_sort *sort);
void jpi_launch_sample_sort(struct jpi_call *call, const struct jpi_sample_sort *sort, struct jpi_bit_range bits,
                            const struct jp_route *route);

#endif
