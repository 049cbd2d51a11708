/* The numbers that bound a histogram's bins. */
#ifndef JPI_HISTOGRAM_LEVELS_H
#define JPI_HISTOGRAM_LEVELS_H

#include "lib/call/call.h"

struct jpi_named_view {
    const char *name;
    const jp_view *view;
};

/* These give block/bin_finders.h's levels, in a type that also holds every sample exactly. */
const struct jpi_view *jpi_read_bounds(struct jpi_call *call, const struct jpi_type *sample,
                                       struct jpi_named_view lower, struct jpi_named_view upper);
const struct jpi_view *jpi_read_edges(struct jpi_call *call, const struct jpi_type *sample,
                                      struct jpi_named_view edges, uint64_t bins);

const struct jpi_view *jpi_read_numbers(struct jpi_call *call, struct jpi_named_view given, uint64_t count);

#endif
