/* The sorts' arguments, and the choice between a radix sort and a merge sort. */
#include "lib/algorithms/cpu/sort.h"
#include "lib/algorithms/sort/extracted_keys.h"
#include "lib/algorithms/sort/merge_sort.h"
#include "lib/algorithms/sort/radix_sort.h"
#include "lib/algorithms/sort/sample_sort.h"
#include "lib/base/log.h"

static const struct jpi_algorithm whole_algorithm = {
    "device/comparator_sort.h",
    {JPI_MERGE_SORT_KERNELS, JPI_SAMPLE_SORT_KERNELS, JPI_KERNEL(sort_compared_groups), JPI_GATHER_KERNELS}};
static const struct jpi_algorithm segmented_algorithm = {"device/sort.h",
                                                         {JPI_SEGMENTED_SORT_KERNELS, JPI_GATHER_KERNELS}};

enum { LARGEST_NUMBER = 8, LARGEST_NUMBERED_RECORD = 16, LARGEST_HELD = 16 };

enum { LEAST_SAMPLED = 1 << 22 }; /* from which a sample sort is quicker than merge passes */

static bool logs(const struct jpi_call *call)
{
    return call->ctx->jit.settings.logs && call->n && !call->status;
}

/* Whether tiles of segments can be sorted by the bits of a radix order. */
static bool suits_numbers(const struct jpi_columns *columns, size_t radix_bytes)
{
    const struct jpi_type *key = columns->keys.out->type, *value = jpi_type_or_null(columns->values.out);
    return radix_bytes && radix_bytes <= LARGEST_NUMBER &&
           jpi_record_size(jpi_choose_carrying(key, value), key, value) <= LARGEST_NUMBERED_RECORD &&
           jpi_choose_carrying(key, value) != JP_CARRY_INDICES;
}

/* `radix_bytes` is that of the call's radix order, or 0. `segments` and `of_integers` are as for
 * jpi_plan_merge_sort. */
static void merge_sort(struct jpi_call *call, struct jpi_columns *columns,
                       const struct jpi_segments *segments, bool of_integers, size_t radix_bytes)
{
    const struct jpi_type *key = columns->keys.out->type, *value = jpi_type_or_null(columns->values.out);
    jpi_pass_columns(call, columns, jpi_choose_carrying(key, value));
    size_t record_size = jpi_record_size(columns->carrying, key, value);
    struct jpi_tuning tuning = jpi_tune_merging(
        call, segments ? JPI_FAMILY_SEGMENTED_SORT : JPI_FAMILY_MERGE_SORT, key, value, record_size);
    size_t tables = call->scratch_bytes;
    struct jpi_merge_sort sort =
        jpi_plan_merge_sort(call, tuning, record_size, of_integers, call->n, segments);
    sort.by_numbers = suits_numbers(columns, radix_bytes);
    JPI_PASS_SETTINGS(call, sort, .segmented = segments != NULL, .by_numbers = sort.by_numbers);
    struct jpi_sample_sort samples = {0};
    if (!segments)
        samples = jpi_plan_compared_samples(call, columns, sort.most_tile_items);
    bool by_samples = samples.can_run && sort.passes > 1 &&
                      call->n >= jpi_setting(call, JPI_PLANNING_THRESHOLD, LEAST_SAMPLED);
    if (sort.passes > 1)
        jpi_carve_sample_sort(call, &samples, tables);
    jpi_carve_columns(call, columns, sort.passes + 1);
    if (jpi_prepare(call)) {
        struct jp_route route = jpi_open_route(call, columns);
        if (by_samples)
            jpi_launch_sample_sort(call, &samples, &route);
        else
            jpi_launch_merge_sort(call, &sort, &route);
        jpi_close_route(call, columns);
    }
}

static void merge_by_bits(struct jpi_call *call, struct jpi_columns *columns,
                          const struct jpi_segments *segments, struct jpi_radix_order order)
{
    struct jpi_bit_range bits = jpi_pass_radix_order(call, &order);
    jpi_pass_view(call, "begin_bit", jpi_constant_u64(call, bits.begin));
    jpi_pass_view(call, "end_bit", jpi_constant_u64(call, bits.end));
    merge_sort(call, columns, segments, false, bits.bytes);
}

static void merge_by_comparator(struct jpi_call *call, struct jpi_columns *columns,
                                const struct jpi_segments *segments,
                                const struct jpi_keyed_ordering *ordering)
{
    bool of_numbers = ordering->keys == JPI_NUMBER_KEYS;
    jpi_pass_op(call, "less", ordering->less);
    if (of_numbers) {
        struct jpi_radix_order order = jpi_radix_order_of(call, ordering);
        jpi_pass_radix_order(call, &order);
    }
    merge_sort(call, columns, segments,
               of_numbers && jpi_is_integer(columns->keys.out->type) && columns->values.out == &jpi_no_view,
               of_numbers ? ordering->bytes : 0);
}

