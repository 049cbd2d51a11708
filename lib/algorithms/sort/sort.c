/* The sorts' arguments, and the choice between a radix sort and a merge sort. */
#include "lib/algorithms/ordering.h"
#include "lib/algorithms/sort/merge_sort.h"
#include "lib/algorithms/sort/radix_sort.h"

static const struct jpi_algorithm whole_algorithm = {"device/sort.h",
                                                     {JPI_MERGE_SORT_KERNELS, JPI_COLUMN_KERNELS}};
static const struct jpi_algorithm segmented_algorithm = {"device/sort.h",
                                                         {JPI_SEGMENTED_SORT_KERNELS, JPI_COLUMN_KERNELS}};

enum { LARGEST_NUMBER = 8, LARGEST_NUMBERED_RECORD = 16 };

/* `radix_bytes` is that of the call's radix order, or 0. `segments` and `of_integers` are as for
 * jpi_plan_merge_sort. */
static void merge_sort(struct jpi_call *call, struct jpi_columns *columns, const jp_segments *segments,
                       bool of_integers, size_t radix_bytes)
{
    struct jpi_segments spans = segments ? jpi_pass_segments(call, segments) : (struct jpi_segments){0};
    const struct jpi_type *key = columns->keys.out->type, *value = jpi_type_or_null(columns->values.out);
    jpi_pass_columns(call, columns, jpi_choose_carrying(key, value));
    size_t record_size = jpi_record_size(columns->carrying, key, value);
    struct jpi_tuning tuning = jpi_tune_merging(
        call, segments ? JPI_FAMILY_SEGMENTED_SORT : JPI_FAMILY_MERGE_SORT, key, value, record_size);
    struct jpi_merge_sort sort =
        jpi_plan_merge_sort(call, tuning, record_size, of_integers, call->n, segments ? &spans : NULL);
    sort.by_numbers = radix_bytes && radix_bytes <= LARGEST_NUMBER && columns->carrying != JP_CARRY_INDICES &&
                      record_size <= LARGEST_NUMBERED_RECORD;
    JPI_PASS_SETTINGS(call, sort, .segmented = segments != NULL, .by_numbers = sort.by_numbers);
    jpi_carve_columns(call, columns, sort.passes + 1);
    if (jpi_prepare(call)) {
        struct jp_route route = jpi_open_route(call, columns);
        jpi_launch_merge_sort(call, &sort, &route);
        jpi_close_route(call, columns);
    }
}

static jp_status sort(jp_context *ctx, const char *function, const jp_view *keys, const jp_view *values,
                      const jp_view *out_keys, const jp_view *out_values, size_t n,
                      const jp_segments *segments, const jp_op *less)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, function, segments ? &segmented_algorithm : &whole_algorithm, n))
        return jpi_finish(&call);
    /* jp_nth_element and jp_partial_sort sort short inputs too, and need no compile of their own for that. */
    if (!segments && !values)
        call.description->root.function = "jp_sort";
    struct jpi_columns columns = jpi_read_columns(&call, keys, values, out_keys, out_values, segments);
    const struct jpi_type *key = columns.keys.out->type;
    const struct jpi_op *op = jpi_read_ordering(&call, less, key, key);
    if (jpi_is_number_order(op) && !segments) {
        call.description->root.algorithm = &jpi_radix_algorithm;
        jpi_radix_sort(&call, &columns, jpi_pass_number_order(&call, op, key));
    } else {
        jpi_pass_op(&call, "less", op);
        size_t radix_bytes = jpi_is_number_order(op) ? jpi_pass_number_order(&call, op, key).bytes : 0;
        merge_sort(&call, &columns, segments, radix_bytes && jpi_is_integer(key) && !values, radix_bytes);
    }
    return jpi_finish(&call);
}

/* NULL if both are left out. One alone is refused when it is read. */
static const jp_view *optional(const jp_view *values, const jp_view *out_values)
{
    return jpi_is_none(values) && jpi_is_none(out_values) ? NULL : values;
}

jp_status jpi_run_sort(jp_context *ctx, jp_view keys, jp_view out_keys, size_t n, jp_op less)
{
    return sort(ctx, ctx->function, &keys, NULL, &out_keys, NULL, n, NULL, &less);
}

