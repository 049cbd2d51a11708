#include "lib/algorithms/cpu/top_k.h"

#include "lib/src_templates/cpu/top_k_interface.h"

static const struct jpi_algorithm whole = {"cpu/whole_top_k.h",
                                           {JPI_KERNEL(top_of_segments), JPI_KERNEL(partition_at_rank)}};
static const struct jpi_algorithm segmented = {"cpu/top_k.h", {JPI_KERNEL(top_of_segments)}};
static const struct jpi_algorithm by_rank = {"cpu/nth_element.h", {JPI_KERNEL(partition_at_rank)}};

enum {
    LARGEST_LISTED_K = 8192, /* beyond which jp_topk selects by rank, and sorts with all threads */
    ITEMS_TO_A_LIST = 1024,
    AMPLE_SCRATCH_BYTES = 8 << 20,
    /* Room for the entries between two pivots, and for five standard deviations more. */
    ITEMS_TO_A_KEPT_ENTRY = 26,
    SPARE_ENTRIES = 1 << 15
};

/* Gives the size of an entry. */
static size_t describe(struct jpi_call *call, const struct jpi_algorithm *algorithm,
                       const struct jpi_selection *selection, bool is_tuned)
{
    const struct jpi_type *key = selection->out_keys->type;
    jpi_use_cpu_algorithm(call, algorithm,
                          (struct jpi_workload){JPI_FAMILY_TOPK, is_tuned ? key->size : 0, 0});
    const struct jpi_type *held = selection->holds_keys ? key : JPI_NUMBER(U64);
    size_t size = jpi_round_up(jpi_round_up(held->size, sizeof(uint64_t)) + sizeof(uint64_t), held->align);
    JPI_PASS_SETTINGS(call, scores, .holds_keys = selection->holds_keys,
                      .by_number = selection->orders_numbers && key->size <= sizeof(uint64_t),
                      .descending = selection->descending, .entry_bytes = size);
    return size;
}

/* ---- By shortlists ---- */

/* The addresses are offsets in scratch, until the launch. Nothing depends on the segments, so that what is
 * reserved covers others. */
static jp_top_of_segments_args plan_lists(struct jpi_call *call, const struct jpi_selection *selection,
                                          size_t entry_size, uint64_t k)
{
    uint64_t n = call->n, room = JP_LIST_RATIO * jpi_min(k, n) + JP_LIST_SLACK;
    uint64_t bytes =
        k > LARGEST_LISTED_K ? jpi_min(n, UINT64_MAX >> 16) * selection->out_keys->type->size : n / 8;
    uint64_t affordable = jpi_max(bytes, AMPLE_SCRATCH_BYTES) / entry_size;
    uint64_t lists = jpi_min(call->ctx->device.host_threads, n / ITEMS_TO_A_LIST + 1);
    room = jpi_min(jpi_min(room, affordable), UINT32_MAX);
    uint64_t entries = jpi_min(lists * room, affordable);
    jp_top_of_segments_args plan = {.n = n, .k = k, .list_count = entries / room, .list_room = room};
    plan.lists = jpi_carve(call, n ? entries : 0, entry_size);
    plan.pool = jpi_carve(call, k ? jpi_min(n / JP_PIECE_RATIO / k, JP_MOST_PIECES) * k : 0, entry_size);
    return plan;
}

static void launch_lists(struct jpi_call *call, jp_top_of_segments_args plan, uint64_t segments)
{
    plan.segments = segments;
    plan.lists += call->scratch;
    plan.pool += call->scratch;
    JPI_LAUNCH_WITH(call, top_of_segments, plan.k > 0, plan);
}

jp_status jpi_segmented_topk_on_cpu(struct jpi_call *call, const struct jpi_selection *selection,
                                    struct jpi_segments segments, uint64_t k)
{
    jp_top_of_segments_args plan =
        plan_lists(call, selection, describe(call, &segmented, selection, false), k);
    if (jpi_prepare(call) && segments.longest > 0)
        launch_lists(call, plan, segments.count);
    return jpi_finish(call);
}

/* ---- By rank ---- */

static jp_partition_at_rank_args plan_partition(struct jpi_call *call, size_t entry_size, uint64_t rank)
{
    uint64_t room =
        jpi_min(call->n, call->n / ITEMS_TO_A_KEPT_ENTRY + SPARE_ENTRIES) + JP_LIST_SLACK + JP_LIST_RATIO;
    return (jp_partition_at_rank_args){
        .n = call->n, .rank = rank, .entries = jpi_carve(call, call->n ? room : 0, entry_size), .room = room};
}

/* The entries are dead by the time that anything is staged. */
static jp_partition_at_rank_args plan_whole_partition(struct jpi_call *call,
                                                      const struct jpi_selection *selection, uint64_t rank)
{
    jp_partition_at_rank_args plan = plan_partition(call, describe(call, &by_rank, selection, true), rank);
    JPI_PASS_SETTINGS(call, partition, .only_top = false);
    size_t end = call->scratch_bytes;
    call->scratch_bytes = plan.entries;
    plan.staged = jpi_carve(call, call->in_place ? call->n : 0, selection->out_keys->type->size);
    call->scratch_bytes = jpi_max(call->scratch_bytes, end);
    return plan;
}

static void launch_partition(struct jpi_call *call, jp_partition_at_rank_args plan, bool is_staged)
{
    plan.entries += call->scratch;
    plan.staged = is_staged ? call->scratch + plan.staged : 0;
    JPI_LAUNCH_WITH(call, partition_at_rank, call->n > 0, plan);
}

jp_status jpi_nth_element_on_cpu(struct jpi_call *call, const struct jpi_selection *selection, uint64_t nth)
{
    jp_partition_at_rank_args plan = plan_whole_partition(call, selection, nth);
    if (jpi_prepare(call))
        launch_partition(call, plan, call->in_place);
    return jpi_finish(call);
}

