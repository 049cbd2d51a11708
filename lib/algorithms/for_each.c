#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/cpu/pass_interface.h"
#include "lib/src_templates/device/for_each_interface.h"

static const struct jpi_algorithm algorithm = {"device/for_each.h", {JPI_KERNEL(for_each_item)}};

/* No other settings have been timed. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 32, 1, 4, 1},
    [JPI_NVIDIA] = {256, 32, 1, 4, 1},
    [JPI_FIBERS] = {128, 32, 1, 4, 1},
};

static jp_status for_each_on_cpu(struct jpi_call *call)
{
    static const struct jpi_algorithm on_cpu = {"cpu/for_each.h", {JPI_KERNEL(for_each_piece)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){0});
    if (jpi_prepare(call))
        JPI_LAUNCH(call, for_each_piece, call->n > 0, .n = call->n);
    return jpi_finish(call);
}

jp_status jpi_run_for_each(jp_context *ctx, jp_view in, size_t n, jp_op f)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "in", &in, n, JPI_READ);
    jpi_pass_counts(&call, "counts");
    jpi_pass_view(&call, "in", input);
    call.argument = "f";
    jpi_pass_op(&call, "f", jpi_read_op(&call, jpi_op_record_of(&f), JPI_OP_DEFAULT, &input->type, 1, NULL));
    if (jpi_is_on_cpu(&call))
        return for_each_on_cpu(&call);

    struct jpi_tuning tuning = tunings[call.target->platform];
    unsigned items = jpi_thread_items(tuning, input->type->size);
    jpi_set_block(&call, tuning.threads, tuning.resident);
    JPI_PASS_SETTINGS(&call, for_each, .held_items = items > 1 ? items : 0);

    uint64_t tile_items = (uint64_t)tuning.threads * items;
    if (jpi_prepare(&call))
        JPI_LAUNCH(&call, for_each_item, jpi_blocks_for_tiles(&call, jpi_divide_up(n, tile_items)), .n = n);
    return jpi_finish(&call);
}