jp_status jpi_run_sort_pairs(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                             jp_view out_values, size_t n, jp_op less)
{
    return sort(ctx, ctx->function, &keys, &values, &out_keys, &out_values, n, NULL, &less);
}

jp_status jpi_run_segmented_sort(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                                 jp_view out_values, size_t n, jp_segments segments, jp_op less)
{
    return sort(ctx, ctx->function, &keys, optional(&values, &out_values), &out_keys, &out_values, n,
                &segments, &less);
}

jp_status jpi_run_radix_sort(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                             jp_view out_values, size_t n, const jp_radix_options *options)
{
    struct jpi_call call;
    if (jpi_begin(&call, ctx, ctx->function, &jpi_radix_algorithm, n)) {
        struct jpi_columns columns =
            jpi_read_columns(&call, &keys, optional(&values, &out_values), &out_keys, &out_values, false);
        jpi_radix_sort(&call, &columns, jpi_pass_radix_order(&call, options, columns.keys.out->type));
    }
    return jpi_finish(&call);
}

jp_status jpi_run_segmented_radix_sort(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                                       jp_view out_values, size_t n, jp_segments segments,
                                       const jp_radix_options *options)
{
    struct jpi_call call;
    if (jpi_begin(&call, ctx, ctx->function, &segmented_algorithm, n)) {
        struct jpi_columns columns =
            jpi_read_columns(&call, &keys, optional(&values, &out_values), &out_keys, &out_values, true);
        struct jpi_bit_range bits = jpi_pass_radix_order(&call, options, columns.keys.out->type);
        jpi_pass_view(&call, "begin_bit", jpi_constant_u64(&call, bits.begin));
        jpi_pass_view(&call, "end_bit", jpi_constant_u64(&call, bits.end));
        merge_sort(&call, &columns, &segments, false, bits.bytes);
    }
    return jpi_finish(&call);
}

static struct jpi_column read_side(struct jpi_call *call, const char *const names[2], const jp_view views[2],
                                   int from)
{
    struct jpi_column column = {.in = jpi_read_view(call, names[from], &views[from], call->n, JPI_IN_PLACE)};
    column.out = jpi_read_view(call, names[!from], &views[!from], call->n, JPI_WRITE);
    if (column.in->type != column.out->type)
        jpi_refuse(call, JP_ERROR_TYPE, "it holds %s, and %s holds %s", JPI_NAME(column.out->type),
                   names[from], JPI_NAME(column.in->type));
    return column;
}

/* The buffers as a pass sees them that reads buffer `from`. */
static struct jpi_columns read_buffers(struct jpi_call *call, const jp_view keys[2], const jp_view values[2],
                                       int from)
{
    struct jpi_columns columns = {.keys = read_side(call, (const char *[]){"keys[0]", "keys[1]"}, keys, from),
                                  .values = {.in = &jpi_no_view, .out = &jpi_no_view}};
    if (values && optional(&values[0], &values[1]))
        columns.values = read_side(call, (const char *[]){"values[0]", "values[1]"}, values, from);
    return columns;
}

static bool is_plain(const struct jpi_column *column)
{
    return column->in == &jpi_no_view || (jpi_is_array(column->in) && jpi_is_array(column->out));
}

jp_status jpi_run_radix_sort_buffers(jp_context *ctx, const jp_view *keys, const jp_view *values,
                                     int *current, size_t n, const jp_radix_options *options)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &jpi_radix_algorithm, n))
        return jpi_finish(&call);
    if (!keys || !current) {
        jpi_refuse(&call, JP_ERROR_ARGUMENT, "%s is NULL", keys ? "current" : "keys");
    } else if (*current != 0 && *current != 1) {
        jpi_refuse(&call, JP_ERROR_ARGUMENT, "*current is %d; give 0 or 1, the buffer that holds the items",
                   *current);
    } else {
        /* Views that differ in kind give one description, whichever is current. */
        struct jpi_columns forth = read_buffers(&call, keys, values, 0);
        struct jpi_columns back = read_buffers(&call, keys, values, 1);
        struct jpi_bit_range bits = jpi_pass_radix_order(&call, options, forth.keys.out->type);
        bool plain = is_plain(&forth.keys) && is_plain(&forth.values);
        unsigned passes = jpi_radix_sort_between(&call, &forth, plain ? NULL : &back, *current, bits);
        if (!call.status)
            *current ^= (int)(passes % 2);
    }
    return jpi_finish(&call);
}
