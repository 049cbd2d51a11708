/* Segmented reductions and scans. */
#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/by_key.h"
#include "lib/algorithms/tiles.h"

enum { CLEAR, MARK_CHUNKS, REDUCE_CHUNKS, SEGMENTS, SCAN_CHUNKS };
static const struct jpi_algorithm reduction = {
    "device/segments.h", {{"clear", 3}, {"mark_chunks", 6}, {"reduce_chunks", 4}, {"reduce_segments", 7}}};
static const struct jpi_algorithm scan = {
    "device/segments.h",
    {{"clear", 3}, {"mark_chunks", 6}, {"reduce_chunks", 4}, {"scan_segments", 7}, {"scan_chunks", 4}}};

/* Of a piece. A lane's stores coalesce worse than its loads, so scans take shorter ones. */
static const struct jpi_tuning scan_tunings[] = {
    [JPI_AMD] = {256, 32, 1, 16, 1},
    [JPI_NVIDIA] = {256, 32, 1, 16, 4},
    [JPI_SERIAL] = {1, 1 << 10, 1, 64, 1},
    [JPI_FIBERS] = {128, 32, 1, 16, 1},
};
static const struct jpi_tuning reduction_tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {256, 64, 1, 16, 4},
    [JPI_SERIAL] = {1, 1 << 10, 1, 64, 1},
    [JPI_FIBERS] = {128, 64, 1, 16, 1},
};

/* A wave goes through a long segment's two ends and its chunks' totals, so chunks grow as the root of n. */
static const struct chunking {
    unsigned least_items, most_doublings;
    unsigned doubles_above;  /* this n, and again at each four times as much */
    unsigned most_by_blocks; /* the n up to which one launch does it all */
} chunkings[] = {
    [JPI_AMD] = {512, 3, 1 << 20, 1 << 15},
    [JPI_NVIDIA] = {512, 3, 1 << 20, 1 << 19},
    [JPI_SERIAL] = {8192, 0, 0, 0},
    [JPI_FIBERS] = {512, 3, 1 << 14, 1 << 14},
};

enum {
    MOST_WAVE_ROUNDS = 8,
    MOST_SERIAL_SEGMENTS = 1024,
    LONGEST_MEAN_BY_BLOCKS = 1 << 16,
    IDLE_WAVES = 2048,
    SECTOR_ITEMS = 8,
    ITEMS_FOR_A_NEIGHBOUR = 1 << 22
};

struct chunks {
    unsigned doublings;
    uint64_t items, count;
    struct jpi_zeroed inside;
    size_t totals;
};

static struct chunks plan_chunks(struct jpi_call *call, struct jpi_segments segments, uint64_t wave_items,
                                 size_t size)
{
    const struct chunking *chunking = &chunkings[call->target->platform];
    uint64_t n = call->n, least = jpi_round_up(chunking->least_items, wave_items);
    uint64_t longest = least << chunking->most_doublings;
    jpi_pass_setting(call, "least_chunk", least);
    /* Segments that are known to be short need no chunks. */
    uint64_t to_exceed = segments.fixed && segments.longest <= longest ? segments.longest : 0;
    struct chunks chunks = {.items = least};
    while (chunks.items < longest &&
           (n > (uint64_t)chunking->doubles_above << 2 * chunks.doublings || chunks.items < to_exceed))
        chunks.items = least << ++chunks.doublings;
    chunks.count = segments.longest > chunks.items && n / chunks.items > 1 ? n / chunks.items : 0;

    /* What is reserved must cover other segments, and a smaller n. */
    uint64_t room = 0;
    for (unsigned doublings = 0; doublings < chunking->most_doublings; doublings++)
        room = jpi_max(room,
                       jpi_min(n, (uint64_t)chunking->doubles_above << 2 * doublings) / (least << doublings));
    room = jpi_max(room, n / longest);
    room = room > 1 ? room : 0;
    chunks.inside = jpi_carve_zeroed(call, jpi_round_up(room, 2), sizeof(uint32_t));
    chunks.inside.bytes = jpi_round_up(chunks.count, 2) * sizeof(uint32_t);
    chunks.totals = jpi_carve(call, room, size);
    return chunks;
}

/* As device/segments.h's segment_shares. */
struct shares {
    uint64_t per_wave, group_bits, blocks;
};

/* A wave takes about `per_wave` segments, in groups of about `neighbours`. */
static struct shares share_out(const struct jpi_call *call, uint64_t count, uint64_t per_wave,
                               uint64_t neighbours)
{
    unsigned lanes = call->target->wave_size, waves = call->description->root.threads / lanes;
    per_wave = jpi_min(per_wave, lanes == 1 ? MOST_SERIAL_SEGMENTS : MOST_WAVE_ROUNDS * lanes);
    unsigned group_bits = 0;
    while (2U << group_bits <= jpi_min(neighbours, jpi_min(per_wave, lanes)))
        group_bits++;
    per_wave = jpi_max(jpi_round_up(per_wave, per_wave > lanes ? lanes : 1U << group_bits), 1);
    return (struct shares){per_wave, group_bits, jpi_divide_up(jpi_divide_up(count, per_wave), waves)};
}

