/* Segmented reductions and scans. */
#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/by_key.h"
#include "lib/algorithms/tiles.h"

enum { CLEAR, MARK_CHUNKS, REDUCE_CHUNKS, SEGMENTS, SCAN_CHUNKS };
static const struct jpi_algorithm reduction = {
    "device/segments.h", {{"clear", 3}, {"mark_chunks", 4}, {"reduce_chunks", 3}, {"reduce_segments", 4}}};
static const struct jpi_algorithm scan = {
    "device/segments.h",
    {{"clear", 3}, {"mark_chunks", 4}, {"reduce_chunks", 3}, {"scan_segments", 4}, {"scan_chunks", 3}}};

/* Of a piece. A lane's stores coalesce worse than its loads, so scans take shorter ones. */
static const struct jpi_tuning scan_tunings[] = {
    [JPI_AMD] = {256, 32, 1, 16, 1},
    [JPI_NVIDIA] = {128, 32, 1, 16, 8},
    [JPI_SERIAL] = {1, 1 << 10, 1, 64, 1},
    [JPI_FIBERS] = {128, 32, 1, 16, 1},
};
static const struct jpi_tuning reduction_tunings[] = {
    [JPI_AMD] = {256, 64, 1, 16, 1},
    [JPI_NVIDIA] = {128, 64, 1, 16, 8},
    [JPI_SERIAL] = {1, 1 << 10, 1, 64, 1},
    [JPI_FIBERS] = {128, 64, 1, 16, 1},
};

enum { CHUNK_ITEMS = 4096, SERIAL_CHUNK_ITEMS = 8192, MOST_WAVE_ROUNDS = 8, MOST_SERIAL_SEGMENTS = 1024 };

static void run(struct jpi_call *call, struct jpi_segments segments, size_t size)
{
    bool serial = call->target->platform == JPI_SERIAL, scans = call->description->root.algorithm == &scan;
    struct jpi_tile tile =
        scans ? jpi_pass_tile(call, JPI_FAMILY_SEGMENTED_SCAN, scan_tunings, size, size)
              : jpi_pass_tile(call, JPI_FAMILY_SEGMENTED_REDUCE, reduction_tunings, size, size);
    unsigned lanes = call->target->wave_size, waves = tile.threads / lanes;
    unsigned chunk = jpi_round_up(serial ? SERIAL_CHUNK_ITEMS : CHUNK_ITEMS, tile.items / waves);
    jpi_pass_setting(call, "chunk", chunk);
    /* Whatever the segments: what is reserved for some must cover others. */
    uint64_t chunks = call->n / chunk > 1 ? call->n / chunk : 0;
    size_t inside = jpi_carve(call, jpi_round_up(chunks, 2), sizeof(uint32_t)),
           totals = jpi_carve(call, chunks, size);
    if (!jpi_prepare(call) || segments.count == 0)
        return;

    /* A wave takes about a chunk's worth of items. */
    uint64_t most = serial ? MOST_SERIAL_SEGMENTS : MOST_WAVE_ROUNDS * lanes;
    uint64_t per_wave = jpi_min(jpi_divide_up(chunk, call->n / segments.count + 1), most);
    per_wave = per_wave > lanes ? jpi_round_up(per_wave, lanes) : per_wave;
    uint64_t chunk_blocks = segments.longest > chunk ? jpi_divide_up(chunks, waves) : 0;
    const uint64_t *chunk_words = JPI_WORDS(chunks, call->scratch + inside, call->scratch + totals);
    if (chunk_blocks) {
        uint64_t marking = jpi_min(jpi_divide_up(segments.count, chunks), most);
        marking = marking > 1 ? jpi_round_up(marking, lanes) : 1;
        jpi_launch_clear(call, CLEAR, call->scratch + inside, chunks * sizeof(uint32_t));
        jpi_launch(call, MARK_CHUNKS, jpi_divide_up(segments.count, marking * waves),
                   JPI_WORDS(call->n, segments.count, marking, call->scratch + inside));
        jpi_launch(call, REDUCE_CHUNKS, chunk_blocks, chunk_words);
    }
    jpi_launch(call, SEGMENTS, jpi_divide_up(segments.count, per_wave * waves),
               JPI_WORDS(call->n, segments.count, per_wave, call->scratch + totals));
    if (scans)
        jpi_launch(call, SCAN_CHUNKS, chunk_blocks, chunk_words);
}

jp_status jp_segmented_reduce(jp_context *ctx, jp_view in, jp_view out, size_t n, jp_segments segments,
                              jp_op combine, jp_view init)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, __func__, &reduction, n))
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

jp_status jp_segmented_inclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n,
                                      jp_segments segments, jp_op combine, jp_view init)
{
    return scan_segments(ctx, __func__, &in, &out, n, &segments, &combine, &init, false);
}

jp_status jp_segmented_exclusive_scan(jp_context *ctx, jp_view in, jp_view out, size_t n,
                                      jp_segments segments, jp_op combine, jp_view init)
{
    return scan_segments(ctx, __func__, &in, &out, n, &segments, &combine, &init, true);
}
