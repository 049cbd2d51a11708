/* Segmented reductions and scans on the CPU. Segments that are the columns of jp_transpose go row by row. */
#include "lib/algorithms/cpu/segmented.h"

#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/src_templates/cpu/segments_interface.h"
#include "lib/src_templates/device/segments_interface.h"

static const struct jpi_algorithm algorithm = {"cpu/segments.h", {JPI_KERNEL(combine_groups)}};

enum { LARGEST_BY_ROWS = 64 };

/* What the transposed parts of some views have in common. */
struct shape {
    unsigned parts;
    uint64_t rows, columns; /* 0 if they differ */
};

/* The same items in the order of the rows, or NULL if some part is not transposed. */
static const struct jpi_view *by_rows(struct jpi_call *call, const struct jpi_view *view, struct shape *shape)
{
    const struct jpi_view *parts[JPI_MOST_OPERANDS];
    switch (view->kind) {
    case JPI_VIEW_TRANSPOSE: {
        uint64_t rows = jpi_word_of(call, view, 0), columns = jpi_word_of(call, view, 1);
        bool agrees = shape->parts == 0 || (rows == shape->rows && columns == shape->columns);
        *shape = (struct shape){shape->parts + 1, agrees ? rows : 0, agrees ? columns : 0};
        return view->parts[0];
    }
    case JPI_VIEW_CONSTANT:
    case JPI_VIEW_DISCARD:
        return view;
    case JPI_VIEW_MAP:
    case JPI_VIEW_MAP_OUTPUT:
    case JPI_VIEW_ZIP:
    case JPI_VIEW_ZIP_OUTPUT:
        for (size_t i = 0; i < view->count; i++)
            if (!(parts[i] = by_rows(call, view->parts[i], shape)))
                return NULL;
        return jpi_with_parts(call, view, parts);
    default:
        return NULL;
    }
}

/* Gives a matrix's columns, or 0 if the segments are not those. The views that it passes do not depend on any
 * size, so that other sizes do not compile again. */
static uint64_t pass_rows(struct jpi_call *call, const struct jpi_segmented *work)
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
    return are_columns ? shape.columns : 0;
}

void jpi_combine_segments_on_cpu(struct jpi_call *call, const struct jpi_segmented *work,
                                 enum jpi_family family)
{
    jpi_use_cpu_algorithm(call, &algorithm, (struct jpi_workload){family, work->total->size, 0});
    JPI_PASS_SETTINGS(call, segments, .scans = work->scans);
    uint64_t count = work->segments.count, columns = pass_rows(call, work);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, combine_groups, count > 0, .n = call->n, .count = count, .columns = columns);
}
