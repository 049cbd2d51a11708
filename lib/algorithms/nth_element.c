/* jp_nth_element, and jp_partial_sort and jp_topk, which go on to sort what it puts at the front. */
#include "lib/algorithms/best.h"
#include "lib/algorithms/columns.h"
#include "lib/algorithms/look_back.h"
#include "lib/algorithms/merge_sort.h"

enum { CHOOSE, SPLIT, CLEAR, ARRANGE, DELIVER, FOLLOW_INDICES, FIRST_SORT_KERNEL };
/* clang-format off */
#define KERNELS {"choose", 7}, {"split", 5}, {"clear", 3}, {"arrange", 7}, {"deliver", 4}, {"follow_indices", 4}
/* clang-format on */
static const struct jpi_algorithm selecting = {"device/nth_element.h", {KERNELS}};
static const struct jpi_algorithm sorting = {"device/partial_sort.h", {KERNELS, JPI_MERGE_SORT_KERNELS}};

/* The threads of both must be those of best.c. */
static const struct jpi_tuning split_tunings[] = {
    [JPI_AMD] = {256, 64, 1, 32, 1},
    [JPI_NVIDIA] = {256, 128, 1, 32, 1},
    [JPI_SERIAL] = {1, 1 << 16, 1, 1 << 14, 1},
    [JPI_FIBERS] = {128, 64, 1, 16, 1},
};
static const struct jpi_tuning arrange_tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {256, 176, 1, 44, 4},
    [JPI_SERIAL] = {1, 1 << 14, 1, 1 << 13, 1},
    [JPI_FIBERS] = {128, 64, 1, 16, 1},
};

/* Pivots lie 5 standard deviations from the wanted rank, and what they keep stays within 5 more of its mean:
 * so within 1 / shrink of what came in. A level then fails about once in a million. */
enum { DEVIATIONS = 5, LEAST_SAMPLE_RATIO = 4 };
static const struct sampling {
    unsigned samples, shrink;
} samplings[] = {
    [JPI_AMD] = {1 << 14, 20},
    [JPI_NVIDIA] = {1 << 14, 20},
    [JPI_SERIAL] = {1 << 14, 20},
    [JPI_FIBERS] = {1 << 11, 6},
};

enum { LEVEL_BYTES = 128, ENTRIES_TO_A_THREAD = 12, LARGEST_SORTED_PAIR = 80, MOVED_TO_A_BLOCK = 1 << 15 };

enum goal { NTH_ELEMENT, PARTIAL_SORT, TOP_K };

/* Keys or values on their way out. */
struct column {
    const struct jpi_view *out;
    bool staged;            /* arranged in scratch, and not in the output */
    size_t arranged, spare; /* in scratch */
};

struct plan {
    struct jpi_selection selection;
    struct sampling sampling;
    uint64_t rank, written, sorted; /* of the entry to find; how many items go out, and of those in order */
    bool from_start;                /* the last block of the search writes them all */
    bool indirect;                  /* indices are arranged and sorted in place of the keys */
    uint64_t split_items, arrange_tiles, levels;
    size_t states, samples, kept[2];
    struct column keys, values;
    struct jpi_zeroed look_back;
    struct jpi_merge_sort sort;
};

static uint64_t room_after(const struct plan *plan, uint64_t count)
{
    return count / plan->sampling.shrink + plan->selection.capacity;
}

static void plan_tiles(struct jpi_call *call, struct plan *plan)
{
    size_t key_size = plan->keys.out->type->size;
    size_t value_size = plan->values.out == &jpi_no_view ? 0 : plan->values.out->type->size;
    plan->indirect = key_size + value_size > LARGEST_SORTED_PAIR;
    struct jpi_tuning splitting =
        jpi_tune(call, (struct jpi_workload){JPI_FAMILY_TOPK, key_size, 0},
                 split_tunings[call->target->platform], (struct jpi_tile_cost){key_size, UINT64_MAX});
    struct jpi_tile split = jpi_shape_tile(call, splitting, key_size, key_size);
    plan->split_items = split.items;
    jpi_pass_setting(call, "split_rows", split.rows);
    jpi_pass_setting(call, "split_run", split.run);
    jpi_pass_setting(call, "indirect", plan->indirect);
    /* Each index costs a call of the comparator, so tiles of them are small. */
    if (plan->indirect) {
        key_size = LARGEST_SORTED_PAIR;
        value_size = 0;
    }
    struct jpi_tuning arranging = arrange_tunings[call->target->platform];
    jpi_set_block(call, arranging.threads, jpi_column_resident(arranging, key_size + value_size));
    struct jpi_column_tile tile = jpi_pass_column_tile(call, arranging, key_size, value_size, 0);
    plan->arrange_tiles = plan->from_start ? 0 : jpi_divide_up(call->n, tile.items);
    plan->look_back = jpi_plan_look_back(call, plan->arrange_tiles, sizeof(uint64_t));
}

