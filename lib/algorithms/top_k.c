#include "lib/algorithms/top_k.h"

#include "lib/algorithms/tiles.h"

enum { TOP_K_BY_BLOCKS, SAMPLE_WIDELY, FILTER_PIECES };

/* Of a block's shortlist, whose items are entries. */
static const struct jpi_tuning list_tunings[] = {
    [JPI_AMD] = {256, 72, 3, 9, 1},
    [JPI_NVIDIA] = {256, 144, 3, 13, 1},
    [JPI_SERIAL] = {1, 1 << 16, 3, 4096, 1},
    [JPI_FIBERS] = {128, 120, 3, 5, 1},
};

static const struct cutting {
    unsigned shortest;    /* segment that is cut for the sake of reading it faster */
    unsigned least_items; /* of a piece */
    unsigned most_pieces, most_buckets;
    unsigned most_uncut; /* the n up to which looking for long segments costs more than it could save */
} cuttings[] = {
    [JPI_AMD] = {1 << 15, 1 << 11, 2048, 64, 1 << 16},
    [JPI_NVIDIA] = {1 << 15, 1 << 11, 2048, 384, 1 << 19},
    [JPI_SERIAL] = {1 << 17, 1 << 16, 256, 1, 1 << 17},
    [JPI_FIBERS] = {1 << 13, 1 << 11, 16, 8, 1 << 14},
};

enum {
    MOST_LISTS = 3, /* that k may fill, since each batch reads the segment again */
    MOST_SHARED_SEGMENTS = 256,
    MOST_EVEN_ITEMS = 1 << 22, /* beyond which equal shares could leave a long segment too few blocks */
    LEAST_WIDE_ITEMS = 1 << 22,
    LISTED_PIECE_RATIO = 4, /* to the least piece, since most listed ones go unused */
    LEAST_SHARED_BUCKETS = 8,
    SAMPLING_BLOCKS = 32,
    MOST_SAMPLING_PIECES = 256, /* each of which takes the whole sample itself */
    POOL_RATIO = 32,
    POOL_SPARE_BYTES = 8 << 20,
    MOST_BLOCKS = 1 << 16,
    SEARCHING_BLOCKS = 1024
};

struct jpi_top_k jpi_plan_top_k(struct jpi_call *call, unsigned first_kernel,
                                const struct jpi_selection *selection, struct jpi_segments segments,
                                uint64_t k, unsigned thread_keys)
{
    const struct cutting *cutting = &cuttings[call->target->platform];
    const struct jpi_type *held = selection->holds_keys ? selection->out_keys->type : JPI_NUMBER(U8);
    size_t entry_size =
        jpi_round_up(jpi_round_up(held->size, sizeof(uint32_t)) + sizeof(uint32_t), held->align);
    unsigned list_items = jpi_thread_items(list_tunings[call->target->platform], entry_size) | 1;
    jpi_pass_setting(call, "local_entry_bytes", entry_size);
    jpi_pass_setting(call, "local_entry_align",
                     jpi_min(entry_size & -entry_size, jpi_max(held->align, sizeof(uint64_t))));
    jpi_pass_setting(call, "list_items", list_items);
    jpi_pass_setting(call, "block_keys", thread_keys);

    uint64_t n = call->n, most = (uint64_t)MOST_LISTS * selection->threads * list_items;
    struct jpi_top_k plan = {first_kernel, selection->threads, segments, k,
                             .suits = jpi_min(k, segments.longest) <= most};
    /* What is reserved must cover other segments, and a smaller n. */
    bool cuts = n >= cutting->shortest ||
                (cutting->most_buckets >= LEAST_SHARED_BUCKETS && jpi_min(k, n) > selection->threads);
    plan.most_pieces = cuts ? jpi_min(jpi_divide_up(n, cutting->least_items), cutting->most_pieces) : 0;
    plan.pool_entries = cuts ? n / POOL_RATIO + jpi_min(3 * n, POOL_SPARE_BYTES / entry_size) : 0;
    plan.counters = jpi_carve_zeroed(call, cuts ? MOST_SHARED_SEGMENTS : 0, sizeof(uint64_t));
    plan.list = jpi_carve(call, plan.most_pieces, sizeof(struct jp_cut));
    plan.pool = jpi_carve(call, plan.pool_entries, entry_size);
    return plan;
}

/* How segments are cut, as device/cut_segments.h's `cutting`. */
struct cuts {
    uint64_t shortest, pool_each, zeros, list;
};

