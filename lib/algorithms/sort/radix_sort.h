/* The radix sort, for a call whose columns are read and whose order is passed. */
#ifndef JPI_RADIX_SORT_H
#define JPI_RADIX_SORT_H

#include "lib/algorithms/sort/radix_order.h"
#include "lib/algorithms/sort/sort_columns.h"

extern const struct jpi_algorithm jpi_radix_algorithm;

void jpi_radix_sort(struct jpi_call *call, struct jpi_columns *columns, struct jpi_bit_range bits);
/* The passes go back and forth between the inputs and the outputs: by their addresses if `back` is NULL, else
 * through its views. They start from the outputs if `first_side` is 1. Gives how many were launched. */
unsigned jpi_radix_sort_between(struct jpi_call *call, struct jpi_columns *columns,
                                const struct jpi_columns *back, int first_side, struct jpi_bit_range bits);

#endif
