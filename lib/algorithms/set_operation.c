#include "lib/algorithms/columns.h"
#include "lib/algorithms/look_back.h"
#include "lib/algorithms/ordering.h"
#include "lib/src_templates/device/set_operation_interface.h"

static const struct jpi_algorithm algorithm = {
    "device/set_operation.h", {JPI_KERNEL(clear), JPI_KERNEL(cut_sets), JPI_KERNEL(combine_sets)}};

/* A thread's items are then made odd, which spreads its keys over the banks of shared memory. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 56, 3, 11, 1},
    [JPI_NVIDIA] = {256, 92, 3, 23, 5},
    [JPI_SERIAL] = {1, 0, 1 << 13, 1 << 13, 1},
    [JPI_FIBERS] = {128, 56, 3, 7, 1},
};

static const unsigned keeps[] = {[JP_UNION] = JP_KEEPS_A_ALONE | JP_KEEPS_B_ALONE | JP_KEEPS_PAIRS,
                                 [JP_INTERSECTION] = JP_KEEPS_PAIRS,
                                 [JP_DIFFERENCE] = JP_KEEPS_A_ALONE,
                                 [JP_SYMMETRIC_DIFFERENCE] = JP_KEEPS_A_ALONE | JP_KEEPS_B_ALONE};

enum { LARGEST_STAGED = 32 };

/* The lists are of a, b and out. Passes them all with the output's type, which it gives. */
static const struct jpi_type *pass_column(struct jpi_call *call, const char *const names[3],
                                          const jp_view *const views[3], const uint64_t counts[3],
                                          enum jpi_conversion how)
{
    const struct jpi_view *out = jpi_read_open_output(call, names[2], views[2], counts[2]);
    jpi_pass_view(call, names[2], out);
    for (int i = 0; i < 2; i++) {
        const struct jpi_view *in = jpi_read_view(call, names[i], views[i], counts[i], JPI_READ);
        jpi_require_conversion(call, names[i], in->type, out->type, how);
        jpi_pass_view(call, names[i], jpi_input_as(call, in, out->type));
    }
    return out->type;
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
    uint64_t most = kind == JP_INTERSECTION ? jpi_min(na, nb) : kind == JP_DIFFERENCE ? na : call.n;
    const uint64_t counts[] = {na, nb, most};
    const struct jpi_type *key = pass_column(&call, (const char *[]){"a", "b", "out"},
                                             (const jp_view *[]){&a, &b, &out}, counts, JPI_EXACTLY);
    if (jpi_is_none(&a_values) && jpi_is_none(&b_values) && jpi_is_none(&out_values))
        jpi_pass_view(&call, "out_values", &jpi_no_view);
    else
        pass_column(&call, (const char *[]){"a_values", "b_values", "out_values"},
                    (const jp_view *[]){&a_values, &b_values, &out_values}, counts, JPI_KEEPING_RANGE);
    jpi_pass_count(&call, "out_count", "out_count", &out_count);
    jpi_pass_op(&call, "less", jpi_read_ordering(&call, &less, key, key));
    jpi_check_overlap(&call);

    struct jpi_tuning tuning = tunings[call.target->platform];
    unsigned items = jpi_thread_items(tuning, key->size) | 1;
    jpi_set_block(&call, tuning.threads, jpi_column_resident(tuning, key->size));
    JPI_PASS_SETTINGS(&call, set_operation, .thread_items = items,
                      .stages_keys = tuning.threads > 1 && key->size <= LARGEST_STAGED);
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
