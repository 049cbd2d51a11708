/* Segmented reductions and scans. */
#include "lib/algorithms/cpu/segmented.h"
#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/by_key.h"
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/look_back.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/device/matrices_interface.h"
#include "lib/src_templates/device/segments_interface.h"

static const struct jpi_algorithm algorithm = {
    "device/segments.h", {JPI_KERNEL(clear), JPI_KERNEL(combine_segments), JPI_KERNEL(fold_bands)}};

static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 128, 1, 32, 1},
    [JPI_NVIDIA] = {256, 128, 1, 32, 3},
    [JPI_FIBERS] = {128, 128, 1, 32, 1},
};

enum {
    /* A lane's stores coalesce worse than its loads, so scans take shorter pieces. */
    REDUCED_PIECE_BYTES = 64,
    SCANNED_PIECE_BYTES = 32,
    MOST_PIECE_ITEMS = 16,
    /* Shared memory holds a total for each wave. */
    LARGEST_FOR_MANY_WAVES = 2048,
    FEW_THREADS = 128
};

struct plan {
    bool scans;
    size_t size; /* of a total */
    struct jpi_tile tile;
    unsigned slot_words;
    uint64_t per_wave, group_bits, owners; /* as in device/segments.h */
};

static enum jpi_family family_of(bool scans)
{
    return scans ? JPI_FAMILY_SEGMENTED_SCAN : JPI_FAMILY_SEGMENTED_REDUCE;
}

static void pass_tiles(struct jpi_call *call, struct plan *plan)
{
    enum jpi_platform platform = call->target->platform;
    struct jpi_tuning usual[sizeof tunings / sizeof *tunings];
    usual[platform] = tunings[platform];
    if (plan->size > LARGEST_FOR_MANY_WAVES)
        usual[platform].threads = jpi_min(usual[platform].threads, FEW_THREADS);
    plan->tile = jpi_pass_tile(call, family_of(plan->scans), usual, plan->size, plan->size);

    struct jpi_tuning of_piece = {1, plan->scans ? SCANNED_PIECE_BYTES : REDUCED_PIECE_BYTES, 1,
                                  jpi_min(MOST_PIECE_ITEMS, plan->tile.rows * plan->tile.run), 1};
    struct jpi_tile piece = jpi_shape_tile(of_piece, plan->size, plan->size);
    JPI_PASS_SETTINGS(call, segments, .scans = plan->scans, .piece_rows = piece.rows, .piece_run = piece.run);

    /* A reduction's chunks are long, and publish too seldom to be in each other's way. */
    plan->slot_words =
        plan->scans ? jpi_spaced_slot_words(call, plan->size) : jpi_packed_slot_words(plan->size);
    JPI_PASS_SETTINGS(call, look_back, .slot_words = plan->slot_words);
}

enum {
    MOST_LANE_ITEMS = 16,
    MOST_WAVE_ITEMS = 4096,
    WAVE_ITEMS_DOUBLE_ABOVE = 1 << 20,
    MOST_WAVE_ROUNDS = 8,
    ENOUGH_WAVES = 2048,
    ENOUGH_FIBER_WAVES = 4,
    SECTOR_ITEMS = 8,
    ITEMS_FOR_A_NEIGHBOUR = 1 << 22
};

static uint64_t longest_for_wave(const struct jpi_call *call)
{
    return (uint64_t)MOST_LANE_ITEMS * call->target->wave_size;
}

/* What a wave aims to take: more as n grows, when starting up counts for more than an even load. */
static uint64_t wave_items(const struct jpi_call *call)
{
    uint64_t items = longest_for_wave(call);
    for (uint64_t n = WAVE_ITEMS_DOUBLE_ABOVE; n < call->n && items < MOST_WAVE_ITEMS; n *= 4)
        items *= 2;
    return items;
}

/* A wave takes more segments only when there are waves enough, and more than one to a lane later still. */
static uint64_t most_per_wave(const struct jpi_call *call, uint64_t count)
{
    uint64_t lanes = call->target->wave_size;
    uint64_t enough = call->target->platform == JPI_FIBERS ? ENOUGH_FIBER_WAVES : ENOUGH_WAVES;
    uint64_t rounds = jpi_min(count / (lanes * enough * MOST_WAVE_ROUNDS), MOST_WAVE_ROUNDS);
    return rounds > 1 ? rounds * lanes : jpi_min(jpi_divide_up(count, enough), lanes);
}

