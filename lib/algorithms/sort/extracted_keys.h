/* A radix sort of items that are large beside their keys, or whose keys take long to work out. It takes each
 * key once, sorts those with 32-bit indices, and then moves each item once. */
#ifndef JPI_EXTRACTED_KEYS_H
#define JPI_EXTRACTED_KEYS_H

#include "lib/algorithms/sort/radix_order.h"
#include "lib/algorithms/sort/sort_columns.h"

/* Whether it needs no more scratch than sorting the items themselves. */
bool jpi_extracted_keys_fit(const struct jpi_columns *items, size_t radix_bytes);
/* In place of jpi_pass_radix_order and jpi_radix_sort. */
void jpi_sort_extracted_keys(struct jpi_call *call, struct jpi_columns *items,
                             const struct jpi_radix_order *order);

/* For sort_columns.c, on columns that have an `extraction`. */
void jpi_carve_extracted(struct jpi_call *call, struct jpi_columns *columns);
struct jp_route jpi_extract_keys(struct jpi_call *call, const struct jpi_columns *columns);
void jpi_follow_extracted(struct jpi_call *call, const struct jpi_columns *columns);

#endif
