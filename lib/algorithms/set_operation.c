#include "lib/algorithms/columns.h"
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/look_back.h"
#include "lib/algorithms/ordering.h"
#include "lib/src_templates/cpu/merge_interface.h"
#include "lib/src_templates/device/set_operation_interface.h"

static const struct jpi_algorithm algorithm = {
    "device/set_operation.h", {JPI_KERNEL(clear), JPI_KERNEL(cut_sets), JPI_KERNEL(combine_sets)}};

/* A thread's items are then made odd, which spreads its keys over the banks of shared memory. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 56, 3, 11, 1},
    [JPI_NVIDIA] = {256, 92, 3, 23, 5},
    [JPI_FIBERS] = {128, 56, 3, 7, 1},
};

static const unsigned keeps[] = {[JP_UNION] = JP_KEEPS_A_ALONE | JP_KEEPS_B_ALONE | JP_KEEPS_PAIRS,
                                 [JP_INTERSECTION] = JP_KEEPS_PAIRS,
                                 [JP_DIFFERENCE] = JP_KEEPS_A_ALONE,
                                 [JP_SYMMETRIC_DIFFERENCE] = JP_KEEPS_A_ALONE | JP_KEEPS_B_ALONE};

enum { LARGEST_STAGED = 32 };

/* Passes an input with the type of its output, or none if that is none. */
static void pass_input(struct jpi_call *call, const char *name, const jp_view *view, uint64_t count,
                       const struct jpi_view *out, enum jpi_conversion how)
{
    const struct jpi_view *in = out == &jpi_no_view ? out : jpi_read_view(call, name, view, count, JPI_READ);
    jpi_require_conversion(call, name, in->type, out->type, how);
    jpi_pass_view(call, name, jpi_input_as(call, in, out->type));
}

static jp_status combine_on_cpu(struct jpi_call *call, size_t na, jp_set_kind kind)
{
    static const struct jpi_algorithm on_cpu = {"cpu/set_operation.h", {JPI_KERNEL(combine_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){0});
    if (jpi_prepare(call))
        JPI_LAUNCH(call, combine_pieces, 1, .na = na, .nb = call->n - na, .keeps = keeps[kind]);
    return jpi_finish(call);
}

jp_status jpi_run_set_operation(jp_context *ctx, jp_view a, jp_view a_values, jp_view b, jp_view b_values,
                                jp_view out, jp_view out_values, jp_view out_count, size_t na, size_t nb,
                                jp_set_kind kind, jp_op less)
{
    struct jpi_call call;
    if (jpi_begin(&call, ctx, ctx->function, &algorithm, 0) && (unsigned)kind > JP_SYMMETRIC_DIFFERENCE)
        jpi_refuse(&call, JP_ERROR_ARGUMENT, "kind is %d, which is no jp_set_kind", (int)kind);
    if (!jpi_limit_count(&call, "na", na) || !jpi_limit_count(&call, "nb", nb))
        return jpi_finish(&call);
    call.n = na + nb;
    uint64_t most = jp_most_kept(keeps[kind], na, nb);
    bool has_values = !jpi_is_none(&a_values) || !jpi_is_none(&b_values) || !jpi_is_none(&out_values);
    const struct jpi_view *keys = jpi_read_open_output(&call, "out", &out, most), *values = &jpi_no_view;
    if (has_values)
        values = jpi_read_open_output(&call, "out_values", &out_values, most);
    jpi_pass_view(&call, "out", keys);
    jpi_pass_view(&call, "out_values", values);
    pass_input(&call, "a", &a, na, keys, JPI_EXACTLY);
    pass_input(&call, "a_values", &a_values, na, values, JPI_KEEPING_RANGE);
    jpi_pass_counts(&call, "counts");
    pass_input(&call, "b", &b, nb, keys, JPI_EXACTLY);
    pass_input(&call, "b_values", &b_values, nb, values, JPI_KEEPING_RANGE);
    jpi_pass_counts(&call, "other_counts");
    const struct jpi_type *key = keys->type;
    jpi_pass_count(&call, "out_count", "out_count", &out_count);
    jpi_pass_op(&call, "less", jpi_read_ordering(&call, &less, key, key));
    jpi_check_overlap(&call);
    if (jpi_is_on_cpu(&call))
        return combine_on_cpu(&call, na, kind);

    struct jpi_tuning tuning = tunings[call.target->platform];
    unsigned items = jpi_thread_items(tuning, key->size) | 1;
    jpi_set_block(&call, tuning.threads, jpi_column_resident(tuning, key->size));
    JPI_PASS_SETTINGS(&call, set_operation, .thread_items = items,
                      .stages_keys = key->size <= LARGEST_STAGED);
    jp_cut_sets_args args = {.na = na,
                             .n = call.n,
                             .tile_items = tuning.threads * items - 1,
                             .keeps = keeps[kind],
                             .most_kept = most};
    args.tiles = jpi_max(jpi_divide_up(call.n, args.tile_items), 1);
    size_t cuts = jpi_carve(&call, args.tiles > 1 ? args.tiles : 0, 2 * sizeof(uint64_t));
    struct jpi_zeroed look_back = jpi_plan_look_back(&call, args.tiles, sizeof(uint64_t));
    if (!jpi_prepare(&call))
        return jpi_finish(&call);
    args.cuts = call.scratch + cuts;
    JPI_LAUNCH_WITH(&call, cut_sets, jpi_divide_up(args.tiles - 1, tuning.threads), args);
    args.tile_states = jpi_zeroed(&call, look_back);
    JPI_LAUNCH_WITH(&call, combine_sets, args.tiles, args);
    return jpi_finish(&call);
}
