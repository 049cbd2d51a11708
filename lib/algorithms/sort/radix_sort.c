#include "lib/algorithms/sort/radix_sort.h"

#include "lib/algorithms/sort/sample_sort.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/device/radix_interface.h"

const struct jpi_algorithm jpi_radix_algorithm = {
    "device/radix_sort.h",
    {JPI_KERNEL(onesweep), JPI_KERNEL(rank_keys), JPI_KERNEL(digit_histogram), JPI_KERNEL(scan_histogram),
     JPI_SAMPLE_SORT_KERNELS, JPI_KERNEL(sort_number_groups), JPI_COLUMN_KERNELS, JPI_KERNEL(plan_passes),
     JPI_KERNEL(digit_histogram_back), JPI_KERNEL(onesweep_back)}};

/* A tile's keys, and then its values, pass through shared memory, of which a block may declare 48 KiB. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {256, 180, 1, 45, 2},
    [JPI_FIBERS] = {128, 64, 1, 8, 1},
};

static const struct planning {
    /* The least n that pay for more launches: for a sample sort of one level, and then, for up to 4 passes
     * and for more, for one of several levels and for a plan. */
    unsigned least_sampled_once, least_sampled[2], least_planned[2];
    unsigned sweeping_blocks; /* that take tile after tile; 0 for a block to each */
    unsigned count_bytes;     /* of shared memory, for copies of a block's counts */
    unsigned ranked_items;    /* whose ranking takes as long as a pass */
    unsigned state_bytes;     /* that the tiles' states may always take, before a pass is cut into portions */
} plannings[] = {
    [JPI_AMD] = {1 << 14, {1 << 21, 1 << 14}, {1 << 24, 1 << 22}, 0, 0, 1024, 8 << 20},
    [JPI_NVIDIA] = {1 << 14, {1 << 21, 1 << 14}, {1 << 24, 1 << 21}, 1024, 32 << 10, 4096, 8 << 20},
    [JPI_FIBERS] = {1 << 13, {1 << 16, 1 << 13}, {1 << 13, 1 << 12}, 5, 8 << 10, 128, 48 << 10},
};

enum {
    DIGIT_BITS = 8,
    MOST_COUNTED_BITS = 128,
    LEAST_COPIES = 4,
    MOST_COPIES = 16,
    LARGEST_HELD = 16,
    MOST_TILE_BYTES = 45 << 10,
    MOST_RANKED_BYTES = 32 << 10,
    LARGEST_WINDOW = 16,
    FEWEST_COUNTING_BLOCKS = 128,
    MOST_COUNTING_BLOCKS = 2048,
    MOST_PORTION_ITEMS = (1 << 30) - 1 /* a tile's state holds a count of 30 bits */
};

struct plan {
    struct jpi_bit_range bits;
    unsigned digit_bits;
    uint64_t places, passes, tile_items, tiles;
    uint64_t portions, portion_tiles; /* each launch sweeps one portion, so that all share the same states */
    uint64_t count_step, most_counted, most_blocks, most_ranked;
    bool by_ranks;                  /* one launch of rank_keys stands for all passes */
    bool on_device;                 /* the device chooses among the passes */
    struct jpi_zeroed tables;       /* a counter of tickets, and then the three below */
    size_t choices, starts, states; /* from the tables' start */
    uint64_t condition;             /* as radix_interface.h has it */
    uint64_t tables_at;             /* their address, once they are zeroed */
};

static size_t size_or_0(const struct jpi_type *type)
{
    return type ? type->size : 0;
}

/* The most keys that rank_keys has room for. */
static unsigned most_ranked(const struct plan *plan, size_t largest)
{
    size_t window = sizeof(uint32_t);
    while (window < plan->bits.bytes)
        window *= 2;
    return window <= LARGEST_WINDOW && largest <= LARGEST_HELD ? MOST_RANKED_BYTES / window : 0;
}

