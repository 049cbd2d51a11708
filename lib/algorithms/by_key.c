/* Reductions and scans over runs of keys, and scans by head flags. */
#include "lib/algorithms/by_key.h"

#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/columns.h"
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/look_back.h"
#include "lib/src_templates/cpu/runs_interface.h"
#include "lib/src_templates/device/by_key_interface.h"

static const struct jpi_algorithm scan = {"device/by_key.h",
                                          {JPI_KERNEL(clear), JPI_KERNEL(scan_by_key),
                                           JPI_KERNEL(save_heads)}},
                                  reduction = {"device/by_key.h",
                                               {JPI_KERNEL(clear), JPI_KERNEL(reduce_by_key)}};

static const struct jpi_tuning scan_tunings[] = {
    [JPI_AMD] = {256, 96, 1, 16, 1},
    [JPI_NVIDIA] = {256, 256, 1, 32, 3},
    [JPI_FIBERS] = {128, 96, 1, 32, 1},
};
/* Its totals pass through shared memory too. */
static const struct jpi_tuning reduction_tunings[] = {
    [JPI_AMD] = {256, 96, 1, 16, 1},
    [JPI_NVIDIA] = {256, 160, 1, 32, 4},
    [JPI_FIBERS] = {128, 96, 1, 32, 1},
};

/* Of device/by_key.h's open_run. */
static size_t open_run_size(size_t heads_size, const struct jpi_type *total)
{
    size_t align = jpi_max(heads_size, total->align);
    return jpi_round_up(align + total->size, align);
}

static struct jpi_column_tile pass_tile(struct jpi_call *call, enum jpi_family family, size_t key_size,
                                        size_t total_size)
{
    bool reduces = family == JPI_FAMILY_REDUCE_BY_KEY;
    struct jpi_tuning tuning =
        jpi_tune_columns(call, (struct jpi_workload){family, key_size, total_size},
                         reduces ? reduction_tunings : scan_tunings, total_size, reduces);
    return jpi_pass_column_tile(call, tuning, key_size, total_size, SIZE_MAX);
}

static jp_status scan_on_cpu(struct jpi_call *call, size_t key_size, size_t total_size)
{
    static const struct jpi_algorithm on_cpu = {"cpu/by_key.h", {JPI_KERNEL(scan_keyed_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){JPI_FAMILY_SCAN_BY_KEY, key_size, total_size});
    if (jpi_prepare(call))
        JPI_LAUNCH(call, scan_keyed_pieces, call->n > 0, .n = call->n);
    return jpi_finish(call);
}

jp_status jpi_scan_by_heads(jp_context *ctx, const jp_view *heads, const jp_op *equal, const jp_view *in,
                            const jp_view *out, size_t n, const jp_op *combine, const jp_view *init,
                            bool exclusive)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &scan, n))
        return jpi_finish(&call);
    const struct jpi_view *keys = equal ? jpi_read_view(&call, "keys", heads, n, JPI_IN_PLACE) : &jpi_no_view;
    jpi_pass_view(&call, "keys", keys);
    jpi_pass_flags(&call, "the segments' flags", equal ? NULL : heads, JPI_IN_PLACE);
    if (equal)
        jpi_pass_equal(&call, keys, equal);
    const struct jpi_view *input = jpi_read_view(&call, "in", in, n, JPI_IN_PLACE);
    jpi_pass_counts(&call, "counts");
    const struct jpi_view *output = jpi_read_view(&call, "out", out, n, JPI_WRITE);
    const struct jpi_type *total = jpi_pass_scan(&call, input, output, combine, init, exclusive);
    if (jpi_is_on_cpu(&call))
        return scan_on_cpu(&call, keys->type->size, total->size);

    struct jpi_column_tile tile = pass_tile(&call, JPI_FAMILY_SCAN_BY_KEY, keys->type->size, total->size);
    uint64_t tiles = jpi_divide_up(n, tile.items);
    size_t saved = jpi_carve_heads(&call, equal ? tiles : 0);
    struct jpi_zeroed look_back = jpi_plan_look_back(&call, tiles, open_run_size(sizeof(uint32_t), total));
    if (jpi_prepare(&call)) {
        uint64_t states = jpi_zeroed(&call, look_back);
        JPI_LAUNCH(&call, scan_by_key, jpi_blocks_for_tiles(&call, tiles), .n = n, .tile_states = states,
                   .saved_heads = equal ? jpi_save_heads(&call, tile, saved) : 0);
    }
    return jpi_finish(&call);
}

jp_status jpi_run_inclusive_scan_by_key(jp_context *ctx, jp_view keys, jp_view in, jp_view out, size_t n,
                                        jp_op combine, jp_op equal, jp_view init)
{
    return jpi_scan_by_heads(ctx, &keys, &equal, &in, &out, n, &combine, &init, false);
}

jp_status jpi_run_exclusive_scan_by_key(jp_context *ctx, jp_view keys, jp_view in, jp_view out, size_t n,
                                        jp_op combine, jp_op equal, jp_view init)
{
    return jpi_scan_by_heads(ctx, &keys, &equal, &in, &out, n, &combine, &init, true);
}

static jp_status reduce_on_cpu(struct jpi_call *call, size_t key_size, size_t total_size)
{
    static const struct jpi_algorithm on_cpu = {"cpu/by_key.h", {JPI_KERNEL(reduce_keyed_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu,
                          (struct jpi_workload){JPI_FAMILY_REDUCE_BY_KEY, key_size, total_size});
    if (jpi_prepare(call))
        JPI_LAUNCH(call, reduce_keyed_pieces, 1, .n = call->n);
    return jpi_finish(call);
}

jp_status jpi_run_reduce_by_key(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                                jp_view out_values, jp_view out_count, size_t n, jp_op combine, jp_op equal)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &reduction, n))
        return jpi_finish(&call);
    const struct jpi_view *in_keys = jpi_read_view(&call, "keys", &keys, n, JPI_READ);
    const struct jpi_view *input = jpi_read_view(&call, "values", &values, n, JPI_READ);
    jpi_pass_counts(&call, "counts");
    jpi_pass_view(&call, "keys", in_keys);
    jpi_pass_view(&call, "out_keys",
                  jpi_output_for(&call, in_keys, jpi_read_open_output(&call, "out_keys", &out_keys, n)));
    const struct jpi_view *output = jpi_read_open_output(&call, "out_values", &out_values, n);
    jpi_pass_count(&call, "out_count", "out_count", &out_count);
    jpi_pass_equal(&call, in_keys, &equal);
    const struct jpi_type *total =
        jpi_pass_accumulation(&call, "values", input, output, &combine, NULL)->result;
    if (jpi_is_on_cpu(&call))
        return reduce_on_cpu(&call, in_keys->type->size, total->size);

    /* The tiles also cover position n, which ends the last run. */
    uint64_t tiles =
        n / pass_tile(&call, JPI_FAMILY_REDUCE_BY_KEY, in_keys->type->size, total->size).items + 1;
    struct jpi_zeroed look_back = jpi_plan_look_back(&call, tiles, open_run_size(sizeof(uint64_t), total));
    if (jpi_prepare(&call))
        JPI_LAUNCH(&call, reduce_by_key, jpi_blocks_for_tiles(&call, tiles), .n = n,
                   .tile_states = jpi_zeroed(&call, look_back));
    return jpi_finish(&call);
}
