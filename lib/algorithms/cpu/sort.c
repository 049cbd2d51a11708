#include "lib/algorithms/cpu/sort.h"

#include "lib/base/log.h"
#include "lib/src_templates/cpu/sort_interface.h"

static const struct jpi_algorithm algorithm = {"cpu/sort.h", {JPI_KERNEL(sort_ranges)}};

/* Beyond this, the notes of items' buckets take a sixteenth of the items' bytes. */
enum { AMPLE_NOTE_BYTES = 12 << 20 };

struct plan {
    enum jpi_family family;
    const struct jpi_segments *segments;
    struct jpi_bit_range bits;
    bool has_bit_range;
};

static size_t size_of(const struct jpi_column *column)
{
    return column->out == &jpi_no_view ? 0 : column->out->type->size;
}

static bool logs(const struct jpi_call *call)
{
    return call->ctx->jit.settings.logs && call->n && !call->status;
}

static void describe(struct jpi_call *call, const struct jpi_columns *columns, const struct plan *plan)
{
    jpi_use_cpu_algorithm(
        call, &algorithm,
        (struct jpi_workload){plan->family, size_of(&columns->keys), size_of(&columns->values)});
    jpi_check_overlap(call);
    jpi_pass_view(call, "keys", columns->keys.in);
    jpi_pass_view(call, "values", columns->values.in);
    jpi_pass_view(call, "out_keys", columns->keys.out);
    jpi_pass_view(call, "out_values", columns->values.out);
    JPI_PASS_SETTINGS(call, cpu_sort, .segmented = plan->segments != NULL,
                      .has_bit_range = plan->has_bit_range);
}

/* Offsets in scratch, and the number of notes. */
struct tables {
    size_t starts, notes, noted;
};

static struct tables carve_tables(struct jpi_call *call, const struct jpi_columns *columns)
{
    uint64_t bytes = call->n * (size_of(&columns->keys) + size_of(&columns->values));
    uint64_t shares = jpi_min(jpi_divide_up(bytes, JP_CPU_SORT_LEAST_SHARE_BYTES), JP_CPU_SORT_MOST_SHARES);
    struct tables tables = {.noted = jpi_min(call->n, AMPLE_NOTE_BYTES + bytes / 16)};
    tables.starts = jpi_carve(call, shares ? shares + 1 : 0, JP_CPU_SORT_BUCKETS * sizeof(uint64_t));
    tables.notes = jpi_carve(call, tables.noted, 1);
    return tables;
}

/* A column's offsets in scratch, and then its addresses. */
struct places {
    uint64_t input, spare, home;
};

static struct places carve_column(struct jpi_call *call, const struct jpi_column *column)
{
    struct places places = {.spare = jpi_carve(call, call->n, size_of(column))};
    places.home = jpi_carve(call, jpi_is_array(column->out) ? 0 : call->n, size_of(column));
    return places;
}

static bool is_copied_in(const struct jpi_column *column)
{
    return size_of(column) && !jpi_is_array(column->in);
}

static void find_column(const struct jpi_call *call, const struct jpi_column *column, struct places *places)
{
    places->spare += call->scratch;
    places->home =
        jpi_is_array(column->out) ? jpi_array_address(call, column->out) : call->scratch + places->home;
    places->input = is_copied_in(column) ? places->home : jpi_array_address(call, column->in);
}

static void sort(struct jpi_call *call, const struct jpi_columns *columns, struct plan plan)
{
    describe(call, columns, &plan);
    struct places keys = carve_column(call, &columns->keys), values = carve_column(call, &columns->values);
    struct tables tables = carve_tables(call, columns);
    if (!jpi_prepare(call))
        return;
    find_column(call, &columns->keys, &keys);
    find_column(call, &columns->values, &values);
    bool may_cross = is_copied_in(&columns->keys) || is_copied_in(&columns->values) ||
                     keys.input == values.home || values.input == keys.home;
    JPI_LAUNCH(
        call, sort_ranges, call->n > 0, .n = call->n, .segments = plan.segments ? plan.segments->count : 0,
        .begin_bit = plan.bits.begin, .end_bit = plan.bits.end, .input = {keys.input, values.input},
        .spare = {keys.spare, values.spare}, .home = {keys.home, values.home},
        .notes = call->scratch + tables.notes, .noted = tables.noted, .starts = call->scratch + tables.starts,
        .starts_in_spare = call->in_place && size_of(&columns->values) && may_cross);
}

static void log_bits(const struct jpi_call *call, struct jpi_bit_range bits, const char *why)
{
    if (logs(call))
        jpi_log(true, "%s: radix sort by %u bits, since %s", call->function, bits.end - bits.begin, why);
}

void jpi_sort_on_cpu(struct jpi_call *call, const struct jpi_columns *columns,
                     const struct jpi_segments *segments, const struct jpi_keyed_ordering *ordering,
                     bool merges_on_gpu)
{
    struct plan plan = {.family = segments        ? JPI_FAMILY_SEGMENTED_SORT
                                  : merges_on_gpu ? JPI_FAMILY_MERGE_SORT
                                                  : JPI_FAMILY_RADIX_SORT,
                        .segments = segments};
    const char *obstacle = ordering->keys == JPI_NO_KEYS ? ordering->obstacle
                           : ordering->may_vary          ? "may read padding"
                                                         : NULL;
    if (obstacle) {
        if (logs(call))
            jpi_log(true, "%s: merge sort, since the comparator %s", call->function, obstacle);
        jpi_pass_op(call, "less", ordering->less);
    } else {
        struct jpi_radix_order order = jpi_radix_order_of(call, ordering);
        plan.bits = jpi_pass_radix_order(call, &order);
        log_bits(call, plan.bits, "the comparator only compares keys");
    }
    sort(call, columns, plan);
}

static struct plan plan_by_options(struct jpi_call *call, const struct jpi_segments *segments,
                                   struct jpi_radix_order order)
{
    log_bits(call, order.bits, "the call asks for one");
    /* A float takes all its bits. */
    return (struct plan){segments ? JPI_FAMILY_SEGMENTED_SORT : JPI_FAMILY_RADIX_SORT, segments,
                         jpi_pass_radix_order(call, &order), .has_bit_range = order.fields || !order.by_bits};
}

void jpi_radix_sort_on_cpu(struct jpi_call *call, const struct jpi_columns *columns,
                           const struct jpi_segments *segments, struct jpi_radix_order order)
{
    sort(call, columns, plan_by_options(call, segments, order));
}

void jpi_sort_buffers_on_cpu(struct jpi_call *call, const struct jpi_columns *forth,
                             const struct jpi_columns *back, int current, struct jpi_radix_order order)
{
    struct plan plan = plan_by_options(call, NULL, order);
    describe(call, forth, &plan);
    if (back) {
        jpi_pass_view(call, "back_keys", back->keys.in);
        jpi_pass_view(call, "back_values", back->values.in);
        jpi_pass_view(call, "back_out_keys", back->keys.out);
        jpi_pass_view(call, "back_out_values", back->values.out);
    }
    struct tables tables = carve_tables(call, forth);
    if (!jpi_prepare(call))
        return;
    struct jp_places sides[2] = {jpi_input_places(call, forth), jpi_output_places(call, forth)};
    JPI_LAUNCH(call, sort_ranges, call->n > 0, .n = call->n, .begin_bit = plan.bits.begin,
               .end_bit = plan.bits.end, .input = sides[current], .spare = sides[!current],
               .home = sides[current], .notes = call->scratch + tables.notes, .noted = tables.noted,
               .starts = call->scratch + tables.starts, .home_buffer = current);
}
