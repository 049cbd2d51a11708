#include "lib/algorithms/columns.h"
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/look_back.h"
#include "lib/src_templates/cpu/runs_interface.h"
#include "lib/src_templates/device/run_lengths_interface.h"

static const struct jpi_algorithm algorithm = {"device/run_lengths.h",
                                               {JPI_KERNEL(clear), JPI_KERNEL(measure_runs)}};

/* Each key goes through shared memory with a 16-bit offset. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 96, 1, 32, 1},
    [JPI_NVIDIA] = {256, 176, 1, 32, 5},
    [JPI_FIBERS] = {128, 64, 1, 32, 1},
};

static jp_status measure_on_cpu(struct jpi_call *call, struct jpi_workload workload)
{
    static const struct jpi_algorithm on_cpu = {"cpu/run_lengths.h", {JPI_KERNEL(measure_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu, workload);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, measure_pieces, 1, .n = call->n);
    return jpi_finish(call);
}

static jp_status measure(jp_context *ctx, const jp_view *in, const jp_view *out, const jp_view *out_lengths,
                         const jp_view *out_count, size_t n, const jp_op *equal, bool non_trivial)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *keys = jpi_read_view(&call, "in", in, n, JPI_READ);
    jpi_pass_counts(&call, "counts");
    uint64_t most = non_trivial ? n / 2 : n;
    const struct jpi_view *output =
        jpi_read_open_output(&call, non_trivial ? "out_offsets" : "out", out, most);
    jpi_pass_view(&call, "out",
                  non_trivial ? jpi_as_counts(&call, output, n) : jpi_output_for(&call, keys, output));
    jpi_pass_view(&call, "out_lengths",
                  jpi_as_counts(&call, jpi_read_open_output(&call, "out_lengths", out_lengths, most), n));
    jpi_pass_count(&call, "out_count", "out_count", out_count);
    jpi_pass_view(&call, "keys", keys);
    jpi_pass_equal(&call, keys, equal);
    JPI_PASS_SETTINGS(&call, run_lengths, .non_trivial = non_trivial);
    jpi_check_overlap(&call);

    struct jpi_workload workload = {JPI_FAMILY_RUN_LENGTH_ENCODE, keys->type->size, 0};
    if (jpi_is_on_cpu(&call))
        return measure_on_cpu(&call, workload);
    struct jpi_tuning tuning = jpi_tune_columns(&call, workload, tunings, sizeof(uint16_t), true);
    /* The tiles also cover position n, which ends the last run. */
    uint64_t tiles =
        n / jpi_pass_column_tile(&call, tuning, keys->type->size, sizeof(uint16_t), SIZE_MAX).items + 1;
    struct jpi_zeroed look_back = jpi_plan_look_back(&call, tiles, 2 * sizeof(uint64_t));
    if (jpi_prepare(&call))
        JPI_LAUNCH(&call, measure_runs, jpi_blocks_for_tiles(&call, tiles), .n = n,
                   .tile_states = jpi_zeroed(&call, look_back));
    return jpi_finish(&call);
}

jp_status jpi_run_run_length_encode(jp_context *ctx, jp_view in, jp_view out, jp_view out_lengths,
                                    jp_view out_count, size_t n, jp_op equal)
{
    return measure(ctx, &in, &out, &out_lengths, &out_count, n, &equal, false);
}

jp_status jpi_run_non_trivial_runs(jp_context *ctx, jp_view in, jp_view out_offsets, jp_view out_lengths,
                                   jp_view out_count, size_t n, jp_op equal)
{
    return measure(ctx, &in, &out_offsets, &out_lengths, &out_count, n, &equal, true);
}
