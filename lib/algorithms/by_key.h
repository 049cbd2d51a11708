#ifndef JPI_BY_KEY_H
#define JPI_BY_KEY_H

#include "jitprim.h"

/* A scan that restarts at each run of `heads` under `equal`. If that is NULL, `heads` are flags. */
jp_status jpi_scan_by_heads(jp_context *ctx, const jp_view *heads, const jp_op *equal, const jp_view *in,
                            const jp_view *out, size_t n, const jp_op *combine, const jp_view *init,
                            bool exclusive);

#endif
