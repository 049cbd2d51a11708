#ifndef JPI_CPU_SEGMENTED_H
#define JPI_CPU_SEGMENTED_H

#include "lib/algorithms/matrices.h"

void jpi_combine_segments_on_cpu(struct jpi_call *call, const struct jpi_segmented *work,
                                 enum jpi_family family);

#endif
