#include "lib/algorithms/columns.h"

enum { LARGEST_HELD = 128, WORD_BYTES = 4 };
enum { MOST_SLOT_BYTES = 44 << 10 }; /* which leaves the block's scan room in 48 KiB of shared memory */

struct jpi_tuning jpi_tune_columns(struct jpi_call *call, struct jpi_workload workload,
                                   const struct jpi_tuning *tunings, size_t other_size, bool stages_other)
{
    struct jpi_tuning usual = tunings[call->target->platform];
    size_t size = workload.item_size + other_size;
    usual.resident = jpi_column_resident(usual, size);
    return jpi_tune(
        call, workload, usual,
        (struct jpi_tile_cost){size, MOST_SLOT_BYTES / (stages_other ? size : workload.item_size)});
}

struct jpi_column_tile jpi_pass_column_tile(struct jpi_call *call, struct jpi_tuning tuning, size_t key_size,
                                            size_t other_size, size_t most_wave_bytes)
{
    size_t size = key_size + other_size;
    unsigned items = jpi_thread_items(tuning, size), run, lanes = call->target->wave_size;
    bool by_index = size > LARGEST_HELD;
    if (by_index) {
        items = run = 1;
        lanes = jpi_max(1, jpi_min(lanes, most_wave_bytes / size));
    } else {
        items = jpi_min(items, jpi_max(1, MOST_SLOT_BYTES / tuning.threads / key_size));
        /* Runs are whole vectors of the keys, unless that makes them very long in the other column. */
        size_t vector_of = jpi_max(key_size, jpi_min(other_size & -other_size, WORD_BYTES));
        run = jpi_shape_tile((struct jpi_tuning){.least_items = items}, vector_of, vector_of).run;
    }
    unsigned rows = items / run, wave_items = lanes * rows * run;
    JPI_PASS_SETTINGS(call, column_tile, .rows = rows, .run = run, .by_index = by_index,
                      .wave_items = wave_items);
    return (struct jpi_column_tile){
        tuning.threads, (uint64_t)tuning.threads / call->target->wave_size * wave_items, by_index};
}

const struct jpi_view *jpi_output_for(struct jpi_call *call, const struct jpi_view *in,
                                      const struct jpi_view *output)
{
    jpi_require_conversion(call, call->argument, in->type, output->type, JPI_KEEPING_RANGE);
    return jpi_output_as(call, output, in->type);
}

void jpi_pass_count(struct jpi_call *call, const char *name, const char *argument, const jp_view *count)
{
    jpi_pass_view(call, name,
                  jpi_as_counts(call, jpi_read_view(call, argument, count, 1, JPI_WRITE), call->n));
}

void jpi_pass_equal(struct jpi_call *call, const struct jpi_view *keys, const jp_op *equal)
{
    call->argument = "equal";
    const struct jpi_type *operands[] = {keys->type, keys->type};
    jpi_pass_op(call, "equal",
                jpi_read_op(call, jpi_op_record_of(equal), JPI_OP_EQUAL, operands, 2, JPI_NUMBER(BOOL)));
}

void jpi_pass_flags(struct jpi_call *call, const char *argument, const jp_view *flags, enum jpi_use use)
{
    const struct jpi_view *read = flags ? jpi_read_view(call, argument, flags, call->n, use) : &jpi_no_view;
    if (read->type->kind != JPI_TYPE_NUMBER)
        jpi_refuse(call, JP_ERROR_TYPE, "they are %s, not numbers", JPI_NAME(read->type));
    jpi_pass_view(call, "flags", flags ? jpi_input_as(call, read, JPI_NUMBER(BOOL)) : read);
}

size_t jpi_carve_heads(struct jpi_call *call, uint64_t tiles)
{
    return jpi_carve(call, call->in_place && tiles > 1 ? tiles : 0, sizeof(bool));
}

uint64_t jpi_save_heads(struct jpi_call *call, struct jpi_column_tile tile, size_t heads)
{
    uint64_t tiles = jpi_divide_up(call->n, tile.items);
    if (!call->in_place || tiles <= 1)
        return 0;
    JPI_LAUNCH(call, save_heads, jpi_divide_up(tiles, tile.threads), .tiles = tiles, .tile_items = tile.items,
               .saved = call->scratch + heads, .n = call->n);
    return call->scratch + heads;
}