static void plan_levels(struct jpi_call *call, struct plan *plan)
{
    plan->sampling = samplings[call->target->platform];
    jpi_pass_setting(call, "samples", plan->sampling.samples);
    jpi_pass_setting(call, "deviations", DEVIATIONS);
    jpi_pass_setting(call, "level_bytes", LEVEL_BYTES);
    for (uint64_t count = call->n; count > (uint64_t)LEAST_SAMPLE_RATIO * plan->sampling.samples;
         plan->levels++)
        count = room_after(plan, count);
    plan->states = jpi_carve(call, plan->levels + 1, LEVEL_BYTES);
    plan->samples =
        jpi_carve(call, plan->levels ? 2 * plan->sampling.samples : 0, plan->selection.entry_size);
}

/* An array that is worked on in place is sorted once it is back, with its staging as the spare. */
static void carve_column(struct jpi_call *call, const struct plan *plan, struct column *column)
{
    if (column->out == &jpi_no_view)
        return;
    size_t size = column->out->type->size;
    bool plain = jpi_is_array(column->out);
    column->staged = !plain || call->in_place;
    column->arranged = jpi_carve(call, column->staged ? plan->written : 0, size);
    column->spare = plain && column->staged ? column->arranged : jpi_carve(call, plan->sorted, size);
}

/* The levels' entries are dead by the time that anything is arranged, and the sort's spare by the time that
 * large keys are copied. So they share their scratch. */
static void carve_buffers(struct jpi_call *call, struct plan *plan)
{
    size_t start = call->scratch_bytes;
    uint64_t count = call->n;
    for (uint64_t level = 0; level < jpi_min(plan->levels, 2); level++)
        plan->kept[level] = jpi_carve(call, count = room_after(plan, count), plan->selection.entry_size);
    if (plan->from_start)
        return;
    size_t end = call->scratch_bytes;
    call->scratch_bytes = start;
    if (plan->indirect) {
        plan->keys.arranged = jpi_carve(call, plan->written, sizeof(uint64_t));
        plan->keys.spare = call->in_place ? jpi_carve(call, plan->written, plan->keys.out->type->size)
                                          : jpi_carve(call, plan->sorted, sizeof(uint64_t));
    } else {
        carve_column(call, plan, &plan->keys);
        carve_column(call, plan, &plan->values);
    }
    call->scratch_bytes = jpi_max(call->scratch_bytes, end);
}

/* Gives the address of the last level, which has the entry. */
static uint64_t launch_search(struct jpi_call *call, const struct plan *plan)
{
    uint64_t count = call->n, entries = 0, here = call->scratch + plan->states;
    for (uint64_t level = 0;; level++, here += LEVEL_BYTES) {
        jpi_launch(call, CHOOSE, level < plan->levels ? 2 : 1,
                   JPI_WORDS(call->n, plan->rank, plan->from_start, here, entries, count,
                             call->scratch + plan->samples));
        if (level == plan->levels)
            return here;
        uint64_t kept = call->scratch + plan->kept[level % 2], tile = plan->split_items;
        if (level > 0 && plan->selection.threads > 1)
            tile = jpi_min(tile, (uint64_t)ENTRIES_TO_A_THREAD * plan->selection.threads);
        jpi_launch(call, SPLIT, jpi_divide_up(count, tile),
                   JPI_WORDS(here, tile, entries, kept, room_after(plan, count)));
        entries = kept;
        count = room_after(plan, count);
    }
}

static void launch_arrange(struct jpi_call *call, const struct plan *plan, uint64_t found,
                           struct jpi_places to, uint64_t front_to)
{
    uint64_t states = jpi_zeroed(call, CLEAR, plan->look_back);
    jpi_launch(call, ARRANGE, plan->arrange_tiles,
               JPI_WORDS(call->n, plan->written, found, states, to.keys, to.values, front_to));
}

static void launch_sort(struct jpi_call *call, const struct plan *plan, struct jpi_places at)
{
    struct jpi_places spare = {call->scratch + plan->keys.spare, call->scratch + plan->values.spare};
    if (plan->sorted > 1)
        jpi_launch_merge_sort(call, &plan->sort, &(struct jpi_route){at, spare, at, at});
}

static void launch_deliver(struct jpi_call *call, const struct plan *plan, uint64_t found,
                           struct jpi_places from)
{
    jpi_launch(call, DELIVER, from.keys || from.values ? jpi_divide_up(plan->written, plan->split_items) : 0,
               JPI_WORDS(plan->written, found, from.keys, from.values));
}

