#include "lib/algorithms/top_k/by_rank.h"

#include "lib/algorithms/columns.h"
#include "lib/algorithms/look_back.h"

/* The threads of both must be those of selection.c. */
static const struct jpi_tuning split_tunings[] = {
    [JPI_AMD] = {256, 64, 1, 32, 1},
    [JPI_NVIDIA] = {256, 128, 1, 32, 1},
    [JPI_FIBERS] = {128, 64, 1, 16, 1},
};
static const struct jpi_tuning arrange_tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {256, 176, 1, 44, 4},
    [JPI_FIBERS] = {128, 64, 1, 16, 1},
};

/* Pivots lie 5 standard deviations from the wanted rank, and what they keep stays within 5 more of its mean:
 * so within 1 / shrink of what came in. A level then fails about once in a million. */
enum { DEVIATIONS = 5, LEAST_SAMPLE_RATIO = 4 };
static const struct jpi_sampling samplings[] = {
    [JPI_AMD] = {1 << 14, 20},
    [JPI_NVIDIA] = {1 << 14, 20},
    [JPI_FIBERS] = {1 << 11, 6},
};

enum { ENTRIES_TO_A_THREAD = 12, LARGEST_SORTED_PAIR = 80, MOVED_TO_A_BLOCK = 1 << 15 };

static uint64_t room_after(const struct jpi_by_rank *plan, uint64_t count)
{
    return count / plan->sampling.shrink + plan->selection.capacity;
}

static void plan_tiles(struct jpi_call *call, struct jpi_by_rank *plan)
{
    size_t key_size = plan->keys.out->type->size;
    size_t value_size = plan->values.out == &jpi_no_view ? 0 : plan->values.out->type->size;
    plan->indirect = key_size + value_size > LARGEST_SORTED_PAIR;
    struct jpi_tuning splitting =
        jpi_tune(call, (struct jpi_workload){JPI_FAMILY_TOPK, key_size, 0},
                 split_tunings[call->target->platform], (struct jpi_tile_cost){key_size, UINT64_MAX});
    struct jpi_tile split = jpi_shape_tile(splitting, key_size, key_size);
    plan->split_items = split.items;
    JPI_PASS_SETTINGS(call, split, .split_rows = split.rows, .split_run = split.run,
                      .indirect = plan->indirect);
    /* Each index costs a call of the comparator, so tiles of them are small. */
    if (plan->indirect) {
        key_size = LARGEST_SORTED_PAIR;
        value_size = 0;
    }
    struct jpi_tuning arranging = arrange_tunings[call->target->platform];
    jpi_set_block(call, arranging.threads, jpi_column_resident(arranging, key_size + value_size));
    struct jpi_column_tile tile = jpi_pass_column_tile(call, arranging, key_size, value_size, 0);
    plan->arrange_tiles = jpi_divide_up(call->n, tile.items);
}

static void plan_levels(struct jpi_call *call, struct jpi_by_rank *plan)
{
    plan->sampling = samplings[call->target->platform];
    JPI_PASS_SETTINGS(call, narrowing, .samples = plan->sampling.samples, .deviations = DEVIATIONS);
    for (uint64_t count = call->n; count > (uint64_t)LEAST_SAMPLE_RATIO * plan->sampling.samples;
         plan->levels++)
        count = room_after(plan, count);
    plan->states = jpi_carve(call, plan->levels + 1, JP_LEVEL_BYTES);
    plan->samples =
        jpi_carve(call, plan->levels ? 2 * plan->sampling.samples : 0, plan->selection.entry_size);
}

