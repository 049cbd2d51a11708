#include "lib/algorithms/top_k/top_k.h"

#include "lib/algorithms/tiles.h"

/* Of a block's shortlist, whose items are entries. */
static const struct jpi_tuning list_tunings[] = {
    [JPI_AMD] = {256, 72, 3, 9, 1},
    [JPI_NVIDIA] = {256, 144, 3, 13, 1},
    [JPI_FIBERS] = {128, 120, 3, 5, 1},
};

static const struct cutting {
    unsigned shortest; /* segment that is cut for the sake of reading it faster */
    unsigned most_pieces, most_buckets;
    unsigned most_uncut; /* the n up to which looking for long segments costs more than it could save */
} cuttings[] = {
    [JPI_AMD] = {1 << 15, 2048, 64, 1 << 16},
    [JPI_NVIDIA] = {1 << 15, 2048, 384, 1 << 19},
    [JPI_FIBERS] = {1 << 13, 16, 8, 1 << 14},
};

enum {
    MOST_LISTS = 3, /* that k may fill, since each batch reads the segment again */
    MOST_SHARED_SEGMENTS = 256,
    LEAST_WIDE_ITEMS = 1 << 22,
    LEAST_SHARED_BUCKETS = 8,
    SAMPLING_BLOCKS = 32,
    POOL_RATIO = 32,
    POOL_SPARE_BYTES = 8 << 20,
    MOST_BLOCKS = 1 << 16,
    SEARCHING_BLOCKS = 1024
};

struct jpi_top_k jpi_plan_top_k(struct jpi_call *call, const struct jpi_selection *selection,
                                struct jpi_segments segments, uint64_t k, unsigned thread_keys)
{
    const struct cutting *cutting = &cuttings[call->target->platform];
    const struct jpi_type *held = selection->holds_keys ? selection->out_keys->type : JPI_NUMBER(U8);
    size_t entry_size =
        jpi_round_up(jpi_round_up(held->size, sizeof(uint32_t)) + sizeof(uint32_t), held->align);
    unsigned list_items = jpi_thread_items(list_tunings[call->target->platform], entry_size) | 1;
    JPI_PASS_SETTINGS(call, top_k, .local_entry_bytes = entry_size,
                      .local_entry_align =
                          jpi_min(entry_size & -entry_size, jpi_max(held->align, sizeof(uint64_t))),
                      .list_items = list_items, .block_keys = thread_keys);

    uint64_t n = call->n, most = (uint64_t)MOST_LISTS * selection->threads * list_items;
    struct jpi_top_k plan = {selection->threads, segments, k, .suits = jpi_min(k, segments.longest) <= most};
    /* What is reserved must cover other segments, and a smaller n. */
    bool cuts = n >= cutting->shortest || jpi_min(k, n) > selection->threads;
    plan.most_pieces = cuts ? jpi_min(jpi_divide_up(n, JP_LEAST_PIECE_ITEMS), cutting->most_pieces) : 0;
    plan.pool_entries = cuts ? n / POOL_RATIO + jpi_min(3 * n, POOL_SPARE_BYTES / entry_size) : 0;
    plan.counters = jpi_carve_zeroed(call, cuts ? MOST_SHARED_SEGMENTS : 0, sizeof(uint64_t));
    plan.list = jpi_carve(call, plan.most_pieces, sizeof(struct jp_cut));
    plan.pool = jpi_carve(call, plan.pool_entries, entry_size);
    return plan;
}

static uint64_t take_counters(struct jpi_call *call, const struct jpi_top_k *plan, uint64_t count)
{
    return jpi_zeroed(call, (struct jpi_zeroed){plan->counters.offset, count * sizeof(uint64_t)});
}

/* Every segment gets as many blocks. False if that would gain nothing. */
static bool share_evenly(struct jpi_call *call, const struct jpi_top_k *plan)
{
    const struct cutting *cutting = &cuttings[call->target->platform];
    struct jpi_segments segments = plan->segments;
    uint64_t count = segments.count, buckets = jpi_max(cutting->most_buckets / count, 1);
    if (count > MOST_SHARED_SEGMENTS || !plan->most_pieces || segments.longest > JP_LONGEST_FOR_TOP_K ||
        (!segments.fixed && call->n > JP_MOST_EVEN_ITEMS))
        return false;
    /* A block is slow to sort more entries than it has threads, so then buckets pay at any length. */
    bool for_buckets = plan->k > plan->threads && buckets >= LEAST_SHARED_BUCKETS;
    struct jp_cutting cuts = {.n = call->n,
                              .k = plan->k,
                              .shortest = for_buckets ? plan->threads + 1 : cutting->shortest,
                              .pool_each = plan->pool_entries / count,
                              .pool = call->scratch + plan->pool};
    if (segments.longest < cuts.shortest)
        return false;
    cuts.counters = take_counters(call, plan, count);
    bool wide = call->n > LEAST_WIDE_ITEMS && segments.longest >= LEAST_WIDE_ITEMS / 2;
    uint64_t pieces =
        jpi_min(plan->most_pieces, call->n > JP_MOST_EVEN_ITEMS ? UINT64_MAX : JP_MOST_SAMPLING_PIECES);
    cuts.blocks_each = SAMPLING_BLOCKS;
    if (wide)
        JPI_LAUNCH(call, sample_widely, count * cuts.blocks_each, .cutting = cuts);
    cuts.blocks_each = jpi_divide_up(pieces, count);
    JPI_LAUNCH(call, filter_pieces, count * cuts.blocks_each, .cutting = cuts, .wide = wide);
    cuts.blocks_each = jpi_min(buckets, plan->threads);
    JPI_LAUNCH(call, top_k_by_blocks, count * cuts.blocks_each, .cutting = cuts);
    return true;
}

void jpi_launch_top_k(struct jpi_call *call, const struct jpi_top_k *plan, uint64_t skipped)
{
    const struct cutting *cutting = &cuttings[call->target->platform];
    struct jpi_segments segments = plan->segments;
    if (plan->k == 0 || segments.longest <= skipped || (skipped == 0 && share_evenly(call, plan)))
        return;

    /* Blocks take whole segments, and list the pieces of any that are far longer than the rest. */
    bool lists = !segments.fixed && call->n > cutting->most_uncut;
    uint64_t pieces = lists ? jpi_min(plan->most_pieces, call->n / JP_LEAST_LISTED_ITEMS) : 0;
    struct jp_cutting cuts = {.n = call->n,
                              .k = plan->k,
                              .shortest = cutting->shortest,
                              .blocks_each = pieces,
                              .pool_each = plan->pool_entries,
                              .counters = take_counters(call, plan, pieces ? 2 : 0),
                              .list = pieces ? call->scratch + plan->list : 0,
                              .pool = call->scratch + plan->pool};
    uint64_t piece_items = jpi_min(jpi_divide_up(call->n, jpi_max(pieces, 1)), JP_LONGEST_FOR_TOP_K);
    uint64_t blocks =
        jpi_min(segments.count, skipped ? jpi_min(call->n / skipped, SEARCHING_BLOCKS) : MOST_BLOCKS);
    JPI_LAUNCH(call, top_k_by_blocks, blocks, .cutting = cuts, .count = segments.count, .skipped = skipped,
               .piece_items = piece_items);
    bool wide = call->n > LEAST_WIDE_ITEMS;
    if (wide)
        JPI_LAUNCH(call, sample_widely, pieces, .cutting = cuts);
    JPI_LAUNCH(call, filter_pieces, pieces, .cutting = cuts, .wide = wide);
    JPI_LAUNCH(call, top_k_by_blocks, pieces, .cutting = cuts);
}
