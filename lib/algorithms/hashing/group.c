#include "lib/algorithms/columns.h"
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/hashing/key_table.h"
#include "lib/algorithms/look_back.h"
#include "lib/src_templates/device/group_interface.h"

static const struct jpi_algorithm algorithm = {
    "device/group.h", {JPI_KEY_TABLE_KERNELS, JPI_KERNEL(count_groups), JPI_KERNEL(label_items)}};

enum { LANE_WORDS = 4 };

static jp_status group_on_cpu(struct jpi_call *call, struct jpi_key_table *plan)
{
    static const struct jpi_algorithm on_cpu = {"cpu/group.h", {JPI_KERNEL(group_keys)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){0});
    jpi_carve_numbered_keys(call, plan);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, group_keys, 1, .keys = jpi_numbered_keys(call, plan));
    return jpi_finish(call);
}

jp_status jpi_run_group(jp_context *ctx, jp_view keys, jp_view out_groups, jp_view out_keys,
                        jp_view out_count, size_t n, jp_op hash, jp_op equal)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "keys", &keys, n, JPI_READ);
    struct jpi_key_table plan = jpi_pass_keys(&call, input, "n", n, &hash, &equal);
    jpi_pass_view(&call, "out_groups",
                  jpi_as_counts(&call, jpi_read_view(&call, "out_groups", &out_groups, n, JPI_WRITE), n));
    jpi_pass_view(&call, "out_keys",
                  jpi_output_for(&call, input, jpi_read_open_output(&call, "out_keys", &out_keys, n)));
    jpi_pass_count(&call, "out_count", "out_count", &out_count);
    jpi_check_overlap(&call);
    if (jpi_is_on_cpu(&call))
        return group_on_cpu(&call, &plan);

    jpi_plan_key_table(&call, &plan);
    JPI_PASS_SETTINGS(&call, group, .lane_words = LANE_WORDS);
    uint64_t tiles =
        jpi_max(jpi_divide_up(plan.mark_words, (uint64_t)LANE_WORDS * call.description->root.threads), 1);
    size_t links = jpi_carve(&call, n, sizeof(uint32_t));
    struct jpi_zeroed look_back = jpi_plan_look_back(&call, tiles, sizeof(uint32_t));
    if (!jpi_prepare(&call))
        return jpi_finish(&call);
    struct jp_key_table table = jpi_fill_key_table(&call, &plan, call.scratch + links);
    JPI_LAUNCH(&call, count_groups, tiles, .words = plan.mark_words, .marks = table.marks,
               .tile_states = jpi_zeroed(&call, look_back));
    JPI_LAUNCH(&call, label_items, jpi_hashing_blocks(&call, n), .table = table, .n = n);
    return jpi_finish(&call);
}
