#include "lib/algorithms/cpu/top_k.h"
#include "lib/algorithms/top_k/top_k.h"

static const struct jpi_algorithm algorithm = {"device/segmented_topk.h",
                                               {JPI_KERNEL(clear), JPI_KERNEL(sort_short_segments),
                                                JPI_KERNEL(rows_by_waves), JPI_KERNEL(rows_by_blocks),
                                                JPI_KERNEL(select_by_rank), JPI_TOP_K_KERNELS}};

enum {
    TILES_TO_A_GROUP = 4,
    LONGEST_SORTED_MEAN = 64,
    SORTED_RATIO = 6, /* a segment of no more times k items is sorted whole */
    LONGEST_WAVE_MEAN = 8192,
    LONGEST_BLOCK_MEAN = 32767,
    LEAST_LONGEST_ROW = 4096,
    WAVE_TILE = 512,
    RESIDENT_BY_WAVES = 5,
    RESIDENT_BY_BLOCKS = 6,
    AMPLE_WAVES = 16384,
    WAVE_ITEMS = 2048,
    WAVE_LIST_ENTRIES = 256,
    LARGEST_WAVE_KEY = 8,
    ROW_KEY_BYTES = 64,
    BLOCK_KEY_BYTES = 128,
    MOST_RANKING_BLOCKS = 2048,
    AMPLE_SCRATCH_BYTES = 8 << 20,
    MOST_BATCH_BYTES = 1 << 30 /* a block counts what it moves at once in 32 bits */
};

static uint64_t read_out_count(struct jpi_call *call, struct jpi_segments segments, uint64_t k)
{
    uint64_t slots = 0;
    call->argument = NULL;
    if (segments.count && __builtin_mul_overflow(segments.count - 1, k, &slots))
        slots = UINT64_MAX;
    if (!jpi_limit_count(call, "k times the count of segments", slots))
        return 0;
    return segments.count ? slots + jpi_min(k, segments.longest) : 0;
}

/* How many short segments a block takes, if all are of the mean length. */
static uint64_t group_size(struct jpi_selection selection, uint64_t n, uint64_t count)
{
    uint64_t team = jpi_divide_up(n / jpi_max(count, 1) + 1, selection.thread_entries);
    uint64_t fitting = jpi_divide_up((uint64_t)TILES_TO_A_GROUP * selection.threads, team);
    return jpi_max(jpi_min(selection.threads, fitting), 1);
}

static unsigned thread_keys(const struct jpi_selection *selection, unsigned bytes)
{
    return jpi_max(jpi_min(bytes / selection->out_keys->type->size, bytes / sizeof(uint32_t)), 4);
}

/* The waves' lists must fit in shared memory together. */
static unsigned wave_list_entries(const struct jpi_selection *selection)
{
    bool large = selection->holds_keys && selection->out_keys->type->size > LARGEST_WAVE_KEY;
    return WAVE_LIST_ENTRIES >> large;
}

/* For a k or a segment that is too large for top_k.h. Each block has room to sort a batch of the top k. */
struct ranking {
    uint64_t blocks, room;
    size_t scratch;
};

static struct ranking plan_ranking(struct jpi_call *call, const struct jpi_selection *selection,
                                   const struct jpi_top_k *top)
{
    if (top->k == 0 || (top->suits && top->segments.longest <= JP_LONGEST_FOR_TOP_K))
        return (struct ranking){0};
    size_t key_size = selection->out_keys->type->size;
    uint64_t affordable = jpi_max(AMPLE_SCRATCH_BYTES, call->n * key_size) / selection->entry_size;
    uint64_t batch = jpi_min(jpi_min(top->k, top->segments.longest),
                             MOST_BATCH_BYTES / jpi_max(key_size, selection->out_values->type->size));
    uint64_t blocks = jpi_min(top->segments.count, MOST_RANKING_BLOCKS);
    uint64_t entries = jpi_min(affordable, 2 * blocks * batch), room = jpi_min(batch, entries / 2);
    /* top_k.h is done with its pool by then. */
    size_t reserved = call->scratch_bytes;
    call->scratch_bytes = top->pool;
    size_t scratch = jpi_carve(call, entries, selection->entry_size);
    call->scratch_bytes = jpi_max(call->scratch_bytes, reserved);
    return (struct ranking){jpi_min(blocks, entries / (2 * room)), room, scratch};
}

