#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/tiles.h"

enum { REDUCE_INPUT, REDUCE_TOTALS };
static const struct jpi_algorithm algorithm = {"device/reduce.h",
                                               {{"reduce_input", 3}, {"reduce_totals", 3}}};

static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {256, 128, 1, 32, 1},
    [JPI_SERIAL] = {1, 1 << 10, 1, 64, 1},
    [JPI_FIBERS] = {128, 128, 1, 32, 1},
};

/* Blocks follow from n alone, so a float sum has the same bits on every device of a kind. */
enum { MOST_BLOCKS = 2048, LEAST_SERIAL_ITEMS = 1 << 14 };

jp_status jp_reduce(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, __func__, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "in", &in, n, JPI_READ);
    size_t read_size = call.narrowest_read;
    const struct jpi_view *output = jpi_read_view(&call, "out", &out, 1, JPI_WRITE);
    const struct jpi_view *start =
        jpi_is_none(&init) ? NULL : jpi_read_view(&call, "init", &init, 1, JPI_IN_PLACE);
    const struct jpi_op *op = jpi_pass_accumulation(&call, "in", input, output, &combine, start);

    bool serial = call.target->platform == JPI_SERIAL;
    struct jpi_tile tile = jpi_pass_tile(&call, JPI_FAMILY_REDUCE, tunings, op->result->size, read_size);
    jpi_pass_setting(&call, "guarded_rows", serial ? 1 : jpi_min(tile.rows * tile.run, 4));
    uint64_t waves = tile.threads / call.target->wave_size,
             least = jpi_max(tile.items, serial ? LEAST_SERIAL_ITEMS : 0);
    uint64_t per_block = jpi_round_up(jpi_max(jpi_divide_up(n, MOST_BLOCKS), least), tile.items);
    uint64_t blocks = jpi_divide_up(n, per_block);
    /* Not `blocks`, which can shrink as n grows: what is reserved for one size must cover the smaller. */
    size_t totals =
        jpi_carve(&call, blocks > 1 ? jpi_min(jpi_divide_up(n, least), MOST_BLOCKS) : 0, op->result->size);
    if (jpi_prepare(&call)) {
        jpi_launch(&call, REDUCE_INPUT, blocks, JPI_WORDS(n, per_block / waves, call.scratch + totals));
        if (blocks > 1 || (blocks == 0 && (start || !jpi_is_snippet(op))))
            jpi_launch(&call, REDUCE_TOTALS, 1,
                       JPI_WORDS(blocks, jpi_divide_up(blocks, waves), call.scratch + totals));
    }
    return jpi_finish(&call);
}
