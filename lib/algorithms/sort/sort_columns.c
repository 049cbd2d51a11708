#include "lib/algorithms/sort/sort_columns.h"

#include "lib/algorithms/sort/extracted_keys.h"

enum {
    LARGEST_CARRIED = 32,
    INDEX_BYTES = sizeof(uint64_t),
    GATHER_BYTES = 256 << 10,
    MOST_GATHER_ITEMS = 512,
    CLEARED_BY_A_BLOCK = 1 << 10,
    MOST_PIECES = 8 /* of a gather in place, which takes 4 or 5 */
};

/* Reads an output, and gives its input converted to the same type. */
static struct jpi_column read_column(struct jpi_call *call, const char *in_name, const jp_view *in,
                                     const char *out_name, const jp_view *out, enum jpi_use use,
                                     enum jpi_conversion how)
{
    const struct jpi_view *input = jpi_read_view(call, in_name, in, call->n, JPI_IN_PLACE);
    const struct jpi_view *output = jpi_read_view(call, out_name, out, call->n, use);
    jpi_require_conversion(call, in_name, input->type, output->type, how);
    return (struct jpi_column){.in = jpi_input_as(call, input, output->type), .out = output};
}

struct jpi_columns jpi_read_columns(struct jpi_call *call, const jp_view *keys, const jp_view *values,
                                    const jp_view *out_keys, const jp_view *out_values, bool has_gaps)
{
    enum jpi_use use = has_gaps ? JPI_WRITE_SOME : JPI_WRITE;
    struct jpi_columns columns = {.values = {.in = &jpi_no_view, .out = &jpi_no_view}, .has_gaps = has_gaps};
    columns.keys = read_column(call, "keys", keys, "out_keys", out_keys, use, JPI_EXACTLY);
    if (values)
        columns.values =
            read_column(call, "values", values, "out_values", out_values, use, JPI_KEEPING_RANGE);
    jpi_pass_counts(call, "counts");
    return columns;
}

enum jp_carrying jpi_choose_carrying(const struct jpi_type *key, const struct jpi_type *value)
{
    if (key->size > LARGEST_CARRIED)
        return JP_CARRY_INDICES;
    /* Two copies of the keys and indices must fit in the scratch that one of the keys and values would take.
     */
    if (value && value->size > LARGEST_CARRIED && value->size >= key->size + 2 * INDEX_BYTES)
        return JP_CARRY_KEYS_AND_INDICES;
    return JP_CARRY_ITEMS;
}

static void swap_for_indices(enum jp_carrying carrying, const struct jpi_type **key,
                             const struct jpi_type **value)
{
    if (carrying == JP_CARRY_INDICES)
        *key = JPI_NUMBER(U64);
    if (carrying != JP_CARRY_ITEMS)
        *value = carrying == JP_CARRY_INDICES ? NULL : JPI_NUMBER(U64);
}

size_t jpi_record_size(enum jp_carrying carrying, const struct jpi_type *key, const struct jpi_type *value)
{
    swap_for_indices(carrying, &key, &value);
    return value ? jpi_round_up(jpi_round_up(key->size, value->align) + value->size, key->align) : key->size;
}

static size_t value_size(const struct jpi_columns *columns)
{
    return columns->values.out == &jpi_no_view ? 0 : columns->values.out->type->size;
}

static size_t pair_size(const struct jpi_columns *columns)
{
    return columns->keys.out->type->size + value_size(columns);
}

void jpi_plan_gather(const struct jpi_call *call, struct jpi_columns *columns, size_t index_bytes)
{
    columns->in_place = call->in_place;
    columns->index_bytes = index_bytes;
    columns->gather_items = jpi_min(GATHER_BYTES / pair_size(columns), MOST_GATHER_ITEMS);
}

void jpi_pass_columns(struct jpi_call *call, struct jpi_columns *columns, enum jp_carrying carrying)
{
    if (columns->extraction)
        call->in_place = true;
    else
        jpi_check_overlap(call);
    columns->carrying = carrying;
    columns->keys.carried = columns->keys.out->type;
    columns->values.carried = jpi_type_or_null(columns->values.out);
    swap_for_indices(carrying, &columns->keys.carried, &columns->values.carried);
    jpi_plan_gather(call, columns, INDEX_BYTES);
    jpi_pass_view(call, "keys", columns->keys.in);
    jpi_pass_view(call, "values", columns->values.in);
    jpi_pass_view(call, "out_keys", columns->keys.out);
    jpi_pass_view(call, "out_values", columns->values.out);
    JPI_PASS_SETTINGS(call, columns, .carrying = carrying, .gather_items = columns->gather_items);
}

/* A plain output is its own second buffer. */
static void carve_items(struct jpi_call *call, struct jpi_column *column, uint64_t stages)
{
    if (!column->carried)
        return;
    column->spare = jpi_carve(call, stages > 1 ? call->n : 0, column->carried->size);
    column->second =
        jpi_carve(call, stages > 2 && !jpi_is_array(column->out) ? call->n : 0, column->carried->size);
}

/* The order comes last, so that a gather in place can grow over the sort's scratch, and then over the order
 * itself.
 */
