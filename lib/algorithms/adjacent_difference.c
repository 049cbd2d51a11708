#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/cpu/pass_interface.h"
#include "lib/src_templates/device/adjacent_difference_interface.h"

static const struct jpi_algorithm algorithm = {"device/adjacent_difference.h",
                                               {JPI_KERNEL(save_edges), JPI_KERNEL(difference_tiles)}};

static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 32, 1, 16, 1},
    [JPI_NVIDIA] = {256, 32, 1, 32, 1},
    [JPI_FIBERS] = {128, 64, 1, 16, 1},
};

static jp_status difference_on_cpu(struct jpi_call *call, size_t in_size, size_t out_size)
{
    enum { PIECE_BYTES = 64 << 10, LEAST_PIECE_ITEMS = 256 };
    static const struct jpi_algorithm on_cpu = {"cpu/adjacent_difference.h", {JPI_KERNEL(difference_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){JPI_FAMILY_ADJACENT_DIFFERENCE, out_size, 0});
    uint64_t piece_items = jpi_max(PIECE_BYTES / in_size, LEAST_PIECE_ITEMS);
    uint64_t edge_count = call->in_place ? call->n / piece_items : 0;
    size_t edges = jpi_carve(call, edge_count, in_size);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, difference_pieces, call->n > 0, .n = call->n, .piece_items = piece_items,
                   .in_place = call->in_place, .edges = edge_count ? call->scratch + edges : 0);
    return jpi_finish(call);
}

static jp_status difference(jp_context *ctx, const jp_view *in_view, const jp_view *out_view, size_t n,
                            const jp_op *f, bool right)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *in = jpi_read_view(&call, "in", in_view, n, JPI_IN_PLACE);
    jpi_pass_counts(&call, "counts");
    const struct jpi_view *out = jpi_read_view(&call, "out", out_view, n, JPI_WRITE);
    jpi_require_conversion(&call, "in", in->type, out->type, JPI_KEEPING_RANGE);
    call.argument = "f";
    const struct jpi_type *operands[] = {in->type, in->type};
    jpi_pass_op(&call, "f", jpi_read_op(&call, jpi_op_record_of(f), JPI_OP_MINUS, operands, 2, out->type));
    jpi_pass_op(&call, "lone", jpi_conversion(&call, in->type, out->type));
    jpi_pass_view(&call, "in", in);
    jpi_pass_view(&call, "out", out);
    JPI_PASS_SETTINGS(&call, difference, .right = right);
    jpi_check_overlap(&call);
    if (jpi_is_on_cpu(&call))
        return difference_on_cpu(&call, in->type->size, out->type->size);

    struct jpi_tile tile =
        jpi_pass_tile(&call, JPI_FAMILY_ADJACENT_DIFFERENCE, tunings, out->type->size, out->type->size);
    uint64_t tiles = jpi_divide_up(n, tile.items), edge_count = call.in_place && tiles ? tiles - 1 : 0;
    size_t edges = jpi_carve(&call, edge_count, in->type->size);
    if (jpi_prepare(&call)) {
        JPI_LAUNCH(&call, save_edges, jpi_divide_up(edge_count, tile.threads), .count = edge_count,
                   .edges = call.scratch + edges, .n = n);
        JPI_LAUNCH(&call, difference_tiles, jpi_blocks_for_tiles(&call, tiles), .n = n,
                   .in_place = call.in_place, .edges = call.scratch + edges);
    }
    return jpi_finish(&call);
}

jp_status jpi_run_adjacent_difference(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op f)
{
    return difference(ctx, &in, &out, n, &f, false);
}

jp_status jpi_run_adjacent_difference_right(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op f)
{
    return difference(ctx, &in, &out, n, &f, true);
}
