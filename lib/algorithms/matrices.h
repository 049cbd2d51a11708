/* Segments that are the columns of jp_transpose, which are best read row by row. */
#ifndef JPI_MATRICES_H
#define JPI_MATRICES_H

#include "lib/call/call.h"

/* A reduction or a scan whose arguments have been passed. */
struct jpi_segmented {
    const struct jpi_view *in, *out;
    struct jpi_segments segments;
    const struct jpi_type *total;
    bool scans;
};

struct jpi_matrices {
    bool has_rows;    /* the views were passed, which depends on no size */
    uint64_t columns; /* of a matrix, or 0 if the segments are not those */
};

/* Passes `in_by_rows` and `out_by_rows`. */
struct jpi_matrices jpi_pass_by_rows(struct jpi_call *call, const struct jpi_segmented *work);

/* The host's side of device/matrices.h. Its levels take turns at two arrays. */
struct jpi_band_totals {
    size_t at[2];
};

struct jpi_band_totals jpi_carve_band_totals(struct jpi_call *call, size_t size);
void jpi_launch_column_reduction(struct jpi_call *call, struct jpi_band_totals totals,
                                 struct jpi_segments segments, uint64_t columns);

#endif