void jpi_carve_order(struct jpi_call *call, struct jpi_columns *columns)
{
    uint64_t n = call->n;
    size_t pair = pair_size(columns);
    if (columns->in_place && n) {
        size_t carved = call->scratch_bytes;
        call->scratch_bytes = 0;
        jpi_carve(call, n, pair - jpi_min(pair, columns->index_bytes));
        jpi_carve(call, n / (256 / columns->index_bytes) + MOST_PIECES, pair);
        jpi_carve(call, 2 * MOST_PIECES, call->scratch_align);
        call->scratch_bytes = jpi_max(call->scratch_bytes, carved);
    }
    columns->order = jpi_carve(call, n, columns->index_bytes);
}

static void carve_indices(struct jpi_call *call, struct jpi_columns *columns)
{
    uint64_t n = call->n;
    bool with_keys = columns->carrying == JP_CARRY_KEYS_AND_INDICES;
    struct jpi_column *indices = with_keys ? &columns->values : &columns->keys;
    size_t key_size = with_keys ? columns->keys.carried->size : 0;
    columns->keys.spare = jpi_carve(call, n, key_size);
    columns->keys.second = jpi_carve(call, n, key_size);
    indices->spare = jpi_carve(call, n, INDEX_BYTES);
    jpi_carve_order(call, columns);
    indices->second = columns->order;
    columns->filled = jpi_carve(call, call->in_place ? n : 0, sizeof(bool));
}

void jpi_carve_columns(struct jpi_call *call, struct jpi_columns *columns, uint64_t stages)
{
    if (columns->extraction) {
        jpi_carve_extracted(call, columns);
    } else if (columns->carrying != JP_CARRY_ITEMS) {
        carve_indices(call, columns);
    } else {
        carve_items(call, &columns->keys, stages);
        carve_items(call, &columns->values, stages);
    }
}

struct jp_places jpi_input_places(const struct jpi_call *call, const struct jpi_columns *columns)
{
    return (struct jp_places){jpi_array_address(call, columns->keys.in),
                              jpi_array_address(call, columns->values.in)};
}

struct jp_places jpi_output_places(const struct jpi_call *call, const struct jpi_columns *columns)
{
    return (struct jp_places){jpi_array_address(call, columns->keys.out),
                              jpi_array_address(call, columns->values.out)};
}

struct jp_route jpi_open_route(struct jpi_call *call, const struct jpi_columns *columns)
{
    if (columns->extraction)
        return jpi_extract_keys(call, columns);
    const struct jpi_column *keys = &columns->keys, *values = &columns->values;
    struct jp_route route = {.from = jpi_input_places(call, columns),
                             .spare = {call->scratch + keys->spare, call->scratch + values->spare},
                             .second = {call->scratch + keys->second, call->scratch + values->second}};
    if (columns->carrying != JP_CARRY_ITEMS) {
        if (columns->has_gaps)
            JPI_LAUNCH(call, clear, jpi_divide_up(call->n, CLEARED_BY_A_BLOCK),
                       .words = call->scratch + columns->order, .count = call->n,
                       .per_block = CLEARED_BY_A_BLOCK, .one_for_each_item = true);
        route.from.values = 0; /* the indices are counted, not read */
        route.to = route.second;
        return route;
    }
    route.to = jpi_output_places(call, columns);
    if (jpi_is_array(keys->out))
        route.second.keys = route.to.keys;
    if (jpi_is_array(values->out))
        route.second.values = route.to.values;
    return route;
}

/* Gathers the items from `first` into the scratch from `vacant`, and puts them back once all are gathered. A
 * piece ends where it would reach the part of the order that is still needed. */
static void gather_in_place(struct jpi_call *call, const struct jpi_columns *columns, uint64_t first,
                            size_t vacant)
{
    size_t key_size = columns->keys.out->type->size, align = call->scratch_align;
    size_t room = columns->order + first * columns->index_bytes - vacant - 2 * align;
    uint64_t count = jpi_min(call->n - first, room / pair_size(columns));
    uint64_t blocks = jpi_divide_up(count, columns->gather_items), filled = call->scratch + columns->filled;
    size_t values_at = jpi_round_up(vacant + count * key_size, align);
    struct jp_places gathered = {.keys = call->scratch + vacant - first * key_size,
                                 .values = call->scratch + values_at - first * value_size(columns)};
    JPI_LAUNCH(call, gather, blocks, .first = first, .end = first + count,
               .order = call->scratch + columns->order, .filled = filled, .to = gathered,
               .index_shift = columns->index_shift, .low_bits = call->scratch + columns->low_bits);
    if (first + count < call->n)
        gather_in_place(call, columns, first + count,
                        jpi_round_up(values_at + count * value_size(columns), align));
    JPI_LAUNCH(call, put_back, blocks, .first = first, .end = first + count, .filled = filled,
               .from = gathered);
}

void jpi_launch_gather(struct jpi_call *call, const struct jpi_columns *columns)
{
    if (columns->in_place && call->n)
        gather_in_place(call, columns, 0, 0);
    else
        JPI_LAUNCH(call, gather, jpi_divide_up(call->n, columns->gather_items), .end = call->n,
                   .order = call->scratch + columns->order, .index_shift = columns->index_shift,
                   .low_bits = call->scratch + columns->low_bits);
}

void jpi_close_route(struct jpi_call *call, const struct jpi_columns *columns)
{
    if (columns->extraction)
        jpi_follow_extracted(call, columns);
    else if (columns->carrying != JP_CARRY_ITEMS)
        jpi_launch_gather(call, columns);
}
