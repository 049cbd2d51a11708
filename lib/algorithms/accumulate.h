/* The arguments that reductions and scans have in common. */
#ifndef JPI_ACCUMULATE_H
#define JPI_ACCUMULATE_H

#include "lib/call/call.h"

/* Passes `in`, `out`, `combine` and `init`, all with items of the type that the operator accumulates in.
 * `init` is NULL if it was left out. Gives the operator. */
const struct jpi_op *jpi_pass_accumulation(struct jpi_call *call, const char *in_name,
                                           const struct jpi_view *in, const struct jpi_view *out,
                                           const jp_op *combine, const struct jpi_view *init);
/* The same for a scan, with `exclusive`. Gives the type that it accumulates in. */
const struct jpi_type *jpi_pass_scan(struct jpi_call *call, const struct jpi_view *in,
                                     const struct jpi_view *out, const jp_op *combine, const jp_view *init,
                                     bool exclusive);

#endif