static void plan_tiles(struct jpi_call *call, struct plan *plan, const struct jpi_columns *columns)
{
    size_t key_size = columns->keys.carried->size, value_size = size_or_0(columns->values.carried);
    bool large_keys = key_size > LARGEST_HELD, large_values = value_size > LARGEST_HELD;
    /* What is large leaves a 16-bit offset beside each key. For a large key, the cost is in code. */
    size_t beside = large_values ? key_size + sizeof(uint16_t) : value_size;
    size_t held = large_keys ? LARGEST_HELD : jpi_max(key_size, jpi_max(beside, 1));
    struct jpi_workload workload = {JPI_FAMILY_RADIX_SORT, key_size,
                                    size_or_0(jpi_type_or_null(columns->values.out))};
    struct jpi_tuning tuning = jpi_tune(call, workload, tunings[call->target->platform],
                                        (struct jpi_tile_cost){held, MOST_TILE_BYTES / held});
    unsigned items = jpi_thread_items(tuning, held);
    plan->digit_bits = jpi_setting(call, JPI_RADIX_BITS, DIGIT_BITS);
    plan->most_ranked = most_ranked(plan, jpi_max(key_size, value_size));
    /* Blocks that stay make a pass that is left out cost nothing. With values, the loop takes too many
     * registers. */
    plan->most_blocks = value_size ? 0 : plannings[call->target->platform].sweeping_blocks;
    JPI_PASS_SETTINGS(call, radix_pass, .radix_bits = plan->digit_bits, .items = items,
                      .large_keys = large_keys, .large_values = large_values,
                      .persists = plan->most_blocks > 0, .most_ranked = plan->most_ranked);
    plan->tile_items = (uint64_t)tuning.threads * items;
    plan->tiles = jpi_divide_up(call->n, plan->tile_items);
}

static void plan_counting(struct jpi_call *call, struct plan *plan, size_t key_size)
{
    struct jpi_tuning tuning = {call->description->root.threads, 32, 1, 16, 1};
    struct jpi_tile counting = jpi_shape_tile(tuning, key_size, key_size);
    plan->count_step = counting.items;

    /* Fewer copies than the least gain nothing. */
    uint64_t places = jpi_divide_up(jpi_min(8 * plan->bits.bytes, MOST_COUNTED_BITS), plan->digit_bits);
    unsigned copies = MOST_COPIES;
    while (copies > 1 && (copies < LEAST_COPIES || places < 3 ||
                          JP_COUNT_WORDS(places, 1U << plan->digit_bits, copies) * sizeof(uint32_t) >
                              plannings[call->target->platform].count_bytes))
        copies /= 2;
    JPI_PASS_SETTINGS(call, radix_counts, .count_rows = counting.rows, .count_run = counting.run,
                      .count_copies = copies);
    plan->most_counted = copies > 1 ? copies << 15 : 1 << 30;
}

static size_t starts_bytes(const struct plan *plan)
{
    return sizeof(uint64_t) << plan->digit_bits;
}

static void plan_states(struct jpi_call *call, struct plan *plan, size_t key_size)
{
    plan->portions = plan->portion_tiles = plan->tiles;
    if (plan->tiles <= 1 || plan->by_ranks)
        return;
    uint64_t tile_state = sizeof(uint32_t) << plan->digit_bits;
    uint64_t affordable = jpi_max(plannings[call->target->platform].state_bytes,
                                  call->n / 25 * jpi_min(key_size, LARGEST_HELD)) /
                          tile_state;
    uint64_t most_tiles =
        jpi_min(plan->tiles, jpi_max(jpi_min(affordable, MOST_PORTION_ITEMS / plan->tile_items), 1));
    plan->portions = jpi_divide_up(plan->tiles, most_tiles);
    plan->portion_tiles = jpi_divide_up(plan->tiles, plan->portions);
    plan->choices = JPI_SCRATCH_ALIGN;
    plan->starts = jpi_round_up(plan->choices + sizeof(struct jp_radix_plan), JPI_SCRATCH_ALIGN);
    plan->states = plan->starts + (2 + plan->passes) * starts_bytes(plan);
    plan->tables = jpi_carve_zeroed(call, plan->states + most_tiles * tile_state, 1);
    plan->tables.bytes = plan->states + plan->portion_tiles * tile_state;
}

static bool ranking_pays(const struct jpi_call *call, const struct plan *plan)
{
    uint64_t per_pass = plannings[call->target->platform].ranked_items;
    return plan->most_ranked && call->n <= plan->most_ranked &&
           call->n * call->n <= plan->places * per_pass * per_pass;
}

