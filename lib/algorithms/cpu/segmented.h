#ifndef JPI_CPU_SEGMENTED_H
#define JPI_CPU_SEGMENTED_H

#include "lib/call/call.h"

/* A reduction or a scan whose arguments have been passed. */
struct jpi_segmented {
    const struct jpi_view *in, *out;
    struct jpi_segments segments;
    const struct jpi_type *total;
    bool scans;
};

void jpi_combine_segments_on_cpu(struct jpi_call *call, const struct jpi_segmented *work,
                                 enum jpi_family family);

#endif
