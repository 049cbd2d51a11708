/* jp_nth_element and jp_partial_sort, and their choice between selecting by rank and sorting everything. */
#include "lib/algorithms/cpu/top_k.h"
#include "lib/algorithms/top_k/by_rank.h"

static const struct jpi_algorithm algorithms[] = {
    [JPI_NTH_ELEMENT] = {"device/nth_element.h", {JPI_BY_RANK_KERNELS}},
    [JPI_PARTIAL_SORT] = {"device/partial_sort.h", {JPI_BY_RANK_KERNELS, JPI_MERGE_SORT_KERNELS}},
};

/* What jp_nth_element or jp_partial_sort was given. `k` is nth for the first. */
struct request {
    const char *function;
    enum jpi_rank_goal goal;
    const jp_view *in, *out;
    size_t n, k;
    const jp_op *less;
};

/* The n below which sorting everything is quicker, as measured on an H200. Selecting waits for single blocks
 * several times, and a partial sort then merges its k. */
static uint64_t sorting_threshold(const struct jpi_call *call, const struct request *request,
                                  const struct jpi_selection *selection)
{
    enum { RADIX_ITEMS = 14000000, RADIX_HALF_WORDS = 80000000, MERGED_BYTES = 20000000 };
    enum { RADIX_FOR_EACH_SORTED = 10, MERGED_FOR_EACH_SORTED = 2, ITEMS_ON_FIBERS = 1000 };
    uint32_t chosen = call->ctx->configs[JPI_FAMILY_TOPK].settings[JPI_PLANNING_THRESHOLD];
    /* The two ways leave the unsorted items in different places. */
    if (!chosen && !call->ctx->deterministic)
        chosen = call->workspace->config.settings[JPI_PLANNING_THRESHOLD];
    if (chosen)
        return chosen;
    size_t size = selection->out_keys->type->size;
    uint64_t usual = !selection->orders_numbers ? MERGED_BYTES / jpi_max(size, sizeof(uint32_t))
                     : size == 1                ? INT64_MAX
                     : size == 2                ? RADIX_HALF_WORDS
                                                : RADIX_ITEMS;
    if (call->target->platform == JPI_FIBERS)
        usual = ITEMS_ON_FIBERS;
    uint64_t sorted = request->goal == JPI_PARTIAL_SORT ? request->k : 0;
    return usual + sorted * (selection->orders_numbers ? RADIX_FOR_EACH_SORTED : MERGED_FOR_EACH_SORTED);
}

/* Begins the call, and reads the request. False if it has failed. */
static bool read_request(struct jpi_call *call, jp_context *ctx, const struct request *request,
                         struct jpi_selection *selection)
{
    size_t n = request->n, k = request->k;
    if (!jpi_begin(call, ctx, request->function, &algorithms[request->goal], n))
        return false;
    if (request->goal == JPI_NTH_ELEMENT && n && k >= n)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "nth is %zu, and must be less than n, which is %zu", k, n);
    else if (request->goal == JPI_PARTIAL_SORT && k > n)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "k is %zu, and must be at most n, which is %zu", k, n);
    struct jpi_selection_keys how = {"in", "out", JPI_IN_PLACE, JPI_WRITE, n};
    *selection = jpi_pass_selection(call, how, request->in, &JP_NONE, request->out, &JP_NONE, request->less);
    return !call->status;
}

/* Loads the kernels, and finishes the call. */
static jp_status select_by_rank(struct jpi_call *call, const struct request *request,
                                struct jpi_selection selection, bool runs)
{
    jpi_set_selecting_block(call, &selection);
    struct jpi_by_rank plan;
    jpi_plan_by_rank(call, &plan, request->goal, request->k, selection);
    if (jpi_prepare(call) && runs)
        jpi_launch_by_rank(call, &plan);
    return jpi_finish(call);
}

/* Both ways are loaded at once, so that no other size compiles. What is reserved covers a smaller n too. */
static jp_status select_or_sort(struct jpi_call *call, const struct request *request,
                                struct jpi_selection selection)
{
    jp_context *ctx = call->ctx;
    jp_status status = select_by_rank(call, request, selection, false);
    if (status)
        return status;
    uint64_t threshold = sorting_threshold(call, request, &selection);
    bool sorts = request->n < threshold, reserving = ctx->reserving;
    ctx->reserving |= !sorts;
    status = jpi_run_sort(ctx, *request->in, *request->out,
                          sorts || reserving ? jpi_min(request->n, threshold) : 0, *request->less);
    ctx->reserving = reserving;
    if (status || sorts)
        return status;
    return read_request(call, ctx, request, &selection) ? select_by_rank(call, request, selection, true)
                                                        : jpi_finish(call);
}

static jp_status run(jp_context *ctx, const struct request *request)
{
    struct jpi_call call;
    struct jpi_selection selection;
    if (!read_request(&call, ctx, request, &selection))
        return jpi_finish(&call);
    jp_status status;
    if (!jpi_is_on_cpu(&call))
        status = select_or_sort(&call, request, selection);
    else if (request->goal == JPI_NTH_ELEMENT)
        status = jpi_nth_element_on_cpu(&call, &selection, request->k);
    else
        status =
            jpi_partial_sort_on_cpu(&call, &selection, request->in, request->out, request->k, request->less);
    ctx->workspace->spans_families = true;
    return status;
}

jp_status jpi_run_nth_element(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t nth, jp_op less)
{
    return run(ctx, &(struct request){ctx->function, JPI_NTH_ELEMENT, &in, &out, n, nth, &less});
}

jp_status jpi_run_partial_sort(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t k, jp_op less)
{
    return run(ctx, &(struct request){ctx->function, JPI_PARTIAL_SORT, &in, &out, n, k, &less});
}