static bool has_large_items(const struct jpi_columns *columns)
{
    return columns->keys.out->type->size > LARGEST_HELD || columns->values.out->type->size > LARGEST_HELD;
}

/* A key of one byte takes a single pass, which moves each item once too. */
static bool extracting_pays(const struct jpi_columns *columns, size_t radix_bytes, bool is_costly)
{
    return (is_costly || (has_large_items(columns) && radix_bytes > 1)) &&
           jpi_extracted_keys_fit(columns, radix_bytes);
}

static void radix_sort(struct jpi_call *call, struct jpi_columns *columns, struct jpi_radix_order order,
                       bool is_costly, const char *why)
{
    bool extracts = order.fields && extracting_pays(columns, order.bits.bytes, is_costly);
    if (logs(call))
        jpi_log(true, "%s: radix sort by %u bits%s, since %s", call->function,
                order.bits.end - order.bits.begin, extracts ? " with indices, and then a gather" : "", why);
    call->description->root.algorithm = &jpi_radix_algorithm;
    if (extracts)
        jpi_sort_extracted_keys(call, columns, &order);
    else
        jpi_radix_sort(call, columns, jpi_pass_radix_order(call, &order));
}

#define TOO_LARGE "has keys, but the items are too large for those to pay"

/* Why the keys are of no use, after "the comparator", or NULL. */
static const char *obstacle_to_keys(const struct jpi_columns *columns,
                                    const struct jpi_keyed_ordering *ordering, bool segmented)
{
    if (ordering->keys == JPI_NO_KEYS)
        return ordering->obstacle;
    if (ordering->keys == JPI_NUMBER_KEYS && !segmented)
        return NULL;
    if (ordering->bytes > LARGEST_NUMBER)
        return "has keys of over 64 bits";
    if (segmented)
        return !suits_numbers(columns, ordering->bytes) ? TOO_LARGE
               : ordering->is_costly                    ? "has keys that take long to work out"
                                                        : NULL;
    if (jpi_extracted_keys_fit(columns, ordering->bytes))
        return NULL;
    return ordering->may_vary                                ? "may read padding"
           : has_large_items(columns) && ordering->bytes > 1 ? TOO_LARGE
                                                             : NULL;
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
    struct jpi_segments spans = segments ? jpi_pass_segments(&call, segments) : (struct jpi_segments){0};
    struct jpi_keyed_ordering ordering = jpi_find_keys(&call, op);
    const char *obstacle = obstacle_to_keys(&columns, &ordering, segments);
    if (jpi_is_on_cpu(&call)) {
        jpi_sort_on_cpu(&call, &columns, segments ? &spans : NULL, &ordering, obstacle);
        return jpi_finish(&call);
    }
    if (!obstacle && !segments) {
        radix_sort(&call, &columns, jpi_radix_order_of(&call, &ordering), ordering.is_costly,
                   "the comparator only compares keys");
        return jpi_finish(&call);
    }
    if (logs(&call))
        jpi_log(true, "%s: merge sort%s, since the comparator %s", function,
                obstacle ? "" : " after counting sorts", obstacle ? obstacle : "only compares keys");
    if (obstacle || ordering.keys == JPI_NUMBER_KEYS)
        merge_by_comparator(&call, &columns, segments ? &spans : NULL, &ordering);
    else
        merge_by_bits(&call, &columns, &spans, jpi_radix_order_of(&call, &ordering));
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
        struct jpi_radix_order order = jpi_read_radix_order(&call, options, columns.keys.out->type);
        if (jpi_is_on_cpu(&call))
            jpi_radix_sort_on_cpu(&call, &columns, NULL, order);
        else
            radix_sort(&call, &columns, order, false, "the call asks for one");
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
        struct jpi_radix_order order = jpi_read_radix_order(&call, options, columns.keys.out->type);
        struct jpi_segments spans = jpi_pass_segments(&call, &segments);
        if (jpi_is_on_cpu(&call))
            jpi_radix_sort_on_cpu(&call, &columns, &spans, order);
        else
            merge_by_bits(&call, &columns, &spans, order);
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
        jpi_pass_counts(&call, "counts");
        struct jpi_radix_order order = jpi_read_radix_order(&call, options, forth.keys.out->type);
        bool plain = is_plain(&forth.keys) && is_plain(&forth.values);
        if (jpi_is_on_cpu(&call)) {
            jpi_sort_buffers_on_cpu(&call, &forth, plain ? NULL : &back, *current, order);
            return jpi_finish(&call);
        }
        struct jpi_bit_range bits = jpi_pass_radix_order(&call, &order);
        unsigned passes = jpi_radix_sort_between(&call, &forth, plain ? NULL : &back, *current, bits);
        if (!call.status)
            *current ^= (int)(passes % 2);
    }
    return jpi_finish(&call);
}