/* A pass cannot write where it reads, so a sort in place needs an even number. The extra one has no bits. */
static struct plan make_plan(struct jpi_call *call, const struct jpi_columns *columns,
                             struct jpi_bit_range bits, bool even, bool may_rank)
{
    struct plan plan = {bits, .on_device = false};
    plan_tiles(call, &plan, columns);
    plan_counting(call, &plan, columns->keys.carried->size);
    plan.places = jpi_divide_up(bits.end - bits.begin, plan.digit_bits);
    plan.passes = plan.places + (even && plan.places % 2);
    plan.by_ranks = may_rank && ranking_pays(call, &plan);
    return plan;
}

static uint64_t choices_at(const struct plan *plan)
{
    return plan->on_device ? plan->tables_at + plan->choices : 0;
}

/* `back` says that the keys come from the back views, here and below. */
static void launch_counting(struct jpi_call *call, struct plan *plan, bool back, uint64_t keys)
{
    if (plan->tiles <= 1)
        return;
    uint64_t zeroed = jpi_zeroed(call, plan->tables);
    plan->tables_at = JP_ZEROED_ADDRESS(zeroed);
    uint64_t least = jpi_min(plan->tile_items, jpi_divide_up(call->n, FEWEST_COUNTING_BLOCKS));
    uint64_t per_block =
        jpi_max(jpi_min(jpi_divide_up(call->n, MOST_COUNTING_BLOCKS), plan->most_counted), least);
    per_block = jpi_round_up(per_block, plan->count_step);
    uint64_t counts = plan->tables_at + plan->starts + 2 * starts_bytes(plan),
             bits = plan->bits.end - plan->bits.begin;
    uint64_t at_once =
        bits <= MOST_COUNTED_BITS ? bits : MOST_COUNTED_BITS / plan->digit_bits * plan->digit_bits;
    for (uint64_t done = 0; done < bits; done += at_once) {
        jp_digit_histogram_args args = {.n = call->n,
                                        .per_block = per_block,
                                        .keys = keys,
                                        .counts = counts + done / plan->digit_bits * starts_bytes(plan),
                                        .first_bit = plan->bits.begin + done,
                                        .bits = jpi_min(bits - done, at_once),
                                        .condition = plan->condition,
                                        .tables = zeroed};
        if (back)
            JPI_LAUNCH_WITH(call, digit_histogram_back, jpi_divide_up(call->n, per_block), args);
        else
            JPI_LAUNCH_WITH(call, digit_histogram, jpi_divide_up(call->n, per_block), args);
    }
    JPI_LAUNCH(call, scan_histogram, plan->places, .n = call->n, .counts = counts, .plan = choices_at(plan));
    if (plan->on_device)
        JPI_LAUNCH(call, plan_passes, 1, .plan = choices_at(plan), .condition = plan->condition,
                   .passes = plan->passes, .counted_places = plan->places);
}

static void launch_pass(struct jpi_call *call, const struct plan *plan, bool back, uint64_t pass,
                        struct jp_places from, struct jp_places to)
{
    uint64_t blocks =
        plan->most_blocks ? jpi_min(plan->portion_tiles, plan->most_blocks) : plan->portion_tiles;
    jp_onesweep_args args = {.n = call->n,
                             .portions = plan->portions,
                             .tiles = plan->portion_tiles,
                             .begin_bit = plan->bits.begin,
                             .end_bit = plan->bits.end,
                             .pass = pass,
                             .plan = choices_at(plan),
                             .counter = plan->tables_at,
                             .tile_states = plan->tables_at + plan->states,
                             .starts = plan->tables_at + plan->starts,
                             .from = from,
                             .to = to};
    for (; args.portion < plan->portions; args.portion++) {
        if (back)
            JPI_LAUNCH_WITH(call, onesweep_back, blocks, args);
        else
            JPI_LAUNCH_WITH(call, onesweep, blocks, args);
    }
}

static void launch_ranking(struct jpi_call *call, struct jpi_bit_range bits, struct jp_places from,
                           struct jp_places to)
{
    JPI_LAUNCH(call, rank_keys, jpi_divide_up(call->n, call->target->wave_size), .n = call->n,
               .first_bit = bits.begin, .bits = bits.end - bits.begin, .from = from, .to = to);
}

static void launch_passes(struct jpi_call *call, struct plan *plan, struct jp_route route)
{
    launch_counting(call, plan, false, route.from.keys);
    for (uint64_t pass = 0; pass < plan->passes; pass++) {
        struct jp_places to = jpi_stage_output(&route, plan->passes - 1 - pass);
        launch_pass(call, plan, false, pass, route.from, to);
        route.from = to;
    }
}

