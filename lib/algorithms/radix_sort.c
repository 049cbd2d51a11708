/* jp_sort and jp_sort_pairs, for numbers. */
#include "lib/algorithms/tiles.h"

enum { CLEAR, COUNT_DIGITS, PLACE_DIGITS, SWEEP, COPY_BACK };
static const struct jpi_algorithm algorithm = {
    "device/radix_sort.h",
    {{"clear", 3}, {"count_digits", 3}, {"place_digits", 1}, {"sweep", 12}, {"copy_back", 3}}};

/* A tile's keys, and then its values, pass through shared memory, of which a block may declare 48 KiB. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {256, 180, 1, 45, 2},
    [JPI_SERIAL] = {1, 1 << 15, 1, 1 << 13, 1},
    [JPI_FIBERS] = {128, 64, 1, 8, 1},
};

enum {
    RADIX = 256,
    LARGEST_CARRIED_VALUE = 16,
    MOST_COUNTING_BLOCKS = 2048,
    MOST_PORTION_ITEMS = (1 << 30) - 1, /* a tile's state holds a count of 30 bits */
    AMPLE_STATE_BYTES = 8 << 20
};

/* Keys, or the values that go with them. Passes alternate between two buffers, and the last fills `out`. */
struct column {
    const struct jpi_view *in, *out;
    size_t first_buffer, second_buffer; /* in scratch, though a plain output is its own second buffer */
};

struct plan {
    struct column keys, values;
    uint64_t passes, tile_items, tiles;
    uint64_t portions, portion_tiles; /* each launch sweeps one portion, so that all share the same states */
    uint64_t count_step;
    bool copies_back;
    size_t counter, counts, states, states_end, portion_starts;
};

static void read_column(struct jpi_call *call, struct column *column, const char *in_name, const jp_view *in,
                        const char *out_name, const jp_view *out, enum jpi_conversion how)
{
    const struct jpi_view *input = jpi_read_view(call, in_name, in, call->n, JPI_IN_PLACE);
    column->out = jpi_read_view(call, out_name, out, call->n, JPI_WRITE);
    jpi_require_conversion(call, in_name, input->type, column->out->type, how);
    column->in = jpi_input_as(call, input, column->out->type);
}

static bool read_descending(struct jpi_call *call, const jp_op *less, const struct jpi_type *key)
{
    call->argument = "less";
    struct jpi_op_record record = jpi_op_record_of(less);
    bool known = record.kind == JPI_OP_DEFAULT || record.kind == JPI_OP_LESS || record.kind == JPI_OP_GREATER;
    if (record.kind == JPI_OP_INVALID)
        jpi_refuse(call, JP_ERROR_ARGUMENT, JPI_UNSET_OP);
    else if (!known || record.negated || record.state_kind != JPI_NO_STATE)
        jpi_refuse(call, JP_ERROR_UNSUPPORTED,
                   "sorting takes JP_LESS or JP_GREATER; map the keys to numbers in that order");
    call->argument = "keys";
    if (key->kind != JPI_TYPE_NUMBER)
        jpi_refuse(call, JP_ERROR_UNSUPPORTED, "sorting takes numbers, not %s; map it to one, and sort pairs",
                   JPI_NAME(key));
    return record.kind == JPI_OP_GREATER;
}

static void plan_tiles(struct jpi_call *call, struct plan *plan)
{
    struct jpi_tuning tuning = tunings[call->target->platform];
    size_t key_size = plan->keys.out->type->size, value_size = plan->values.out->type->size;
    bool large_values = value_size > LARGEST_CARRIED_VALUE;
    /* Large values leave a 16-bit offset beside each key. */
    size_t held = large_values ? key_size + sizeof(uint16_t) : jpi_max(key_size, value_size);
    unsigned items = jpi_thread_items(tuning, held);
    jpi_set_block(call, tuning.threads, tuning.resident);
    jpi_pass_setting(call, "items", items);
    jpi_pass_setting(call, "large_values", large_values);
    plan->tile_items = (uint64_t)tuning.threads * items;
    plan->tiles = jpi_divide_up(call->n, plan->tile_items);

    struct jpi_tile counting =
        jpi_shape_tile(call, (struct jpi_tuning){tuning.threads, 32, 1, 16, 1}, key_size, key_size);
    jpi_pass_setting(call, "count_rows", counting.rows);
    jpi_pass_setting(call, "count_run", counting.run);
    plan->count_step = counting.items;
}

static void carve_buffers(struct jpi_call *call, const struct plan *plan, struct column *column)
{
    uint64_t n = column->out == &jpi_no_view ? 0 : call->n;
    column->first_buffer =
        jpi_carve(call, plan->passes > 1 || plan->copies_back ? n : 0, column->out->type->size);
    column->second_buffer =
        jpi_carve(call, plan->passes > 2 && !jpi_is_array(column->out) ? n : 0, column->out->type->size);
}

