#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/tiles.h"

enum { REDUCE_INPUT };
static const struct jpi_algorithm algorithm = {"device/reduce.h", {{"reduce_input", 5}}};

static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {256, 128, 1, 32, 1},
    [JPI_SERIAL] = {1, 1 << 10, 1, 64, 1},
    [JPI_FIBERS] = {128, 128, 1, 32, 1},
};

/* Blocks follow from n alone, so a float sum has the same bits on every device of a kind. */
enum {
    MOST_BLOCKS = 2048,
    LEAST_SERIAL_ITEMS = 1 << 14,
    LONGEST_GUARDED_RUN = 16,
    MOST_HANDED_IN = 512,
    LARGEST_HANDED_IN = 64
};

jp_status jpi_run_reduce(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "in", &in, n, JPI_READ);
    size_t read_size = call.narrowest_read;
    const struct jpi_view *output = jpi_read_view(&call, "out", &out, 1, JPI_WRITE);
    const struct jpi_view *start =
        jpi_is_none(&init) ? NULL : jpi_read_view(&call, "init", &init, 1, JPI_IN_PLACE);
    const struct jpi_op *op = jpi_pass_accumulation(&call, "in", input, output, &combine, start);

    bool serial = call.target->platform == JPI_SERIAL;
    struct jpi_tile tile = jpi_pass_tile(&call, JPI_FAMILY_REDUCE, tunings, op->result->size, read_size);
    jpi_pass_setting(&call, "guarded_run", serial ? 1 : jpi_min(tile.rows * tile.run, LONGEST_GUARDED_RUN));
    uint64_t waves = tile.threads / call.target->wave_size,
             least = jpi_max(tile.items, serial ? LEAST_SERIAL_ITEMS : 0);
    uint64_t per_block = jpi_round_up(jpi_max(jpi_divide_up(n, MOST_BLOCKS), least), tile.items);
    uint64_t blocks = jpi_max(jpi_divide_up(n, per_block), start || !jpi_is_snippet(op));

    size_t size = op->result->size, words = jpi_divide_up(size, sizeof(uint32_t));
    unsigned slot_words = size > LARGEST_HANDED_IN ? 0 : words > 1 ? jpi_round_up(words, 2) : 1;
    jpi_pass_setting(&call, "slot_words", slot_words);
    /* Not `blocks`, which can shrink as n grows: what is reserved for one size must cover the smaller. */
    size_t totals = jpi_carve(&call, blocks > 1 ? jpi_min(jpi_divide_up(n, least), MOST_BLOCKS) : 0, size);
    call.wants_zeros = true;
    if (!jpi_prepare(&call))
        return jpi_finish(&call);
    /* Handing the totals in saves a launch, but holds up each block. */
    uint64_t slots = blocks > 1 && blocks <= MOST_HANDED_IN ? 1 + blocks : 0;
    uint64_t zeros = jpi_take_zeros(&call, slots * slot_words * sizeof(uint64_t));
    const uint64_t *launch = JPI_WORDS(n, per_block / waves, blocks, zeros, call.scratch + totals);
    jpi_launch(&call, REDUCE_INPUT, blocks, launch);
    jpi_launch(&call, REDUCE_INPUT, blocks > 1 && !zeros, launch);
    return jpi_finish(&call);
}
