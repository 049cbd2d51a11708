/* Select, partition and unique. */
#include "lib/algorithms/columns.h"
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/look_back.h"
#include "lib/src_templates/cpu/runs_interface.h"
#include "lib/src_templates/device/select_interface.h"

static const struct jpi_algorithm algorithm = {
    "device/select.h", {JPI_KERNEL(clear), JPI_KERNEL(save_heads), JPI_KERNEL(select_tiles)}};

/* A tile passes through shared memory, of which a block may declare 48 KiB. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 32, 1},
    [JPI_NVIDIA] = {256, 176, 1, 44, 4},
    [JPI_FIBERS] = {128, 64, 1, 32, 1},
};

enum { MOST_WAVE_BYTES = 16 << 10, AMPLE_SPILL_BYTES = 8 << 20, SPILL_SHARE = 100 };

/* What a function leaves out is NULL. One of flags, keep and equal picks the items. */
struct request {
    const jp_view *in, *values, *flags;
    const jp_view *out, *out_values, *out_second, *out_rest, *out_count, *out_second_count;
    const jp_op *keep, *second, *equal;
    bool rest_reversed; /* at the end of `out` */
};

static void pass_test(struct jpi_call *call, const char *name, const char *argument, const jp_op *test,
                      const struct jpi_view *in)
{
    call->argument = argument;
    jpi_pass_op(call, name,
                jpi_read_op(call, jpi_op_record_of(test), JPI_OP_DEFAULT, &in->type, 1, JPI_NUMBER(BOOL)));
}

static void pass_tests(struct jpi_call *call, const struct request *request, const struct jpi_view *in,
                       enum jpi_use use)
{
    jpi_pass_flags(call, "flags", request->flags, use);
    if (request->equal)
        jpi_pass_equal(call, in, request->equal);
    if (request->keep)
        pass_test(call, "keep", request->second ? "first" : "keep", request->keep, in);
    if (request->second)
        pass_test(call, "second", "second", request->second, in);
}

static const struct jpi_view *read_output(struct jpi_call *call, const char *argument, const jp_view *out,
                                          const struct jpi_view *in)
{
    return out ? jpi_output_for(call, in, jpi_read_open_output(call, argument, out, call->n)) : &jpi_no_view;
}

static void pass_outputs(struct jpi_call *call, const struct request *request, const struct jpi_view *in)
{
    const struct jpi_view *out, *rest;
    if (request->rest_reversed) {
        out = jpi_output_for(call, in, jpi_read_view(call, "out", request->out, call->n, JPI_WRITE));
        rest = jpi_reversed(call, out, call->n);
    } else {
        out = read_output(call,
                          request->values   ? "out_keys"
                          : request->second ? "out_first"
                                            : "out",
                          request->out, in);
        rest = read_output(call, "out_rest", request->out_rest, in);
    }
    JPI_PASS_SETTINGS(call, select, .rest_reversed = request->rest_reversed);
    jpi_pass_view(call, "out", out);
    jpi_pass_view(call, "out_rest", rest);
    jpi_pass_view(call, "out_second", read_output(call, "out_second", request->out_second, in));
    jpi_pass_count(call, "out_count", request->second ? "out_first_count" : "out_count", request->out_count);
    if (request->second)
        jpi_pass_count(call, "out_second_count", "out_second_count", request->out_second_count);
}

