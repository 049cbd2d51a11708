#include "lib/algorithms/matrices.h"

#include "lib/src_templates/device/matrices_interface.h"

enum { LARGEST_BY_ROWS = 64, MOST_COPIED_VIEWS = 64 /* which take room in the description */ };

/* What the transposed parts of some views have in common. */
struct shape {
    unsigned parts, copies;
    uint64_t rows, columns; /* 0 if they differ */
};

/* The same items in the order of the rows, or NULL if some part is not transposed or the view is huge. */
static const struct jpi_view *by_rows(struct jpi_call *call, const struct jpi_view *view, struct shape *shape)
{
    const struct jpi_view *parts[JPI_MOST_OPERANDS];
    switch (view->kind) {
    case JPI_VIEW_TRANSPOSE: {
        uint64_t rows = jpi_word_of(call, view, 0), columns = jpi_word_of(call, view, 1);
        bool agrees = shape->parts == 0 || (rows == shape->rows && columns == shape->columns);
        *shape = (struct shape){shape->parts + 1, shape->copies, agrees ? rows : 0, agrees ? columns : 0};
        return view->parts[0];
    }
    case JPI_VIEW_CONSTANT:
    case JPI_VIEW_DISCARD:
        return view;
    case JPI_VIEW_MAP:
    case JPI_VIEW_MAP_OUTPUT:
    case JPI_VIEW_ZIP:
    case JPI_VIEW_ZIP_OUTPUT:
        if (++shape->copies > MOST_COPIED_VIEWS)
            return NULL;
        for (size_t i = 0; i < view->count; i++)
            if (!(parts[i] = by_rows(call, view->parts[i], shape)))
                return NULL;
        return jpi_with_parts(call, view, parts);
    default:
        return NULL;
    }
}

struct jpi_matrices jpi_pass_by_rows(struct jpi_call *call, const struct jpi_segmented *work)
{
    struct shape shape = {0};
    const struct jpi_view *in = NULL, *out = &jpi_no_view;
    if (!call->is_counted && work->total->size <= LARGEST_BY_ROWS)
        in = by_rows(call, work->in, &shape);
    if (in && work->scans)
        out = by_rows(call, work->out, &shape);
    bool has_rows = in && out && shape.parts > 0;
    jpi_pass_view(call, "in_by_rows", has_rows ? jpi_input_as(call, in, work->total) : &jpi_no_view);
    jpi_pass_view(call, "out_by_rows",
                  has_rows && work->scans ? jpi_output_as(call, out, work->total) : &jpi_no_view);
    const struct jpi_segments *segments = &work->segments;
    bool are_columns = has_rows && segments->fixed && shape.rows > 0 && segments->longest == shape.rows &&
                       shape.columns > 1 && segments->count % shape.columns == 0;
    return (struct jpi_matrices){has_rows, are_columns ? shape.columns : 0};
}

/* These decide how floats round, so nothing tunes them. */
static const struct {
    unsigned least_rows, ample_threads;
} foldings[] = {[JPI_AMD] = {64, 1 << 17}, [JPI_NVIDIA] = {64, 1 << 18}, [JPI_FIBERS] = {16, 1 << 9}};

/* Of a level that has several bands. The next has fewer. */
static uint64_t most_totals(const struct jpi_call *call, uint64_t items)
{
    return jpi_min(items / foldings[call->target->platform].least_rows,
                   foldings[call->target->platform].ample_threads);
}

struct jpi_band_totals jpi_carve_band_totals(struct jpi_call *call, size_t size)
{
    uint64_t first = most_totals(call, call->n);
    return (struct jpi_band_totals){
        {jpi_carve(call, first, size), jpi_carve(call, most_totals(call, first), size)}};
}

void jpi_launch_column_reduction(struct jpi_call *call, struct jpi_band_totals totals,
                                 struct jpi_segments segments, uint64_t columns)
{
    jp_fold_bands_args args = {.count = segments.count, .rows = segments.longest, .columns = columns};
    for (unsigned level = 0; args.bands != 1; level++) {
        uint64_t most_bands = jpi_max(most_totals(call, args.rows * args.count) / args.count, 1);
        uint64_t least_rows = jpi_divide_up(args.rows, most_bands);
        args.band_rows = jpi_max(jpi_round_up(least_rows, JP_BATCHED_ROWS), JP_BATCHED_ROWS);
        args.bands = jpi_divide_up(args.rows, args.band_rows);
        args.to = args.bands > 1 ? call->scratch + totals.at[level % 2] : 0;
        JPI_LAUNCH_WITH(call, fold_bands,
                        jpi_divide_up(args.bands * args.count, call->description->root.threads), args);
        args.from = args.to;
        args.rows = args.bands;
        args.columns = args.count;
    }
}