static void plan_scratch(struct jpi_call *call, struct plan *plan)
{
    plan->copies_back = plan->passes == 1 && call->in_place;
    if (plan->tiles > 1) {
        uint64_t tile_state = RADIX * sizeof(uint32_t);
        uint64_t affordable =
            jpi_max(AMPLE_STATE_BYTES, call->n / 25 * plan->keys.out->type->size) / tile_state;
        uint64_t most_tiles =
            jpi_min(plan->tiles, jpi_min(affordable, MOST_PORTION_ITEMS / plan->tile_items));
        plan->portions = jpi_divide_up(plan->tiles, most_tiles);
        plan->portion_tiles = jpi_divide_up(plan->tiles, plan->portions);
        plan->counter = jpi_carve(call, 1, sizeof(uint64_t));
        plan->counts = jpi_carve(call, plan->passes * RADIX, sizeof(uint64_t));
        plan->states = jpi_carve(call, most_tiles, tile_state);
        plan->states_end = plan->states + plan->portion_tiles * tile_state;
        plan->portion_starts = jpi_carve(call, 2 * RADIX, sizeof(uint64_t));
    } else {
        plan->portions = plan->portion_tiles = plan->tiles;
    }
    carve_buffers(call, plan, &plan->keys);
    carve_buffers(call, plan, &plan->values);
}

/* Where the column lies after so many passes, or 0 for a view that is no plain array. */
static uint64_t place_after(const struct jpi_call *call, const struct plan *plan, const struct column *column,
                            uint64_t passes)
{
    if (passes == 0)
        return jpi_array_address(call, column->in);
    if (passes % 2 && (passes < plan->passes || plan->copies_back))
        return call->scratch + column->first_buffer;
    if (passes == plan->passes || jpi_is_array(column->out))
        return jpi_array_address(call, column->out);
    return call->scratch + column->second_buffer;
}

static void launch_counting(struct jpi_call *call, const struct plan *plan)
{
    /* A block counts in 32 bits. */
    uint64_t per_block =
        jpi_max(jpi_min(jpi_divide_up(call->n, MOST_COUNTING_BLOCKS), 1 << 30), plan->tile_items);
    per_block = jpi_round_up(per_block, plan->count_step);
    jpi_launch_clear(call, CLEAR, call->scratch + plan->counter, plan->states_end - plan->counter);
    jpi_launch(call, COUNT_DIGITS, jpi_divide_up(call->n, per_block),
               JPI_WORDS(call->n, per_block, call->scratch + plan->counts));
    jpi_launch(call, PLACE_DIGITS, plan->passes, JPI_WORDS(call->scratch + plan->counts));
}

static void launch_pass(struct jpi_call *call, const struct plan *plan, uint64_t pass)
{
    const uint64_t starts_bytes = RADIX * sizeof(uint64_t);
    uint64_t starts = call->scratch + plan->counts + pass * starts_bytes;
    for (uint64_t portion = 0; portion < plan->portions; portion++) {
        uint64_t next_starts = call->scratch + plan->portion_starts + portion % 2 * starts_bytes;
        jpi_launch(call, SWEEP, plan->portion_tiles,
                   JPI_WORDS(call->n, portion * plan->portion_tiles * plan->tile_items, pass,
                             pass * plan->portions + portion, call->scratch + plan->counter,
                             call->scratch + plan->states, starts, next_starts,
                             place_after(call, plan, &plan->keys, pass),
                             place_after(call, plan, &plan->values, pass),
                             place_after(call, plan, &plan->keys, pass + 1),
                             place_after(call, plan, &plan->values, pass + 1)));
        starts = next_starts;
    }
}

static jp_status sort(jp_context *ctx, const char *function, const jp_view *keys, const jp_view *values,
                      const jp_view *out_keys, const jp_view *out_values, size_t n, const jp_op *less)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, function, &algorithm, n))
        return jpi_finish(&call);
    struct plan plan = {.values = {.in = &jpi_no_view, .out = &jpi_no_view}};
    read_column(&call, &plan.keys, "keys", keys, "out_keys", out_keys, JPI_EXACTLY);
    if (values)
        read_column(&call, &plan.values, "values", values, "out_values", out_values, JPI_KEEPING_RANGE);
    jpi_pass_setting(&call, "descending", read_descending(&call, less, plan.keys.out->type));
    jpi_pass_view(&call, "keys", plan.keys.in);
    jpi_pass_view(&call, "values", plan.values.in);
    jpi_pass_view(&call, "out_keys", plan.keys.out);
    jpi_pass_view(&call, "out_values", plan.values.out);
    jpi_check_overlap(&call);

    plan.passes = plan.keys.out->type->size;
    plan_tiles(&call, &plan);
    plan_scratch(&call, &plan);
    if (jpi_prepare(&call)) {
        if (plan.tiles > 1)
            launch_counting(&call, &plan);
        for (uint64_t pass = 0; pass < plan.passes; pass++)
            launch_pass(&call, &plan, pass);
        jpi_launch(
            &call, COPY_BACK, plan.copies_back ? plan.tiles : 0,
            JPI_WORDS(n, call.scratch + plan.keys.first_buffer, call.scratch + plan.values.first_buffer));
    }
    return jpi_finish(&call);
}

jp_status jp_sort(jp_context *ctx, jp_view keys, jp_view out_keys, size_t n, jp_op less)
{
    return sort(ctx, __func__, &keys, NULL, &out_keys, NULL, n, &less);
}

jp_status jp_sort_pairs(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys, jp_view out_values,
                        size_t n, jp_op less)
{
    return sort(ctx, __func__, &keys, &values, &out_keys, &out_values, n, &less);
}
