#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/expansion.h"
#include "lib/algorithms/hashing/key_table.h"
#include "lib/algorithms/sort_in_scratch.h"
#include "lib/src_templates/device/join_interface.h"

static const struct jpi_algorithm algorithm = {
    "device/join.h",
    {JPI_KEY_TABLE_KERNELS, JPI_KERNEL(find_firsts), JPI_KERNEL(note_spans), JPI_KERNEL(pair_once),
     JPI_KERNEL(match_keys), JPI_KERNEL(sum_pairs), JPI_KERNEL(write_pairs)}};

static jp_status join_on_cpu(struct jpi_call *call, struct jpi_key_table *plan,
                             struct jp_piece_expansion pairs)
{
    static const struct jpi_algorithm on_cpu = {"cpu/join.h", {JPI_KERNEL(join_keys)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){0});
    jpi_carve_numbered_keys(call, plan);
    size_t pair_starts = jpi_carve_piece_starts(call, pairs.n, JP_EXPANDED_PIECE_ITEMS),
           groups = jpi_carve(call, plan->n, sizeof(uint32_t)),
           ranks = jpi_carve(call, plan->n, sizeof(uint32_t)),
           members = jpi_carve(call, plan->n, sizeof(uint32_t)),
           starts = jpi_carve(call, plan->n + 1, sizeof(uint32_t));
    if (!jpi_prepare(call))
        return jpi_finish(call);
    pairs.starts = call->scratch + pair_starts;
    JPI_LAUNCH(call, join_keys, 1, .keys = jpi_numbered_keys(call, plan), .expansion = pairs,
               .groups = call->scratch + groups, .ranks = call->scratch + ranks,
               .members = call->scratch + members, .starts = call->scratch + starts);
    return jpi_finish(call);
}

jp_status jpi_run_join(jp_context *ctx, jp_view a, jp_view b, jp_view out_a, jp_view out_b, jp_view out_count,
                       size_t na, size_t nb, size_t room, jp_op hash, jp_op equal)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, 0) || !jpi_limit_count(&call, "na", na) ||
        !jpi_limit_count(&call, "nb", nb) || !jpi_limit_count(&call, "room", room))
        return jpi_finish(&call);
    call.n = na + nb;
    const struct jpi_view *probes = jpi_read_view(&call, "a", &a, na, JPI_READ);
    jpi_pass_counts(&call, "counts");
    const struct jpi_view *keys = jpi_read_view(&call, "b", &b, nb, JPI_READ);
    if (keys->type != probes->type)
        jpi_refuse(&call, JP_ERROR_TYPE, "it holds %s, and a holds %s; convert one with jp_map",
                   JPI_NAME(keys->type), JPI_NAME(probes->type));
    jpi_pass_view(&call, "a", probes);
    struct jpi_key_table plan = jpi_pass_keys(&call, keys, "nb", nb, &hash, &equal);
    jpi_pass_expanded(&call, "out_a", &out_a, room, na);
    jpi_pass_expanded(&call, "out_b", &out_b, room, nb);
    uint64_t largest_count = jpi_pass_expanded_count(&call, &out_count, room);
    jpi_check_overlap(&call);
    if (jpi_is_on_cpu(&call))
        return join_on_cpu(
            &call, &plan, (struct jp_piece_expansion){.n = na, .room = room, .largest_count = largest_count});

    jpi_plan_key_table(&call, &plan);
    struct jpi_expansion pairs = jpi_plan_expansion(&call, na, room, largest_count);
    struct jpi_sort_in_scratch sort = {jp_array(NULL, JP_U32),
                                       jp_counting(0, JP_U32),
                                       JP_NUMBER_U32,
                                       JP_NUMBER_U32,
                                       nb,
                                       .end_bit = jpi_max(jpi_bits_below(nb), 1),
                                       .is_counted = plan.is_counted};
    jpi_plan_sort_in_scratch(&call, &sort);
    size_t spans_at = jpi_carve(&call, nb, sizeof(uint64_t)),
           matches_at = jpi_carve(&call, na, sizeof(uint64_t));
    if (!jpi_prepare(&call))
        return jpi_finish(&call);

    /* The spans take the place of the links and the firsts. */
    uint64_t spans = call.scratch + spans_at, firsts = spans + nb * sizeof(uint32_t),
             matches = call.scratch + matches_at;
    struct jp_key_table table = jpi_fill_key_table(&call, &plan, spans);
    uint64_t blocks = jpi_hashing_blocks(&call, nb);
    JPI_LAUNCH(&call, find_firsts, blocks, .table = table, .n = nb, .firsts = firsts);
    sort.keys = jp_array((void *)firsts, JP_U32);
    sort.count = table.flags + JP_KEYS_REPEAT * sizeof(uint64_t);
    jpi_launch_sort_in_scratch(&call, &sort);
    JPI_LAUNCH(&call, note_spans, blocks, .table = table, .n = nb, .sorted_firsts = sort.sorted_keys,
               .spans = spans);
    JPI_LAUNCH(&call, match_keys, jpi_hashing_blocks(&call, na), .table = table, .n = na, .spans = spans,
               .matches = matches);
    jp_sum_pairs_args args = {.table = table,
                              .expansion = jpi_start_expansion(&call, &pairs),
                              .matches = matches,
                              .members = sort.sorted_values};
    JPI_LAUNCH_WITH(&call, pair_once, pairs.summing_blocks, args);
    JPI_LAUNCH_WITH(&call, sum_pairs, pairs.summing_blocks, args);
    JPI_LAUNCH_WITH(&call, write_pairs, pairs.writing_blocks, args);
    return jpi_finish(&call);
}