static void run(struct jpi_call *call, struct jpi_segments segments, size_t size)
{
    bool scans = call->description->root.algorithm == &scan;
    struct jpi_tile tile =
        scans ? jpi_pass_tile(call, JPI_FAMILY_SEGMENTED_SCAN, scan_tunings, size, size)
              : jpi_pass_tile(call, JPI_FAMILY_SEGMENTED_REDUCE, reduction_tunings, size, size);
    unsigned waves = tile.threads / call->target->wave_size;
    struct chunks chunks = plan_chunks(call, segments, tile.items / waves, size);
    if (!jpi_prepare(call) || segments.count == 0)
        return;

    uint64_t n = call->n, mean = n / segments.count + 1, totals = call->scratch + chunks.totals, inside = 0;
    bool by_blocks = chunks.count && n <= chunkings[call->target->platform].most_by_blocks &&
                     mean <= LONGEST_MEAN_BY_BLOCKS;
    uint64_t chunk_blocks = by_blocks ? 0 : jpi_divide_up(chunks.count, waves);
    if (chunk_blocks) {
        struct shares marking =
            share_out(call, segments.count, jpi_divide_up(segments.count, chunks.count), UINT64_MAX);
        inside = jpi_zeroed(call, CLEAR, chunks.inside);
        jpi_launch(
            call, MARK_CHUNKS, marking.blocks,
            JPI_WORDS(n, segments.count, marking.per_wave, marking.group_bits, chunks.doublings, inside));
    }
    const uint64_t *chunk_words = JPI_WORDS(chunks.count, inside, chunks.doublings, totals);
    jpi_launch(call, REDUCE_CHUNKS, chunk_blocks, chunk_words);
    /* A wave takes about a chunk's worth of items, or less while waves are few. Neighbours share accesses,
     * which counts for more than an even load as n grows. */
    uint64_t neighbours =
        segments.fixed ? UINT64_MAX : jpi_max(n / ITEMS_FOR_A_NEIGHBOUR, 2 * SECTOR_ITEMS / mean);
    uint64_t per_wave = jpi_divide_up(chunks.items, mean);
    if (call->target->wave_size > 1)
        per_wave = jpi_min(per_wave, jpi_divide_up(segments.count, IDLE_WAVES));
    struct shares shares = share_out(call, segments.count, per_wave, neighbours);
    jpi_launch(call, SEGMENTS, shares.blocks,
               JPI_WORDS(n, segments.count, shares.per_wave, shares.group_bits, by_blocks, chunks.doublings,
                         totals));
    if (scans)
        jpi_launch(call, SCAN_CHUNKS, chunk_blocks, chunk_words);
}

jp_status jpi_run_segmented_reduce(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_segments segments,
                                   jp_op combine, jp_view init)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &reduction, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "in", &in, n, JPI_READ);
    struct jpi_segments read = jpi_pass_segments(&call, &segments);
    const struct jpi_view *output = jpi_read_view(&call, "out", &out, read.count, JPI_WRITE_SOME);
    enum jpi_use use = read.count > 1 ? JPI_READ : JPI_IN_PLACE; /* every segment reads the one `init` */
    const struct jpi_view *start =
        jpi_is_none(&init) ? NULL : jpi_read_view(&call, "init", &init, read.count > 0, use);
    run(&call, read, jpi_pass_accumulation(&call, "in", input, output, &combine, start)->result->size);
    return jpi_finish(&call);
}

static jp_status scan_segments(jp_context *ctx, const char *function, const jp_view *in, const jp_view *out,
                               size_t n, const jp_segments *segments, const jp_op *combine,
                               const jp_view *init, bool exclusive)
{
    if (jpi_head_flags_of(segments))
        return jpi_scan_by_heads(ctx, function, jpi_head_flags_of(segments), NULL, in, out, n, combine, init,
                                 exclusive);
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, function, &scan, n))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "in", in, n, JPI_IN_PLACE);
    const struct jpi_view *output = jpi_read_view(&call, "out", out, n, JPI_WRITE_SOME);
    struct jpi_segments read = jpi_pass_segments(&call, segments);
    run(&call, read, jpi_pass_scan(&call, input, output, combine, init, exclusive)->size);
    return jpi_finish(&call);
}

jp_status jpi_run_segmented_inclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n,
                                           jp_segments segments, jp_op combine, jp_view init)
{
    return scan_segments(ctx, ctx->function, &in, &out, n, &segments, &combine, &init, false);
}

jp_status jpi_run_segmented_exclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n,
                                           jp_segments segments, jp_op combine, jp_view init)
{
    return scan_segments(ctx, ctx->function, &in, &out, n, &segments, &combine, &init, true);
}
