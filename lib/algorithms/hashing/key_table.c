#include "lib/algorithms/hashing/key_table.h"

#include <inttypes.h>

static const struct sizing {
    unsigned threads, ample_blocks, most_counted_blocks;
    unsigned small_slots;
} sizings[] = {
    [JPI_AMD] = {256, 2048, 16384, 1 << 19},
    [JPI_NVIDIA] = {256, 2048, 16384, 1 << 21},
    [JPI_FIBERS] = {128, 4, 3, 1 << 11},
};

/* Indices and slots have 32 bits. */
#define MOST_KEYS (UINT64_C(1) << 31)

enum { MOST_CLEARING_BLOCKS = 4096, LONG_SHARE_STEPS = 4, SETTLING_BLOCKS = 4, LEAST_SETTLED_STEPS = 128 };

static uint64_t step_items(const struct jpi_call *call)
{
    return (uint64_t)JP_HASHED_ROWS * call->description->root.threads;
}

uint64_t jpi_hashing_blocks(const struct jpi_call *call, uint64_t n)
{
    uint64_t steps = jpi_divide_up(n, step_items(call));
    const struct sizing *sizing = &sizings[call->target->platform];
    uint64_t blocks = jpi_divide_up(steps, jpi_min(steps / sizing->ample_blocks + 1, LONG_SHARE_STEPS));
    /* Idle blocks take time, but so do long shares, whose late items reach the table before early ones. */
    return call->is_counted ? jpi_min(blocks, sizing->most_counted_blocks) : blocks;
}

static void pass_operators(struct jpi_call *call, const struct jpi_type *key, const jp_op *hash,
                           const jp_op *equal)
{
    struct jpi_op_record hashing = jpi_op_record_of(hash), matching = jpi_op_record_of(equal);
    const struct jpi_type *operands[] = {key, key};
    bool has_hash = hashing.kind != JPI_OP_DEFAULT, has_equal = matching.kind != JPI_OP_DEFAULT;
    call->argument = has_hash ? "equal" : "hash";
    if (has_hash != has_equal)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "give both hash and equal, or JP_DEFAULT for both");
    else if (!has_hash && (hashing.negated || matching.negated || hashing.state_kind || matching.state_kind))
        jpi_refuse(call, JP_ERROR_ARGUMENT, "JP_DEFAULT takes no state and no jp_not, here or as equal");
    JPI_PASS_SETTINGS(call, key_table, .has_operators = has_hash);
    call->argument = "hash";
    if (has_hash)
        jpi_pass_op(call, "hash", jpi_read_op(call, hashing, JPI_OP_DEFAULT, operands, 1, JPI_NUMBER(U64)));
    /* The default takes the types that JP_EQUAL does. */
    call->argument = "equal";
    jpi_pass_op(call, "equal", jpi_read_op(call, matching, JPI_OP_EQUAL, operands, 2, JPI_NUMBER(BOOL)));
}

struct jpi_key_table jpi_pass_keys(struct jpi_call *call, const struct jpi_view *keys, const char *n_name,
                                   uint64_t n, const jp_op *hash, const jp_op *equal)
{
    call->argument = NULL;
    if (n > MOST_KEYS)
        jpi_refuse(call, JP_ERROR_LIMIT, "%s is %" PRIu64 ", and the limit is 2^31", n_name, n);
    jpi_pass_view(call, "keys", keys);
    struct jpi_key_table plan = {.n = n, .is_counted = jpi_pass_counts(call, "key_counts")};
    pass_operators(call, keys->type, hash, equal);
    return plan;
}

void jpi_carve_numbered_keys(struct jpi_call *call, struct jpi_key_table *plan)
{
    plan->large_slots = JP_MOST_KEY_SLOTS(plan->n);
    plan->carved = jpi_carve(call, plan->large_slots + jpi_divide_up(plan->n, 2), sizeof(uint64_t));
}

struct jp_numbered_keys jpi_numbered_keys(const struct jpi_call *call, const struct jpi_key_table *plan)
{
    uint64_t slots = call->scratch + plan->carved;
    return (struct jp_numbered_keys){
        .n = plan->n, .slots = slots, .firsts = slots + plan->large_slots * sizeof(uint64_t)};
}

void jpi_plan_key_table(struct jpi_call *call, struct jpi_key_table *plan)
{
    const struct sizing *sizing = &sizings[call->target->platform];
    jpi_set_block(call, sizing->threads, 1);
    if (plan->is_counted)
        jpi_pass_view(call, "key_capacity", jpi_constant_u64(call, plan->n));
    plan->mark_words = jpi_divide_up(plan->n, JP_MARKS_IN_WORD);
    plan->small_slots = jpi_min(JP_AMPLE_SLOTS(plan->n), sizing->small_slots);
    plan->large_slots = jpi_max(plan->small_slots, JP_ENOUGH_SLOTS(plan->n));
    plan->carved = jpi_carve(call, JP_KEY_FLAGS + plan->mark_words + plan->large_slots, sizeof(uint64_t));
}

struct jp_key_table jpi_fill_key_table(struct jpi_call *call, const struct jpi_key_table *plan,
                                       uint64_t links)
{
    uint64_t n = plan->n, word = sizeof(uint64_t), start = call->scratch + plan->carved;
    struct jp_key_table table = {.flags = start,
                                 .marks = start + word * JP_KEY_FLAGS,
                                 .slots = start + word * (JP_KEY_FLAGS + plan->mark_words),
                                 .links = links,
                                 .small_slots = plan->small_slots,
                                 .large_slots = plan->large_slots};
    uint64_t small_words = JP_KEY_FLAGS + plan->mark_words + plan->small_slots;
    if (plan->is_counted)
        JPI_LAUNCH(call, clear_counted_table, jpi_divide_up(small_words, JP_CLEARED_WORDS), .table = table);
    else
        jpi_launch_clear(call, start, word * small_words);
    /* A few blocks go ahead and settle the common keys, for which all would otherwise compete at once. */
    uint64_t ahead = n < LEAST_SETTLED_STEPS * step_items(call) ? 0 : SETTLING_BLOCKS,
             settled = ahead * step_items(call);
    JPI_LAUNCH(call, insert_keys, ahead, .table = table, .end = settled);
    JPI_LAUNCH(call, insert_keys, jpi_hashing_blocks(call, n - settled), .table = table, .begin = settled,
               .end = n);
    if (plan->large_slots > plan->small_slots) {
        uint64_t words = plan->mark_words + plan->large_slots;
        uint64_t per_block = jpi_round_up(jpi_divide_up(words, MOST_CLEARING_BLOCKS), JP_CLEARED_WORDS);
        JPI_LAUNCH(call, enlarge_table, jpi_divide_up(words, per_block), .table = table, .words = words,
                   .per_block = per_block);
        JPI_LAUNCH(call, insert_keys, jpi_hashing_blocks(call, n), .table = table, .end = n,
                   .is_retry = true);
    }
    return table;
}
