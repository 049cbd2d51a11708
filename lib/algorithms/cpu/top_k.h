/* The CPU's top-k and selection by rank. Each follows jpi_pass_selection, and finishes the call. */
#ifndef JPI_CPU_TOP_K_H
#define JPI_CPU_TOP_K_H

#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/top_k/selection.h"

/* The input has been passed as one segment, and k is at most n. */
jp_status jpi_topk_on_cpu(struct jpi_call *call, const struct jpi_selection *selection, uint64_t k,
                          const jp_op *less);
jp_status jpi_segmented_topk_on_cpu(struct jpi_call *call, const struct jpi_selection *selection,
                                    struct jpi_segments segments, uint64_t k);
jp_status jpi_nth_element_on_cpu(struct jpi_call *call, const struct jpi_selection *selection, uint64_t nth);
jp_status jpi_partial_sort_on_cpu(struct jpi_call *call, const struct jpi_selection *selection,
                                  const jp_view *in, const jp_view *out, uint64_t k, const jp_op *less);

#endif