static void launch(struct jpi_call *call, const struct jpi_top_k *plan, unsigned kernel, uint64_t blocks,
                   struct cuts cuts, uint64_t blocks_each, const uint64_t rest[3])
{
    jpi_launch(call, plan->first_kernel + kernel, blocks,
               JPI_WORDS(call->n, plan->k, cuts.shortest, blocks_each, cuts.pool_each, cuts.zeros, cuts.list,
                         call->scratch + plan->pool, rest[0], rest[1], rest[2]));
}

static uint64_t take_counters(struct jpi_call *call, const struct jpi_top_k *plan, unsigned clear,
                              uint64_t count)
{
    return jpi_zeroed(call, clear, (struct jpi_zeroed){plan->counters.offset, count * sizeof(uint64_t)});
}

/* Every segment gets as many blocks. False if that would gain nothing. */
static bool share_evenly(struct jpi_call *call, const struct jpi_top_k *plan, unsigned clear)
{
    const struct cutting *cutting = &cuttings[call->target->platform];
    struct jpi_segments segments = plan->segments;
    uint64_t count = segments.count, buckets = jpi_max(cutting->most_buckets / count, 1);
    if (count > MOST_SHARED_SEGMENTS || !plan->most_pieces || segments.longest > JP_LONGEST_FOR_TOP_K ||
        (!segments.fixed && call->n > MOST_EVEN_ITEMS))
        return false;
    /* A block is slow to sort more entries than it has threads, so then buckets pay at any length. */
    bool for_buckets = plan->k > plan->threads && buckets >= LEAST_SHARED_BUCKETS;
    struct cuts cuts = {for_buckets ? plan->threads + 1 : cutting->shortest, plan->pool_entries / count, 0,
                        0};
    if (segments.longest < cuts.shortest)
        return false;
    cuts.zeros = take_counters(call, plan, clear, count);
    bool wide = call->n > LEAST_WIDE_ITEMS && segments.longest >= LEAST_WIDE_ITEMS / 2;
    uint64_t pieces =
        jpi_min(plan->most_pieces, call->n > MOST_EVEN_ITEMS ? UINT64_MAX : MOST_SAMPLING_PIECES);
    pieces = jpi_divide_up(pieces, count);
    buckets = jpi_min(buckets, plan->threads);
    const uint64_t none[3] = {0};
    launch(call, plan, SAMPLE_WIDELY, wide ? count * SAMPLING_BLOCKS : 0, cuts, SAMPLING_BLOCKS, none);
    launch(call, plan, FILTER_PIECES, count * pieces, cuts, pieces, (uint64_t[3]){wide});
    launch(call, plan, TOP_K_BY_BLOCKS, count * buckets, cuts, buckets, none);
    return true;
}

void jpi_launch_top_k(struct jpi_call *call, const struct jpi_top_k *plan, unsigned clear, uint64_t skipped)
{
    const struct cutting *cutting = &cuttings[call->target->platform];
    struct jpi_segments segments = plan->segments;
    if (plan->k == 0 || segments.longest <= skipped || (skipped == 0 && share_evenly(call, plan, clear)))
        return;

    /* Blocks take whole segments, and list the pieces of any that are far longer than the rest. */
    bool lists = !segments.fixed && call->n > cutting->most_uncut;
    uint64_t pieces =
        lists ? jpi_min(plan->most_pieces, call->n / cutting->least_items / LISTED_PIECE_RATIO) : 0;
    struct cuts cuts = {cutting->shortest, plan->pool_entries,
                        take_counters(call, plan, clear, pieces ? 2 : 0),
                        pieces ? call->scratch + plan->list : 0};
    uint64_t piece_items = jpi_min(jpi_divide_up(call->n, jpi_max(pieces, 1)), JP_LONGEST_FOR_TOP_K);
    launch(call, plan, TOP_K_BY_BLOCKS,
           jpi_min(segments.count, skipped ? jpi_min(call->n / skipped, SEARCHING_BLOCKS) : MOST_BLOCKS),
           cuts, pieces, (uint64_t[3]){segments.count, skipped, piece_items});
    bool wide = call->n > LEAST_WIDE_ITEMS;
    const uint64_t none[3] = {0};
    launch(call, plan, SAMPLE_WIDELY, wide ? pieces : 0, cuts, pieces, none);
    launch(call, plan, FILTER_PIECES, pieces, cuts, pieces, (uint64_t[3]){wide});
    launch(call, plan, TOP_K_BY_BLOCKS, pieces, cuts, pieces, none);
}
