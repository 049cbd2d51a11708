#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/look_back.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/cpu/pass_interface.h"
#include "lib/src_templates/device/scan_interface.h"

static const struct jpi_algorithm algorithm = {"device/scan.h", {JPI_KERNEL(clear), JPI_KERNEL(scan_tiles)}};

static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 80, 1, 32, 1},
    [JPI_NVIDIA] = {256, 192, 1, 48, 3},
    [JPI_FIBERS] = {128, 64, 1, 64, 1},
};

static jp_status scan_on_cpu(struct jpi_call *call, size_t size)
{
    static const struct jpi_algorithm on_cpu = {"cpu/scan.h", {JPI_KERNEL(scan_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){JPI_FAMILY_SCAN, size, 0});
    if (jpi_prepare(call))
        JPI_LAUNCH(call, scan_pieces, call->n > 0, .n = call->n);
    return jpi_finish(call);
}

static jp_status scan(jp_context *ctx, const jp_view *in, const jp_view *out, size_t n, const jp_op *combine,
                      const jp_view *init, bool exclusive)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "in", in, n, JPI_IN_PLACE);
    jpi_pass_counts(&call, "counts");
    const struct jpi_view *output = jpi_read_view(&call, "out", out, n, JPI_WRITE);
    size_t size = jpi_pass_scan(&call, input, output, combine, init, exclusive)->size;
    if (jpi_is_on_cpu(&call))
        return scan_on_cpu(&call, size);
    uint64_t tiles = jpi_divide_up(n, jpi_pass_tile(&call, JPI_FAMILY_SCAN, tunings, size, size).items);
    struct jpi_zeroed look_back = jpi_plan_look_back(&call, tiles, size);
    if (jpi_prepare(&call))
        JPI_LAUNCH(&call, scan_tiles, jpi_blocks_for_tiles(&call, tiles), .n = n,
                   .tile_states = jpi_zeroed(&call, look_back));
    return jpi_finish(&call);
}

jp_status jpi_run_inclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine,
                                 jp_view init)
{
    return scan(ctx, &in, &out, n, &combine, &init, false);
}

jp_status jpi_run_exclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op combine,
                                 jp_view init)
{
    return scan(ctx, &in, &out, n, &combine, &init, true);
}
