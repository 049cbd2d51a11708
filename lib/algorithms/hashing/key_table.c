#include "lib/algorithms/hashing/key_table.h"

#include <inttypes.h>

static const struct sizing {
    unsigned threads, block_items;
    unsigned small_slots;
} sizings[] = {
    [JPI_AMD] = {256, 1 << 12, 1 << 19},
    [JPI_NVIDIA] = {256, 1 << 12, 1 << 21},
    [JPI_SERIAL] = {1, 1 << 14, 1 << 17},
    [JPI_FIBERS] = {128, 1 << 10, 1 << 11},
};

/* Indices and slots have 32 bits. */
#define MOST_KEYS (UINT64_C(1) << 31)

enum { AMPLE_SLOTS_PER_KEY = 4, MOST_CLEARING_BLOCKS = 4096, SETTLING_BLOCKS = 2, LEAST_SETTLED_BLOCKS = 64 };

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

struct jpi_key_table jpi_plan_key_table(struct jpi_call *call, const struct jpi_view *keys,
                                        const char *n_name, uint64_t n, const jp_op *hash, const jp_op *equal)
{
    const struct sizing *sizing = &sizings[call->target->platform];
    call->argument = NULL;
    if (n > MOST_KEYS)
        jpi_refuse(call, JP_ERROR_LIMIT, "%s is %" PRIu64 ", and the limit is 2^31", n_name, n);
    jpi_pass_view(call, "keys", keys);
    pass_operators(call, keys->type, hash, equal);
    jpi_set_block(call, sizing->threads, 1);
    struct jpi_key_table plan = {n, jpi_divide_up(n, JP_MARKS_IN_WORD),
                                 .small_slots = jpi_min(AMPLE_SLOTS_PER_KEY * n + 1, sizing->small_slots)};
    plan.large_slots = jpi_max(plan.small_slots, n + n / 2);
    plan.carved = jpi_carve(call, JP_KEY_FLAGS + plan.mark_words + plan.large_slots, sizeof(uint64_t));
    return plan;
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
                                 .large_slots = plan->large_slots,
                                 .per_block = sizings[call->target->platform].block_items};
    jpi_launch_clear(call, start, table.slots - start + word * plan->small_slots);
    /* A few blocks go ahead and settle the common keys, for which all would otherwise compete at once. */
    uint64_t blocks = jpi_divide_up(n, table.per_block),
             ahead = blocks < LEAST_SETTLED_BLOCKS ? 0 : SETTLING_BLOCKS;
    JPI_LAUNCH(call, insert_keys, ahead, .table = table, .end = n);
    JPI_LAUNCH(call, insert_keys, blocks - ahead, .table = table, .begin = ahead * table.per_block, .end = n);
    if (plan->large_slots > plan->small_slots) {
        uint64_t words = plan->mark_words + plan->large_slots;
        uint64_t per_block = jpi_round_up(jpi_divide_up(words, MOST_CLEARING_BLOCKS), table.per_block);
        JPI_LAUNCH(call, enlarge_table, jpi_divide_up(words, per_block), .table = table, .words = words,
                   .per_block = per_block);
        JPI_LAUNCH(call, insert_keys, blocks, .table = table, .end = n, .is_retry = true);
    }
    return table;
}
