#include "lib/algorithms/radix_sort.h"

#include "lib/algorithms/tiles.h"

enum { COUNT_DIGITS = JPI_COLUMN_KERNEL_COUNT, PLACE_DIGITS, SWEEP, COUNT_BACK, SWEEP_BACK };
const struct jpi_algorithm jpi_radix_algorithm = {"device/radix_sort.h",
                                                  {JPI_COLUMN_KERNELS,
                                                   {"count_digits", 6},
                                                   {"place_digits", 1},
                                                   {"sweep", 13},
                                                   {"count_back", 6},
                                                   {"sweep_back", 13}}};

/* A tile's keys, and then its values, pass through shared memory, of which a block may declare 48 KiB. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {256, 180, 1, 45, 2},
    [JPI_SERIAL] = {1, 1 << 15, 1, 1 << 13, 1},
    [JPI_FIBERS] = {128, 64, 1, 8, 1},
};

enum {
    DIGIT_BITS = 8,
    RADIX = 1 << DIGIT_BITS,
    STARTS_BYTES = RADIX * sizeof(uint64_t),
    MOST_COUNTED_BITS = 128,
    LARGEST_HELD = 16,
    MOST_COUNTING_BLOCKS = 2048,
    MOST_PORTION_ITEMS = (1 << 30) - 1, /* a tile's state holds a count of 30 bits */
    AMPLE_STATE_BYTES = 8 << 20
};

struct plan {
    struct jpi_bit_range bits;
    uint64_t passes, tile_items, tiles;
    uint64_t portions, portion_tiles; /* each launch sweeps one portion, so that all share the same states */
    uint64_t count_step;
    size_t counter, counts, states, states_end, portion_starts;
};

static void plan_tiles(struct jpi_call *call, struct plan *plan, const struct jpi_columns *columns)
{
    struct jpi_tuning tuning = tunings[call->target->platform];
    size_t key_size = columns->keys.carried->size;
    size_t value_size = columns->values.carried ? columns->values.carried->size : 0;
    bool large_keys = key_size > LARGEST_HELD, large_values = value_size > LARGEST_HELD;
    /* What is large leaves a 16-bit offset beside each key. For a large key, the cost is in code. */
    size_t beside = large_values ? key_size + sizeof(uint16_t) : value_size;
    size_t held = large_keys ? LARGEST_HELD : jpi_max(key_size, jpi_max(beside, 1));
    unsigned items = jpi_thread_items(tuning, held);
    jpi_set_block(call, tuning.threads, tuning.resident);
    jpi_pass_setting(call, "items", items);
    jpi_pass_setting(call, "large_keys", large_keys);
    jpi_pass_setting(call, "large_values", large_values);
    plan->tile_items = (uint64_t)tuning.threads * items;
    plan->tiles = jpi_divide_up(call->n, plan->tile_items);

    struct jpi_tile counting =
        jpi_shape_tile(call, (struct jpi_tuning){tuning.threads, 32, 1, 16, 1}, key_size, key_size);
    jpi_pass_setting(call, "count_rows", counting.rows);
    jpi_pass_setting(call, "count_run", counting.run);
    plan->count_step = counting.items;
}

static void plan_states(struct jpi_call *call, struct plan *plan, size_t key_size)
{
    plan->portions = plan->portion_tiles = plan->tiles;
    if (plan->tiles <= 1)
        return;
    uint64_t tile_state = RADIX * sizeof(uint32_t);
    uint64_t affordable =
        jpi_max(AMPLE_STATE_BYTES, call->n / 25 * jpi_min(key_size, LARGEST_HELD)) / tile_state;
    uint64_t most_tiles = jpi_min(plan->tiles, jpi_min(affordable, MOST_PORTION_ITEMS / plan->tile_items));
    plan->portions = jpi_divide_up(plan->tiles, most_tiles);
    plan->portion_tiles = jpi_divide_up(plan->tiles, plan->portions);
    plan->counter = jpi_carve(call, 1, sizeof(uint64_t));
    plan->counts = jpi_carve(call, plan->passes, STARTS_BYTES);
    plan->states = jpi_carve(call, most_tiles, tile_state);
    plan->states_end = plan->states + plan->portion_tiles * tile_state;
    plan->portion_starts = jpi_carve(call, 2, STARTS_BYTES);
}

