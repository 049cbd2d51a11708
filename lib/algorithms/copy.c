/* jp_copy, and the transforms, which copy from a map. */
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/cpu/pass_interface.h"
#include "lib/src_templates/device/copy_interface.h"

static const struct jpi_algorithm algorithm = {"device/copy.h", {JPI_KERNEL(copy_tiles)}};

static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 32, 1, 16, 1},
    [JPI_NVIDIA] = {256, 32, 1, 32, 1},
    [JPI_FIBERS] = {128, 64, 1, 32, 1},
};

enum { LARGEST_IN_REGISTERS = 32, LARGE_TILE_BYTES = 1 << 15 };

static void copy_on_cpu(struct jpi_call *call, size_t size)
{
    static const struct jpi_algorithm on_cpu = {"cpu/copy.h", {JPI_KERNEL(copy_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){JPI_FAMILY_TRANSFORM, size, 0});
    if (jpi_prepare(call))
        JPI_LAUNCH(call, copy_pieces, call->n > 0, .n = call->n);
}

static void copy(struct jpi_call *call, const struct jpi_view *in, const struct jpi_view *out, size_t n)
{
    jpi_check_overlap(call);
    jpi_pass_counts(call, "counts");
    jpi_pass_view(call, "in", in);
    jpi_pass_view(call, "out", out);
    size_t size = out->type->size;
    if (jpi_is_on_cpu(call)) {
        copy_on_cpu(call, size);
        return;
    }
    struct jpi_tile tile = jpi_pass_tile(call, JPI_FAMILY_TRANSFORM, tunings, size, size);
    bool large = size > LARGEST_IN_REGISTERS;
    JPI_PASS_SETTINGS(call, copy, .item_by_item = large);
    /* Threads share an item only if both views are plain memory. */
    if (large && jpi_is_array(in) && jpi_is_array(out))
        tile.items = jpi_divide_up(LARGE_TILE_BYTES, size);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, copy_tiles, jpi_blocks_for_tiles(call, jpi_divide_up(n, tile.items)), .n = n,
                   .tile_items = tile.items);
}

jp_status jpi_run_copy(jp_context *ctx, jp_view in, jp_view out, size_t n)
{
    struct jpi_call call;
    if (jpi_begin(&call, ctx, ctx->function, &algorithm, n)) {
        const struct jpi_view *input = jpi_read_view(&call, "in", &in, n, JPI_IN_PLACE);
        const struct jpi_view *output = jpi_read_view(&call, "out", &out, n, JPI_WRITE);
        jpi_require_conversion(&call, "in", input->type, output->type, JPI_KEEPING_RANGE);
        copy(&call, jpi_input_as(&call, input, output->type), output, n);
    }
    return jpi_finish(&call);
}

static void transform(struct jpi_call *call, const struct jpi_view *const *inputs, size_t count,
                      const jp_view *out, size_t n, const jp_op *f)
{
    const struct jpi_type *types[JPI_MOST_OPERANDS];
    for (size_t i = 0; i < count; i++)
        types[i] = inputs[i]->type;
    const struct jpi_view *output = jpi_read_view(call, "out", out, n, JPI_WRITE);
    call->argument = "f";
    const struct jpi_op *op =
        jpi_read_op(call, jpi_op_record_of(f), JPI_OP_DEFAULT, types, count, output->type);
    copy(call, jpi_map(call, inputs, count, op), output, n);
}

jp_status jpi_run_transform(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_op f)
{
    struct jpi_call call;
    if (jpi_begin(&call, ctx, ctx->function, &algorithm, n)) {
        const struct jpi_view *input = jpi_read_view(&call, "in", &in, n, JPI_IN_PLACE);
        transform(&call, &input, 1, &out, n, &f);
    }
    return jpi_finish(&call);
}

jp_status jpi_run_transform_n(jp_context *ctx, const jp_view *in, size_t count, jp_view out, size_t n,
                              jp_op f)
{
    static const char names[JPI_MOST_OPERANDS][8] = {
        "in[0]", "in[1]", "in[2]",  "in[3]",  "in[4]",  "in[5]",  "in[6]",  "in[7]",
        "in[8]", "in[9]", "in[10]", "in[11]", "in[12]", "in[13]", "in[14]", "in[15]"};
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    if (!in || count == 0) {
        jpi_refuse(&call, JP_ERROR_ARGUMENT, in ? "count is 0" : "in is NULL");
    } else if (count > JPI_MOST_OPERANDS) {
        jpi_refuse(&call, JP_ERROR_LIMIT, "count is %zu, and the limit is %d", count, JPI_MOST_OPERANDS);
    } else {
        const struct jpi_view *inputs[JPI_MOST_OPERANDS];
        for (size_t i = 0; i < count; i++)
            inputs[i] = jpi_read_view(&call, names[i], &in[i], n, JPI_IN_PLACE);
        transform(&call, inputs, count, &out, n, &f);
    }
    return jpi_finish(&call);
}
