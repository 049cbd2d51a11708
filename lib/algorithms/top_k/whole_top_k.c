/* jp_topk takes the input as one segment while k is small, and else selects by rank. */
#include "lib/algorithms/cpu/top_k.h"
#include "lib/algorithms/top_k/by_rank.h"
#include "lib/algorithms/top_k/top_k.h"

static const struct jpi_algorithm algorithm = {
    "device/whole_top_k.h", {JPI_BY_RANK_KERNELS, JPI_MERGE_SORT_KERNELS, JPI_TOP_K_KERNELS}};

enum { MOST_THREAD_KEYS = 32 };

jp_status jpi_run_topk(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys, jp_view out_values,
                       size_t n, size_t k, jp_op less)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n) || !jpi_limit_count(&call, "k", k))
        return jpi_finish(&call);
    k = jpi_min(k, n);
    struct jpi_selection_keys how = {"keys", "out_keys", JPI_READ, JPI_WRITE, k};
    struct jpi_selection selection =
        jpi_pass_selection(&call, how, &keys, &values, &out_keys, &out_values, &less);
    call.in_place = false;
    jp_segments whole = jp_fixed(n, 1);
    if (jpi_is_on_cpu(&call)) {
        jpi_pass_segments(&call, &whole);
        return jpi_topk_on_cpu(&call, &selection, k, &less);
    }
    jpi_set_selecting_block(&call, &selection);
    struct jpi_by_rank plan;
    jpi_plan_by_rank(&call, &plan, JPI_TOP_K, k, selection);

    /* The two ways share their scratch. A k that suits one n suits every smaller n. */
    size_t by_rank_bytes = call.scratch_bytes;
    call.scratch_bytes = 0;
    struct jpi_top_k top = jpi_plan_top_k(&call, &selection, jpi_pass_segments(&call, &whole), k,
                                          jpi_min(plan.split_items / selection.threads, MOST_THREAD_KEYS));
    top.suits &= n <= JP_LONGEST_FOR_TOP_K;
    if (!top.suits)
        call.scratch_bytes = jpi_max(call.scratch_bytes, by_rank_bytes);
    if (!jpi_prepare(&call))
        return jpi_finish(&call);
    if (top.suits)
        jpi_launch_top_k(&call, &top, 0);
    else
        jpi_launch_by_rank(&call, &plan);
    return jpi_finish(&call);
}