static void share_out(const struct jpi_call *call, struct jpi_segments segments, struct plan *plan)
{
    unsigned lanes = call->target->wave_size, waves = plan->tile.threads / lanes;
    uint64_t count = jpi_max(segments.count, 1);
    uint64_t mean = jpi_max(segments.fixed ? segments.longest : call->n / count, 1);
    uint64_t per_block = jpi_max(wave_items(call) * waves / mean, 1);
    uint64_t per_wave = jpi_min(jpi_divide_up(per_block, waves), most_per_wave(call, count));
    /* Neighbours share accesses, which also counts for more as n grows. */
    uint64_t neighbours =
        segments.fixed ? lanes : jpi_max(call->n / ITEMS_FOR_A_NEIGHBOUR, 2 * SECTOR_ITEMS / (mean + 1));
    plan->group_bits = 0;
    while (2U << plan->group_bits <= jpi_min(neighbours, jpi_min(per_wave, lanes)))
        plan->group_bits++;
    plan->per_wave = jpi_round_up(per_wave, per_wave > lanes ? lanes : 1U << plan->group_bits);
    if (per_block >= waves)
        per_block = jpi_max(plan->per_wave * waves, 1);
    plan->owners = jpi_divide_up(segments.count, per_block);
}

/* The tiles that one block gets through in the time that listing them for others would take. */
static const struct {
    unsigned reduced, scanned;
} unlisted_tiles[] = {[JPI_AMD] = {2, 1}, [JPI_NVIDIA] = {8, 2}, [JPI_FIBERS] = {2, 1}};

enum {
    /* With this and JP_BUDGETS_IN_INPUT, a reduction of 4-byte items in even segments finds room in the
       context's zeroed buffer. */
    MOST_REDUCED_CHUNKS = 1536,
    LEAST_LISTED_ITEMS = 1024,
    LEAST_LISTED_BYTES = 8192,
    LEAST_HELPERS = 48,
    MOST_HELPERS = 1024,
    TILES_PER_HELPER = 4,
    RESIDENT_BLOCKS = 400 /* on a large GPU */
};

/* As in device/long_segments.h. With no capacity, there is none. */
struct list {
    uint64_t longest_unlisted, never_listed, capacity, most_further_chunks, helpers;
    struct jpi_zeroed zeroed;
};

/* The fewest items that are worth the scratch of an entry, or of a reduction's chunk. */
static uint64_t least_listed(const struct plan *plan)
{
    return jpi_max(plan->tile.items, LEAST_LISTED_ITEMS + LEAST_LISTED_BYTES / plan->size);
}

/* Besides each segment's first. A scan's chunks are tiles, and a segment's may start a run before it. */
static uint64_t most_further_chunks(uint64_t n, const struct plan *plan, uint64_t entries)
{
    return plan->scans ? (n + entries * plan->tile.run) / plan->tile.items
                       : jpi_min(n / least_listed(plan), MOST_REDUCED_CHUNKS);
}

static uint64_t list_words(const struct jpi_call *call, const struct plan *plan, uint64_t entries)
{
    unsigned lanes = call->target->wave_size;
    uint64_t chunks = entries + most_further_chunks(call->n, plan, entries);
    uint64_t slots = 1 + chunks + chunks / lanes;
    return JP_LIST_HEADER_WORDS + entries * JP_LIST_ENTRY_WORDS + slots * plan->slot_words;
}

static struct list plan_list(struct jpi_call *call, struct jpi_segments segments, const struct plan *plan)
{
    enum jpi_platform platform = call->target->platform;
    uint64_t n = call->n, least = least_listed(plan);
    uint64_t unlisted = plan->tile.items *
                        (plan->scans ? unlisted_tiles[platform].scanned : unlisted_tiles[platform].reduced);
    struct list list = {.longest_unlisted = n, .never_listed = n};
    if (n <= jpi_max(2 * unlisted, least))
        return list;
    /* What is reserved must cover other segments, and a smaller n. */
    uint64_t room = jpi_min(n / least, JP_BUDGETS_IN_INPUT * (uint64_t)call->target->wave_size) + 1;
    list.zeroed = jpi_carve_zeroed(call, list_words(call, plan, room), sizeof(uint64_t));

    /* Long segments often lie together, so a whole group of them must fit in a block's budget. */
    uint64_t never_listed = jpi_max(unlisted >> plan->group_bits, least);
    uint64_t longest = jpi_max(n / JP_BUDGETS_IN_INPUT >> plan->group_bits, never_listed);
    /* One word counts the entries and all their tiles. */
    uint64_t tiles = n / plan->tile.items, countable = (UINT64_MAX >> JP_LIST_ENTRY_BITS) / (tiles + 1);
    if (segments.longest <= longest || countable == 0)
        return list;
    /* Segments that do not overlap never fill the list. A reduction's may, so it has room to spare. */
    uint64_t entries = jpi_min(jpi_max(n / longest, plan->scans ? 0 : JP_BUDGETS_IN_INPUT), segments.count);
    list.longest_unlisted = longest;
    list.never_listed = never_listed;
    list.capacity = jpi_min(entries + 1, jpi_min(room, countable));
    list.most_further_chunks = most_further_chunks(n, plan, list.capacity);
    list.zeroed.bytes = list_words(call, plan, list.capacity) * sizeof(uint64_t);