/* A pass cannot write where it reads, so a sort in place needs an even number. The extra one has no bits. */
static struct plan make_plan(struct jpi_call *call, const struct jpi_columns *columns,
                             struct jpi_bit_range bits, bool even)
{
    struct plan plan = {bits, .passes = jpi_divide_up(bits.end - bits.begin, DIGIT_BITS)};
    plan.passes += even && plan.passes % 2;
    plan_tiles(call, &plan, columns);
    plan_states(call, &plan, columns->keys.carried->size);
    return plan;
}

static void launch_counting(struct jpi_call *call, const struct plan *plan, unsigned kernel, uint64_t keys)
{
    if (plan->tiles <= 1)
        return;
    /* A block counts in 32 bits. */
    uint64_t per_block =
        jpi_max(jpi_min(jpi_divide_up(call->n, MOST_COUNTING_BLOCKS), 1 << 30), plan->tile_items);
    per_block = jpi_round_up(per_block, plan->count_step);
    uint64_t counts = call->scratch + plan->counts;
    jpi_launch_clear(call, JPI_CLEAR, call->scratch + plan->counter, plan->states_end - plan->counter);
    for (uint64_t done = 0, bits = plan->bits.end - plan->bits.begin; done < bits; done += MOST_COUNTED_BITS)
        jpi_launch(call, kernel, jpi_divide_up(call->n, per_block),
                   JPI_WORDS(call->n, per_block, keys, counts + done / DIGIT_BITS * STARTS_BYTES,
                             plan->bits.begin + done, jpi_min(bits - done, MOST_COUNTED_BITS)));
    jpi_launch(call, PLACE_DIGITS, plan->passes, JPI_WORDS(counts));
}

static void launch_pass(struct jpi_call *call, const struct plan *plan, unsigned kernel, uint64_t pass,
                        struct jpi_places from, struct jpi_places to)
{
    uint64_t first_bit = plan->bits.begin + pass * DIGIT_BITS, mask = 0;
    if (first_bit < plan->bits.end)
        mask = (1u << jpi_min(plan->bits.end - first_bit, DIGIT_BITS)) - 1;
    uint64_t starts = call->scratch + plan->counts + pass * STARTS_BYTES;
    for (uint64_t portion = 0; portion < plan->portions; portion++) {
        uint64_t next_starts = call->scratch + plan->portion_starts + portion % 2 * STARTS_BYTES;
        jpi_launch(call, kernel, plan->portion_tiles,
                   JPI_WORDS(call->n, portion * plan->portion_tiles * plan->tile_items, mask ? first_bit : 0,
                             mask, pass * plan->portions + portion, call->scratch + plan->counter,
                             call->scratch + plan->states, starts, next_starts, from.keys, from.values,
                             to.keys, to.values));
        starts = next_starts;
    }
}

void jpi_radix_sort(struct jpi_call *call, struct jpi_columns *columns, struct jpi_bit_range bits)
{
    /* Keys of one byte take one pass anyway, and each pass reads large keys whole. */
    const struct jpi_type *key = columns->keys.out->type;
    enum jp_carrying carrying = jpi_best_carrying(key, jpi_type_or_null(columns->values.out));
    jpi_pass_columns(call, columns,
                     key->size == 1 || carrying == JP_CARRY_INDICES ? JP_CARRY_ITEMS : carrying);
    struct plan plan = make_plan(call, columns, bits, call->in_place && columns->carrying == JP_CARRY_ITEMS);
    jpi_carve_columns(call, columns, plan.passes);
    if (!jpi_prepare(call))
        return;
    struct jpi_route route = jpi_open_route(call, columns);
    launch_counting(call, &plan, COUNT_DIGITS, route.from.keys);
    for (uint64_t pass = 0; pass < plan.passes; pass++) {
        uint64_t left = plan.passes - 1 - pass;
        struct jpi_places to = left % 2 ? route.spare : left ? route.second : route.to;
        launch_pass(call, &plan, SWEEP, pass, route.from, to);
        route.from = to;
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
    struct plan plan = make_plan(call, columns, bits, false);
    if (!jpi_prepare(call))
        return 0;
    struct jpi_places sides[2] = {jpi_input_places(call, columns), jpi_output_places(call, columns)};
    launch_counting(call, &plan, back && first_side ? COUNT_BACK : COUNT_DIGITS, sides[first_side].keys);
    for (uint64_t pass = 0, side = first_side; pass < plan.passes; pass++, side = !side)
        launch_pass(call, &plan, back && side ? SWEEP_BACK : SWEEP, pass, sides[side], sides[!side]);
    return plan.passes;
}