/* Takes the short segments in the way that suits the mean length, and gives the longest that it took. */
static uint64_t launch_short(struct jpi_call *call, const struct jpi_selection *selection,
                             const struct jpi_top_k *top)
{
    uint64_t n = call->n, k = top->k, count = top->segments.count;
    uint64_t mean = top->segments.fixed ? top->segments.longest : n / count;
    bool suits_rows = k <= wave_list_entries(selection) / 2;
    uint64_t sorted_ratio = suits_rows ? SORTED_RATIO : 2 * SORTED_RATIO;
    if (top->suits ? mean <= jpi_min(jpi_max(LONGEST_SORTED_MEAN, sorted_ratio * k), selection->capacity)
                   : !top->segments.fixed) {
        uint64_t group = group_size(*selection, n, count);
        JPI_LAUNCH(call, sort_short_segments, jpi_divide_up(count, group), .n = n, .k = k, .count = count,
                   .per_block = group);
        return selection->capacity;
    }
    if (!suits_rows || mean > LONGEST_BLOCK_MEAN)
        return 0;
    uint64_t longest = jpi_max(2 * mean, LEAST_LONGEST_ROW);
    /* A wave takes longer over a row than a block does, so it takes many rows to pay. */
    if (mean > LONGEST_WAVE_MEAN || (mean > WAVE_TILE && 2 * count < mean)) {
        JPI_LAUNCH(call, rows_by_blocks, count, .n = n, .k = k, .count = count, .longest = longest);
        return longest;
    }
    uint64_t per_wave = jpi_min(count / AMPLE_WAVES + 1, jpi_divide_up(WAVE_ITEMS, mean + 1));
    JPI_LAUNCH(call, rows_by_waves,
               jpi_divide_up(count, per_wave * selection->threads / call->target->wave_size), .n = n, .k = k,
               .count = count, .longest = longest, .per_wave = per_wave);
    return longest;
}

jp_status jpi_run_segmented_topk(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                                 jp_view out_values, size_t n, size_t k, jp_segments segments, jp_op less)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n) || !jpi_limit_count(&call, "k", k))
        return jpi_finish(&call);
    struct jpi_segments spans = jpi_pass_segments(&call, &segments);
    struct jpi_selection_keys how = {"keys", "out_keys", JPI_READ, JPI_WRITE_SOME,
                                     read_out_count(&call, spans, k)};
    struct jpi_selection selection =
        jpi_pass_selection(&call, how, &keys, &values, &out_keys, &out_values, &less);
    if (jpi_is_on_cpu(&call))
        return jpi_segmented_topk_on_cpu(&call, &selection, spans, k);
    jpi_set_selecting_block(&call, &selection);
    JPI_PASS_SETTINGS(&call, rows, .wave_list = wave_list_entries(&selection),
                      .row_keys = thread_keys(&selection, ROW_KEY_BYTES));
    if (selection.resident > 1 && selection.out_keys->type->size <= sizeof(uint32_t)) {
        jpi_set_resident(&call, JPI_KERNEL(rows_by_waves), RESIDENT_BY_WAVES);
        jpi_set_resident(&call, JPI_KERNEL(rows_by_blocks), RESIDENT_BY_BLOCKS);
    }
    struct jpi_top_k top =
        jpi_plan_top_k(&call, &selection, spans, k, thread_keys(&selection, BLOCK_KEY_BYTES));
    struct ranking ranking = plan_ranking(&call, &selection, &top);
    if (!jpi_prepare(&call) || k == 0 || spans.longest == 0)
        return jpi_finish(&call);
    uint64_t taken = launch_short(&call, &selection, &top);
    if (top.suits)
        jpi_launch_top_k(&call, &top, taken);
    JPI_LAUNCH(&call, select_by_rank, ranking.blocks, .n = n, .k = k, .count = spans.count,
               .shortest = top.suits ? JP_LONGEST_FOR_TOP_K : taken,
               .scratch = call.scratch + ranking.scratch, .room = ranking.room);
    return jpi_finish(&call);
}