static void run_on_cpu(struct jpi_call *call, struct jpi_workload workload)
{
    static const struct jpi_algorithm on_cpu = {"cpu/select.h", {JPI_KERNEL(select_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu, workload);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, select_pieces, 1, .n = call->n);
}

/* In place, large items wait in scratch, which has room for the tiles of one launch. */
static void run(struct jpi_call *call, enum jpi_family family, size_t key_size, size_t value_size)
{
    bool has_heads = family == JPI_FAMILY_UNIQUE;
    struct jpi_tuning tuning = jpi_tune_columns(call, (struct jpi_workload){family, key_size, value_size},
                                                tunings, value_size, true);
    struct jpi_column_tile tile = jpi_pass_column_tile(call, tuning, key_size, value_size, MOST_WAVE_BYTES);
    uint64_t tiles = jpi_max(jpi_divide_up(call->n, tile.items), 1), launch_tiles = tiles;
    bool spills = tile.by_index && call->in_place;
    if (spills)
        launch_tiles = jpi_min(
            tiles, jpi_max(AMPLE_SPILL_BYTES / (tile.items * (key_size + value_size)), tiles / SPILL_SHARE));
    size_t key_spill = jpi_carve(call, spills ? launch_tiles * tile.items : 0, key_size);
    size_t value_spill = jpi_carve(call, spills ? launch_tiles * tile.items : 0, value_size);
    size_t heads = jpi_carve_heads(call, has_heads ? tiles : 0);
    struct jpi_zeroed look_back = jpi_plan_look_back(call, tiles, 2 * sizeof(uint64_t));
    if (!jpi_prepare(call))
        return;
    uint64_t states = jpi_zeroed(call, look_back);
    uint64_t saved = has_heads ? jpi_save_heads(call, tile, heads) : 0;
    for (uint64_t done = 0; done < tiles; done += launch_tiles)
        JPI_LAUNCH(call, select_tiles,
                   spills ? jpi_min(launch_tiles, tiles - done) : jpi_blocks_for_tiles(call, tiles),
                   .n = call->n, .tiles = tiles, .tile_states = states, .saved_heads = saved,
                   .key_spill = spills ? call->scratch + key_spill : 0,
                   .value_spill = spills ? call->scratch + value_spill : 0, .first_tile = done);
}

static jp_status select_items(jp_context *ctx, size_t n, struct request request)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    enum jpi_use use = request.out_rest || request.rest_reversed ? JPI_READ : JPI_IN_PLACE;
    const struct jpi_view *in = jpi_read_view(&call, request.values ? "keys" : "in", request.in, n, use);
    const struct jpi_view *values =
        request.values ? jpi_read_view(&call, "values", request.values, n, use) : &jpi_no_view;
    jpi_pass_view(&call, "keys", in);
    jpi_pass_view(&call, "values", values);
    pass_tests(&call, &request, in, use);
    jpi_pass_counts(&call, "counts");
    pass_outputs(&call, &request, in);
    jpi_pass_view(&call, "out_values", read_output(&call, "out_values", request.out_values, values));
    jpi_check_overlap(&call);
    call.in_place &= use == JPI_IN_PLACE;
    enum jpi_family family = request.equal     ? JPI_FAMILY_UNIQUE
                             : use == JPI_READ ? JPI_FAMILY_PARTITION
                                               : JPI_FAMILY_SELECT;
    size_t value_size = request.values ? values->type->size : 0;
    if (jpi_is_on_cpu(&call))
        run_on_cpu(&call, (struct jpi_workload){family, in->type->size, value_size});
    else
        run(&call, family, in->type->size, value_size);
    return jpi_finish(&call);
}

#define SELECT(...) select_items(ctx, n, (struct request){__VA_ARGS__})

jp_status jpi_run_select(jp_context *ctx, jp_view in, jp_view out, jp_view out_count, size_t n, jp_op keep)
{
    return SELECT(&in, .out = &out, .out_count = &out_count, .keep = &keep);
}

jp_status jpi_run_select_flagged(jp_context *ctx, jp_view in, jp_view flags, jp_view out, jp_view out_count,
                                 size_t n)
{
    return SELECT(&in, .flags = &flags, .out = &out, .out_count = &out_count);
}

jp_status jpi_run_partition(jp_context *ctx, jp_view in, jp_view out, jp_view out_count, size_t n, jp_op keep)
{
    return SELECT(&in, .out = &out, .out_count = &out_count, .keep = &keep, .rest_reversed = true);
}

jp_status jpi_run_partition_flagged(jp_context *ctx, jp_view in, jp_view flags, jp_view out,
                                    jp_view out_count, size_t n)
{
    return SELECT(&in, .flags = &flags, .out = &out, .out_count = &out_count, .rest_reversed = true);
}

jp_status jpi_run_partition_two_way(jp_context *ctx, jp_view in, jp_view out, jp_view out_rest,
                                    jp_view out_count, size_t n, jp_op keep)
{
    return SELECT(&in, .out = &out, .out_rest = &out_rest, .out_count = &out_count, .keep = &keep);
}

jp_status jpi_run_partition_two_way_flagged(jp_context *ctx, jp_view in, jp_view flags, jp_view out,
                                            jp_view out_rest, jp_view out_count, size_t n)
{
    return SELECT(&in, .flags = &flags, .out = &out, .out_rest = &out_rest, .out_count = &out_count);
}

jp_status jpi_run_partition_three_way(jp_context *ctx, jp_view in, jp_view out_first, jp_view out_second,
                                      jp_view out_rest, jp_view out_first_count, jp_view out_second_count,
                                      size_t n, jp_op first, jp_op second)
{
    return SELECT(&in, .out = &out_first, .out_second = &out_second, .out_rest = &out_rest,
                  .out_count = &out_first_count, .out_second_count = &out_second_count, .keep = &first,
                  .second = &second);
}

jp_status jpi_run_unique(jp_context *ctx, jp_view in, jp_view out, jp_view out_count, size_t n, jp_op equal)
{
    return SELECT(&in, .out = &out, .out_count = &out_count, .equal = &equal);
}

jp_status jpi_run_unique_by_key(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                                jp_view out_values, jp_view out_count, size_t n, jp_op equal)
{
    return SELECT(&keys, &values, .out = &out_keys, .out_values = &out_values, .out_count = &out_count,
                  .equal = &equal);
}