static void arrange_indices(struct jpi_call *call, const struct plan *plan, uint64_t found)
{
    struct jpi_places indices = {call->scratch + plan->keys.arranged, 0};
    struct jpi_places copy = {call->in_place ? call->scratch + plan->keys.spare : 0, 0};
    uint64_t per_block =
        jpi_divide_up(MOVED_TO_A_BLOCK, plan->keys.out->type->size + plan->values.out->type->size);
    if (!jpi_is_array(plan->keys.out))
        per_block = jpi_max(per_block, plan->selection.threads);
    launch_arrange(call, plan, found, indices, 0);
    launch_sort(call, plan, indices);
    jpi_launch(call, FOLLOW_INDICES, jpi_divide_up(plan->written, per_block),
               JPI_WORDS(plan->written, per_block, indices.keys, copy.keys));
    launch_deliver(call, plan, found, copy);
}

static void arrange_items(struct jpi_call *call, const struct plan *plan, uint64_t found)
{
    struct jpi_places out = {jpi_array_address(call, plan->keys.out),
                             jpi_array_address(call, plan->values.out)};
    struct jpi_places staged = {plan->keys.staged ? call->scratch + plan->keys.arranged : 0,
                                plan->values.staged ? call->scratch + plan->values.arranged : 0};
    struct jpi_places to = {staged.keys ? staged.keys : out.keys, staged.values ? staged.values : out.values};
    bool same_array = call->in_place && jpi_is_array(plan->keys.out);
    launch_arrange(call, plan, found, to, same_array && plan->selection.holds_keys ? out.keys : 0);
    if (!same_array)
        launch_sort(call, plan, to);
    launch_deliver(call, plan, found, staged);
    if (same_array)
        launch_sort(call, plan, out);
}

/* `k` is nth, for nth_element. */
static jp_status select_by_rank(jp_context *ctx, const char *function, enum goal goal, const jp_view *keys,
                                const jp_view *values, const jp_view *out_keys, const jp_view *out_values,
                                size_t n, size_t k, const jp_op *less)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, function, goal == NTH_ELEMENT ? &selecting : &sorting, n))
        return jpi_finish(&call);
    if (goal == NTH_ELEMENT && n && k >= n)
        jpi_refuse(&call, JP_ERROR_ARGUMENT, "nth is %zu, and must be less than n, which is %zu", k, n);
    else if (goal == PARTIAL_SORT && k > n)
        jpi_refuse(&call, JP_ERROR_ARGUMENT, "k is %zu, and must be at most n, which is %zu", k, n);
    else if (goal == TOP_K)
        jpi_limit_count(&call, "k", k);

    struct plan plan = {.sorted = goal == NTH_ELEMENT ? 0 : jpi_min(k, n)};
    plan.rank = goal == NTH_ELEMENT ? k : plan.sorted - (plan.sorted > 0);
    plan.written = goal == TOP_K ? plan.sorted : n;
    struct jpi_selection_keys how = {"in", "out", JPI_IN_PLACE, JPI_WRITE, plan.written};
    if (goal == TOP_K)
        how = (struct jpi_selection_keys){"keys", "out_keys", JPI_READ, JPI_WRITE, plan.written};
    plan.selection = jpi_pass_selection(&call, how, keys, values, out_keys, out_values, less);
    call.in_place &= goal != TOP_K;
    plan.keys.out = plan.selection.out_keys;
    plan.values.out = plan.selection.out_values;
    plan.from_start = goal == TOP_K && plan.written <= plan.selection.capacity / 2;
    jpi_pass_setting(&call, "only_best", goal == TOP_K);

    plan_tiles(&call, &plan);
    plan_levels(&call, &plan);
    if (goal != NTH_ELEMENT) {
        size_t record_size = jpi_record_size(plan.indirect ? JP_CARRY_INDICES : JP_CARRY_ITEMS,
                                             plan.keys.out->type, jpi_type_or_null(plan.values.out));
        plan.sort = jpi_plan_merge_sort(&call, FIRST_SORT_KERNEL, jpi_merge_tuning(&call), record_size, false,
                                        plan.sorted, NULL);
    }
    carve_buffers(&call, &plan);
    if (jpi_prepare(&call) && plan.written) {
        uint64_t found = launch_search(&call, &plan);
        if (!plan.from_start)
            (plan.indirect ? arrange_indices : arrange_items)(&call, &plan, found);
    }
    return jpi_finish(&call);
}

jp_status jp_nth_element(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t nth, jp_op less)
{
    return select_by_rank(ctx, __func__, NTH_ELEMENT, &in, &JP_NONE, &out, &JP_NONE, n, nth, &less);
}

jp_status jp_partial_sort(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t k, jp_op less)
{
    return select_by_rank(ctx, __func__, PARTIAL_SORT, &in, &JP_NONE, &out, &JP_NONE, n, k, &less);
}

jp_status jp_topk(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys, jp_view out_values,
                  size_t n, size_t k, jp_op less)
{
    return select_by_rank(ctx, __func__, TOP_K, &keys, &values, &out_keys, &out_values, n, k, &less);
}
