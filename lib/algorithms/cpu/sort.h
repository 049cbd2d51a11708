/* The CPU's sorts. Each follows the reading of all the call's arguments, and leaves it to be finished. */
#ifndef JPI_CPU_SORT_H
#define JPI_CPU_SORT_H

#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/sort/radix_order.h"
#include "lib/algorithms/sort/sort_columns.h"

/* `segments` may be NULL. `merges_on_gpu` chooses the settings that a record holds. */
void jpi_sort_on_cpu(struct jpi_call *call, const struct jpi_columns *columns,
                     const struct jpi_segments *segments, const struct jpi_keyed_ordering *ordering,
                     bool merges_on_gpu);
void jpi_radix_sort_on_cpu(struct jpi_call *call, const struct jpi_columns *columns,
                           const struct jpi_segments *segments, struct jpi_radix_order order);
/* `forth` leads from buffer 0 to 1. `back` is NULL if all are arrays. The result is in `current` again. */
void jpi_sort_buffers_on_cpu(struct jpi_call *call, const struct jpi_columns *forth,
                             const struct jpi_columns *back, int current, struct jpi_radix_order order);

#endif