/* An array that is worked on in place is sorted once it is back, with its staging as the spare. */
static void carve_column(struct jpi_call *call, const struct jpi_by_rank *plan,
                         struct jpi_arranged_column *column)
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
static void carve_buffers(struct jpi_call *call, struct jpi_by_rank *plan)
{
    size_t start = call->scratch_bytes;
    uint64_t count = call->n;
    for (uint64_t level = 0; level < jpi_min(plan->levels, 2); level++)
        plan->kept[level] = jpi_carve(call, count = room_after(plan, count), plan->selection.entry_size);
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
static uint64_t launch_search(struct jpi_call *call, const struct jpi_by_rank *plan)
{
    uint64_t count = call->n, entries = 0, here = call->scratch + plan->states;
    for (uint64_t level = 0;; level++, here += JP_LEVEL_BYTES) {
        JPI_LAUNCH(call, choose, level < plan->levels ? 2 : 1, .n = call->n, .rank = plan->rank,
                   .level = here, .entries = entries, .room = count,
                   .samples = call->scratch + plan->samples);
        if (level == plan->levels)
            return here;
        uint64_t kept = call->scratch + plan->kept[level % 2], tile = plan->split_items;
        if (level > 0)
            tile = jpi_min(tile, (uint64_t)ENTRIES_TO_A_THREAD * plan->selection.threads);
        JPI_LAUNCH(call, split, jpi_divide_up(count, tile), .level = here, .tile_items = tile,
                   .entries = entries, .kept = kept, .room = room_after(plan, count));
        entries = kept;
        count = room_after(plan, count);
    }
}

static void launch_arrange(struct jpi_call *call, const struct jpi_by_rank *plan, uint64_t found,
                           struct jp_places to, uint64_t front_to)
{
    JPI_LAUNCH(call, arrange, plan->arrange_tiles, .n = call->n, .limit = plan->written, .last_level = found,
               .tile_states = jpi_zeroed(call, plan->look_back), .to = to, .front_to = front_to);
}

static void launch_sort(struct jpi_call *call, const struct jpi_by_rank *plan, struct jp_places at)
{
    struct jp_places spare = {call->scratch + plan->keys.spare, call->scratch + plan->values.spare};
    if (plan->sorted > 1)
        jpi_launch_merge_sort(call, &plan->sort,
                              &(struct jp_route){.from = at, .spare = spare, .second = at, .to = at});
}

static void launch_deliver(struct jpi_call *call, const struct jpi_by_rank *plan, uint64_t found,
                           struct jp_places from)
{
    if (from.keys || from.values)
        JPI_LAUNCH(call, deliver, jpi_divide_up(plan->written, plan->split_items), .count = plan->written,
                   .last_level = found, .from = from);
}

static void arrange_indices(struct jpi_call *call, const struct jpi_by_rank *plan, uint64_t found)
{
    struct jp_places indices = {call->scratch + plan->keys.arranged, 0};
    struct jp_places copy = {call->in_place ? call->scratch + plan->keys.spare : 0, 0};
    uint64_t per_block =
        jpi_divide_up(MOVED_TO_A_BLOCK, plan->keys.out->type->size + plan->values.out->type->size);
    if (!jpi_is_array(plan->keys.out))
        per_block = jpi_max(per_block, plan->selection.threads);
    launch_arrange(call, plan, found, indices, 0);
    launch_sort(call, plan, indices);
    JPI_LAUNCH(call, follow_indices, jpi_divide_up(plan->written, per_block), .count = plan->written,
               .per_block = per_block, .indices = indices.keys, .keys_to = copy.keys);
    launch_deliver(call, plan, found, copy);
}

static void arrange_items(struct jpi_call *call, const struct jpi_by_rank *plan, uint64_t found)
{
    struct jp_places out = {jpi_array_address(call, plan->keys.out),
                            jpi_array_address(call, plan->values.out)};
    struct jp_places staged = {plan->keys.staged ? call->scratch + plan->keys.arranged : 0,
                               plan->values.staged ? call->scratch + plan->values.arranged : 0};
    struct jp_places to = {staged.keys ? staged.keys : out.keys, staged.values ? staged.values : out.values};
    bool same_array = call->in_place && jpi_is_array(plan->keys.out);
    launch_arrange(call, plan, found, to, same_array && plan->selection.holds_keys ? out.keys : 0);
    if (!same_array)
        launch_sort(call, plan, to);
    launch_deliver(call, plan, found, staged);
    if (same_array)
        launch_sort(call, plan, out);
}

void jpi_plan_by_rank(struct jpi_call *call, struct jpi_by_rank *plan, enum jpi_rank_goal goal, size_t k,
                      struct jpi_selection selection)
{
    *plan = (struct jpi_by_rank){.selection = selection,
                                 .sorted = goal == JPI_NTH_ELEMENT ? 0 : jpi_min(k, call->n),
                                 .keys.out = selection.out_keys,
                                 .values.out = selection.out_values};
    plan->rank = goal == JPI_NTH_ELEMENT ? k : plan->sorted - (plan->sorted > 0);
    plan->written = goal == JPI_TOP_K ? plan->sorted : call->n;
    JPI_PASS_SETTINGS(call, arrange, .only_top = goal == JPI_TOP_K);
    plan_tiles(call, plan);
    plan->look_back = jpi_plan_look_back(call, plan->arrange_tiles, sizeof(uint64_t));
    plan_levels(call, plan);
    if (goal != JPI_NTH_ELEMENT) {
        size_t record_size = jpi_record_size(plan->indirect ? JP_CARRY_INDICES : JP_CARRY_ITEMS,
                                             plan->keys.out->type, jpi_type_or_null(plan->values.out));
        plan->sort =
            jpi_plan_merge_sort(call, jpi_merge_tuning(call), record_size, false, plan->sorted, NULL);
    }
    carve_buffers(call, plan);
}

void jpi_launch_by_rank(struct jpi_call *call, const struct jpi_by_rank *plan)
{
    if (plan->written)
        (plan->indirect ? arrange_indices : arrange_items)(call, plan, launch_search(call, plan));
}