/* For lone keys of four digits, the passes take less time than two levels of splitters. So there the sample
 * sort may decline, and the passes follow it, provided that few blocks have to learn that they are idle. */
static bool may_decline(const struct plan *plan, const struct jpi_sample_sort *samples)
{
    return plan->places <= 4 && plan->most_blocks && samples->levels > 1;
}

/* Whether examining the keys pays, by samples or else by their digits' counts. */
static bool examining_pays(struct jpi_call *call, const struct plan *plan,
                           const struct jpi_sample_sort *samples)
{
    const struct planning *planning = &plannings[call->target->platform];
    unsigned least = !samples->can_run || may_decline(plan, samples)
                         ? planning->least_planned[plan->places > 4]
                     : samples->levels == 1 ? planning->least_sampled_once
                                            : planning->least_sampled[plan->places > 4];
    return !plan->by_ranks && plan->places >= 4 &&
           call->n >= jpi_setting(call, JPI_PLANNING_THRESHOLD, least);
}

void jpi_radix_sort(struct jpi_call *call, struct jpi_columns *columns, struct jpi_bit_range bits)
{
    /* Keys of one byte take one pass anyway, and each pass reads large keys whole. */
    const struct jpi_type *key = columns->keys.out->type;
    enum jp_carrying carrying = jpi_choose_carrying(key, jpi_type_or_null(columns->values.out));
    jpi_pass_columns(call, columns,
                     key->size == 1 || carrying == JP_CARRY_INDICES ? JP_CARRY_ITEMS : carrying);
    bool in_place = call->in_place && columns->carrying == JP_CARRY_ITEMS;
    struct plan plan = make_plan(call, columns, bits, in_place, true);
    struct jpi_sample_sort samples = jpi_plan_number_samples(call, columns, bits);
    bool examines = examining_pays(call, &plan, &samples);
    plan.on_device = examines && plan.passes <= JP_MOST_PLANNED_PASSES && plan.tiles > 1;
    size_t declined = jpi_carve(call, plan.tiles > 1 && !plan.by_ranks, sizeof(uint32_t));
    size_t tables = call->scratch_bytes;
    plan_states(call, &plan, columns->keys.carried->size);
    if (!plan.by_ranks)
        jpi_carve_sample_sort(call, &samples, tables);
    jpi_carve_columns(call, columns, plan.passes);
    if (!jpi_prepare(call))
        return;
    struct jp_route route = jpi_open_route(call, columns);
    if (plan.by_ranks) {
        launch_ranking(call, bits, route.from, in_place ? route.spare : route.to);
        if (in_place)
            launch_ranking(call, (struct jpi_bit_range){0}, route.spare, route.to);
    } else if (examines && samples.can_run) {
        if (plan.on_device && may_decline(&plan, &samples))
            samples.declined = plan.condition = call->scratch + declined;
        jpi_launch_sample_sort(call, &samples, &route);
        if (plan.condition)
            launch_passes(call, &plan, route);
    } else {
        launch_passes(call, &plan, route);
    }
    jpi_close_route(call, columns);
}

unsigned jpi_radix_sort_between(struct jpi_call *call, struct jpi_columns *columns,
                                const struct jpi_columns *back, int first_side, struct jpi_bit_range bits)
{
    jpi_pass_columns(call, columns, JP_CARRY_ITEMS);
    if (back) {
        jpi_pass_view(call, "back_keys", back->keys.in);
        jpi_pass_view(call, "back_values", back->values.in);
        jpi_pass_view(call, "back_out_keys", back->keys.out);
        jpi_pass_view(call, "back_out_values", back->values.out);
    }
    struct plan plan = make_plan(call, columns, bits, false, !back);
    plan_states(call, &plan, columns->keys.carried->size);
    JPI_PASS_SETTINGS(call, sample_sort, .scatter_items = 0);
    if (!jpi_prepare(call))
        return 0;
    struct jp_places sides[2] = {jpi_input_places(call, columns), jpi_output_places(call, columns)};
    if (plan.by_ranks) {
        launch_ranking(call, bits, sides[first_side], sides[!first_side]);
        return 1;
    }
    launch_counting(call, &plan, back && first_side, sides[first_side].keys);
    for (uint64_t pass = 0, side = first_side; pass < plan.passes; pass++, side = !side)
        launch_pass(call, &plan, back && side, pass, sides[side], sides[!side]);
    return plan.passes;
}