    /* A helper that finds nothing to do still costs time, if it has to queue behind the owners. */
    uint64_t helpers =
        plan->owners < RESIDENT_BLOCKS ? RESIDENT_BLOCKS - plan->owners : tiles / TILES_PER_HELPER;
    list.helpers = jpi_min(jpi_min(jpi_max(helpers, LEAST_HELPERS), MOST_HELPERS), tiles);
    return list;
}

static void run(struct jpi_call *call, const struct jpi_segmented *work)
{
    if (jpi_is_on_cpu(call)) {
        jpi_combine_segments_on_cpu(call, work, family_of(work->scans));
        return;
    }
    struct jpi_segments segments = work->segments;
    struct plan plan = {.scans = work->scans, .size = work->total->size};
    pass_tiles(call, &plan);
    share_out(call, segments, &plan);
    struct list list = plan_list(call, segments, &plan);
    struct jpi_matrices matrices = work->scans ? (struct jpi_matrices){0} : jpi_pass_by_rows(call, work);
    struct jpi_band_totals totals =
        matrices.has_rows ? jpi_carve_band_totals(call, plan.size) : (struct jpi_band_totals){0};
    if (!jpi_prepare(call) || segments.count == 0)
        return;
    if (matrices.columns) {
        jpi_launch_column_reduction(call, totals, segments, matrices.columns);
        return;
    }
    JPI_LAUNCH(call, combine_segments, plan.owners + list.helpers, .n = call->n, .count = segments.count,
               .per_wave = plan.per_wave, .group_bits = plan.group_bits, .owners = plan.owners,
               .longest_for_wave = longest_for_wave(call), .longest_for_block = list.longest_unlisted,
               .list = list.capacity ? jpi_zeroed(call, list.zeroed) : 0, .capacity = list.capacity,
               .most_further_chunks = list.most_further_chunks, .never_listed = list.never_listed);
}

jp_status jpi_run_segmented_reduce(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_segments segments,
                                   jp_op combine, jp_view init)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "in", &in, n, JPI_READ);
    jpi_pass_counts(&call, "counts");
    struct jpi_segments read = jpi_pass_segments(&call, &segments);
    const struct jpi_view *output = jpi_read_view(&call, "out", &out, read.count, JPI_WRITE_SOME);
    enum jpi_use use = read.count > 1 ? JPI_READ : JPI_IN_PLACE; /* every segment reads the one `init` */
    const struct jpi_view *start =
        jpi_is_none(&init) ? NULL : jpi_read_view(&call, "init", &init, read.count > 0, use);
    const struct jpi_type *total = jpi_pass_accumulation(&call, "in", input, output, &combine, start)->result;
    run(&call, &(struct jpi_segmented){input, output, read, total, .scans = false});
    return jpi_finish(&call);
}

static jp_status scan_segments(jp_context *ctx, const jp_view *in, const jp_view *out, size_t n,
                               const jp_segments *segments, const jp_op *combine, const jp_view *init,
                               bool exclusive)
{
    if (jpi_head_flags_of(segments))
        return jpi_scan_by_heads(ctx, jpi_head_flags_of(segments), NULL, in, out, n, combine, init,
                                 exclusive);
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "in", in, n, JPI_IN_PLACE);
    jpi_pass_counts(&call, "counts");
    const struct jpi_view *output = jpi_read_view(&call, "out", out, n, JPI_WRITE_SOME);
    struct jpi_segments read = jpi_pass_segments(&call, segments);
    const struct jpi_type *total = jpi_pass_scan(&call, input, output, combine, init, exclusive);
    run(&call, &(struct jpi_segmented){input, output, read, total, .scans = true});
    return jpi_finish(&call);
}

jp_status jpi_run_segmented_inclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n,
                                           jp_segments segments, jp_op combine, jp_view init)
{
    return scan_segments(ctx, &in, &out, n, &segments, &combine, &init, false);
}

jp_status jpi_run_segmented_exclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n,
                                           jp_segments segments, jp_op combine, jp_view init)
{
    return scan_segments(ctx, &in, &out, n, &segments, &combine, &init, true);
}
