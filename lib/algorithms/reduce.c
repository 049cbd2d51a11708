/* jp_reduce. A new algorithm starts as a copy of this, device/reduce.h and device/reduce_interface.h. */
#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/look_back.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/cpu/reduce_interface.h"
#include "lib/src_templates/device/reduce_interface.h"

static const struct jpi_algorithm algorithm = {"device/reduce.h",
                                               {JPI_KERNEL(reduce_tiles), JPI_KERNEL(reduce_totals)}};

static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {256, 128, 1, 32, 1},
    [JPI_FIBERS] = {128, 128, 1, 32, 1},
};

enum {
    MOST_BLOCKS = 2048, /* on every device, so that a float sum has the same bits on all of a kind */
    LONGEST_GUARDED_RUN = 16,
    /* Leaving the totals to the block that ends last saves a launch, but holds up each block. */
    MOST_GATHERED_TOTALS = 512,
    LARGEST_GATHERED_TOTAL = 64
};

static jp_status reduce_on_cpu(struct jpi_call *call, size_t size, bool has_empty_result)
{
    static const struct jpi_algorithm on_cpu = {"cpu/reduce.h", {JPI_KERNEL(reduce_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){JPI_FAMILY_REDUCE, size, 0});
    uint64_t pieces = jpi_min(jpi_divide_up(call->n, JP_LEAST_REDUCED_ITEMS), JP_MOST_REDUCED_PIECES);
    size_t totals = jpi_carve(call, pieces > 1 ? pieces : 0, size);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, reduce_pieces, call->n > 0 || has_empty_result, .n = call->n,
                   .totals = call->scratch + totals);
    return jpi_finish(call);
}

jp_status jpi_run_reduce(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine, jp_view init)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);

    /* Read the arguments, and pass them to the template. */
    const struct jpi_view *input = jpi_read_view(&call, "in", &in, n, JPI_READ);
    size_t read_size = call.narrowest_read;
    jpi_pass_counts(&call, "counts");
    const struct jpi_view *output = jpi_read_view(&call, "out", &out, 1, JPI_WRITE);
    const struct jpi_view *start =
        jpi_is_none(&init) ? NULL : jpi_read_view(&call, "init", &init, 1, JPI_IN_PLACE);
    const struct jpi_op *op = jpi_pass_accumulation(&call, "in", input, output, &combine, start);
    size_t size = op->result->size;
    bool has_empty_result = start || !jpi_is_snippet(op);
    if (jpi_is_on_cpu(&call))
        return reduce_on_cpu(&call, size, has_empty_result);

    /* Choose the settings. They are compiled in, so none depends on n. */
    struct jpi_tile tile = jpi_pass_tile(&call, JPI_FAMILY_REDUCE, tunings, size, read_size);
    unsigned slot_words = size <= LARGEST_GATHERED_TOTAL ? jpi_packed_slot_words(size) : 0;
    JPI_PASS_SETTINGS(&call, reduce, .guarded_run = jpi_min(tile.rows * tile.run, LONGEST_GUARDED_RUN),
                      .slot_words = slot_words);

    /* Share out the items. With none, one block writes the empty result, if there is one. */
    uint64_t most_blocks = call.is_counted ? MOST_GATHERED_TOTALS : MOST_BLOCKS;
    uint64_t per_block = jpi_round_up(jpi_max(jpi_divide_up(n, most_blocks), 1), tile.items);
    uint64_t blocks = jpi_max(jpi_divide_up(n, per_block), has_empty_result);

    /* Carve scratch. What is reserved for one n must cover the smaller, which can have more blocks. */
    size_t totals =
        jpi_carve(&call, blocks > 1 ? jpi_min(jpi_divide_up(n, tile.items), most_blocks) : 0, size);
    call.wants_zeroed_buffer = true;

    /* Load the kernels, and launch them. */
    if (!jpi_prepare(&call))
        return jpi_finish(&call);
    uint64_t slot_count = blocks > 1 && blocks <= MOST_GATHERED_TOTALS ? 1 + blocks : 0;
    jp_zeroed_scratch slots = jpi_take_zeroed_buffer(&call, slot_count * slot_words * sizeof(uint64_t));
    JPI_LAUNCH(&call, reduce_tiles, blocks, .n = n,
               .items_per_wave = per_block / (tile.threads / call.target->wave_size), .slots = slots,
               .block_totals = call.scratch + totals);
    if (blocks > 1 && !slots)
        JPI_LAUNCH(&call, reduce_totals, 1, .count = blocks, .block_totals = call.scratch + totals, .n = n);
    return jpi_finish(&call);
}