/* ---- Sorting the front ---- */

/* The caller's descriptor of a number or a struct, else NULL. */
static const jp_type *descriptor_of(const struct jpi_call *call, const struct jpi_type *type)
{
#define IF_NUMBER(NAME, name, ...) type == JPI_NUMBER(NAME) ? &jp_type_##name:
    for (size_t i = 0; i < call->known_type_count; i++)
        if (call->workspace->known_types[i].type == type)
            return call->workspace->known_types[i].given;
    return JP_NUMBERS(IF_NUMBER) NULL;
}

static const jp_type *type_of_array(const struct jpi_call *call, const struct jpi_view *view)
{
    return view->kind == JPI_VIEW_ARRAY ? descriptor_of(call, view->type) : NULL;
}

/* An inner sort, in place, of what the partition has put at the front. */
struct front_sort {
    const jp_type *key, *value; /* `value` is NULL without values */
    uint64_t k;
    const jp_op *less;
    bool is_counted;
    size_t own_at, count_at;      /* in scratch */
    uint64_t keys, values, count; /* addresses */
};

static jp_status sort_front(jp_context *ctx, const void *arguments)
{
    const struct front_sort *sort = arguments;
    jp_view keys = jp_array((void *)sort->keys, sort->key);
    jp_view in = sort->is_counted ? jp_counted(keys, jp_array((void *)sort->count, JP_U64)) : keys;
    if (!sort->value)
        return jpi_run_sort(ctx, in, keys, sort->k, *sort->less);
    jp_view values = jp_array((void *)sort->values, sort->value);
    return jpi_run_sort_pairs(ctx, in, values, keys, values, sort->k, *sort->less);
}

static struct jpi_inner_call as_call(const struct front_sort *sort)
{
    return (struct jpi_inner_call){sort->value ? "jp_sort_pairs" : "jp_sort", sort_front, sort};
}

/* The sort shares the scratch that has been carved from `start` on. */
static void plan_front_sort(struct jpi_call *call, struct front_sort *sort, size_t start)
{
    size_t end = call->scratch_bytes;
    call->scratch_bytes = start;
    sort->is_counted = call->is_counted;
    sort->own_at = jpi_carve_inner_call(call, as_call(sort));
    call->scratch_bytes = jpi_max(call->scratch_bytes, end);
    sort->count_at = jpi_carve(call, sort->is_counted, sizeof(uint64_t));
}

static void partition_and_sort(struct jpi_call *call, const struct jpi_selection *selection,
                               jp_partition_at_rank_args plan, bool is_staged, struct front_sort *sort)
{
    plan.front_count = sort->count = sort->is_counted ? call->scratch + sort->count_at : 0;
    launch_partition(call, plan, is_staged);
    sort->keys = jpi_is_array(selection->given_out_keys) ? jpi_array_address(call, selection->given_out_keys)
                                                         : call->scratch + plan.staged;
    sort->values = jpi_array_address(call, selection->given_out_values);
    if (sort->k > 1)
        jpi_make_inner_call(call, as_call(sort), sort->own_at);
}

jp_status jpi_partial_sort_on_cpu(struct jpi_call *call, const struct jpi_selection *selection,
                                  const jp_view *in, const jp_view *out, uint64_t k, const jp_op *less)
{
    struct front_sort sort = {.key = type_of_array(call, selection->out_keys), .k = k, .less = less};
    if (!sort.key) /* the front cannot be read back */
        return jpi_run_sort(call->ctx, *in, *out, call->n, *less);
    jp_partition_at_rank_args plan = plan_whole_partition(call, selection, k - (k > 0));
    plan_front_sort(call, &sort, plan.entries);
    if (jpi_prepare(call))
        partition_and_sort(call, selection, plan, call->in_place, &sort);
    return jpi_finish(call);
}

jp_status jpi_topk_on_cpu(struct jpi_call *call, const struct jpi_selection *selection, uint64_t k,
                          const jp_op *less)
{
    const struct jpi_view *keys = selection->given_out_keys, *values = selection->given_out_values;
    bool stages = keys == selection->out_keys && keys->kind == JPI_VIEW_DISCARD;
    struct front_sort sort = {.key = stages ? descriptor_of(call, keys->type) : type_of_array(call, keys),
                              .value = type_of_array(call, values),
                              .less = less};
    bool can_sort = sort.key && (sort.value || values == &jpi_no_view);
    sort.k = can_sort && k > LARGEST_LISTED_K ? k : 0;
    size_t entry_size = describe(call, can_sort ? &whole : &segmented, selection, true);

    /* The two ways share their scratch. A k that is listed at one n is listed at every smaller n. */
    size_t staged = jpi_carve(call, stages ? sort.k : 0, keys->type->size), start = call->scratch_bytes;
    jp_top_of_segments_args lists = plan_lists(call, selection, entry_size, sort.k ? LARGEST_LISTED_K : k);
    jp_partition_at_rank_args partition = {.n = 0};
    if (sort.k) {
        size_t end = call->scratch_bytes;
        call->scratch_bytes = start;
        partition = plan_partition(call, entry_size, k - 1);
        partition.staged = staged;
        call->scratch_bytes = jpi_max(call->scratch_bytes, end);
    }
    if (can_sort) {
        JPI_PASS_SETTINGS(call, partition, .only_top = true);
        plan_front_sort(call, &sort, start);
    }
    if (!jpi_prepare(call))
        return jpi_finish(call);
    if (sort.k)
        partition_and_sort(call, selection, partition, stages, &sort);
    else
        launch_lists(call, lists, 1);
    return jpi_finish(call);
}
