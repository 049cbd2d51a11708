#include "lib/algorithms/best.h"

enum { CLEAR, SORT_SHORT_SEGMENTS, SELECT_IN_LONG_SEGMENTS };
static const struct jpi_algorithm algorithm = {
    "device/segmented_topk.h", {{"clear", 3}, {"sort_short_segments", 4}, {"select_in_long_segments", 10}}};

enum { OF_SEGMENTS, OF_PIECES, OF_THEIR_BEST };

enum {
    TILES_TO_A_GROUP = 4,
    MOST_BLOCKS = 2048,
    MOST_PIECES = 512,
    PIECE_BYTES = 16,
    LEAST_TILES_TO_A_PIECE = 16,
    AMPLE_SCRATCH_BYTES = 8 << 20,
    MOST_STRETCH_BYTES = 1 << 30 /* a block counts what it moves at once in 32 bits */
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
    if (selection.threads == 1)
        return jpi_divide_up(TILES_TO_A_GROUP * selection.capacity, n / jpi_max(count, 1) + 1);
    return jpi_min(selection.threads, jpi_divide_up((uint64_t)TILES_TO_A_GROUP * selection.threads, team));
}

jp_status jp_segmented_topk(jp_context *ctx, jp_view keys, jp_view values, jp_view out_keys,
                            jp_view out_values, size_t n, size_t k, jp_segments segments, jp_op less)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, __func__, &algorithm, n) || !jpi_limit_count(&call, "k", k))
        return jpi_finish(&call);
    struct jpi_segments spans = jpi_pass_segments(&call, &segments);
    struct jpi_selection_keys how = {"keys", "out_keys", JPI_READ, JPI_WRITE_SOME,
                                     read_out_count(&call, spans, k)};
    struct jpi_selection selection =
        jpi_pass_selection(&call, how, &keys, &values, &out_keys, &out_values, &less);
    uint64_t best = jpi_min(k, spans.longest), count = best ? spans.count : 0;
    uint64_t group = group_size(selection, n, count);
    uint64_t blocks = spans.longest > selection.capacity ? jpi_min(count, MOST_BLOCKS) : 0;

    /* If a block can hold the best, long segments are cut. If not, each block needs room to sort them. */
    uint64_t few = selection.capacity / 2, least_piece = LEAST_TILES_TO_A_PIECE * selection.capacity;
    uint64_t piece_items = jpi_max(least_piece, jpi_divide_up(n, MOST_PIECES));
    uint64_t most_pieces = jpi_min(n / least_piece, MOST_PIECES), entries = most_pieces * jpi_min(best, few);
    uint64_t pieces = best <= few && spans.longest >= 2 * piece_items ? most_pieces : 0, room = 0;
    if (best > few && blocks) {
        uint64_t affordable =
            jpi_max(AMPLE_SCRATCH_BYTES, n * selection.out_keys->type->size) / selection.entry_size;
        size_t widest = jpi_max(selection.out_keys->type->size, selection.out_values->type->size);
        uint64_t stretch = jpi_min(best, MOST_STRETCH_BYTES / widest);
        entries = jpi_max(entries, jpi_min(affordable, 2 * blocks * stretch));
        room = jpi_min(stretch, entries / 2);
        blocks = jpi_min(blocks, entries / (2 * room));
    }
    size_t list = jpi_carve(&call, most_pieces ? 1 + most_pieces : 0, PIECE_BYTES);
    size_t scratch = jpi_carve(&call, entries, selection.entry_size);
    if (!jpi_prepare(&call))
        return jpi_finish(&call);
    if (!spans.fixed || spans.longest <= selection.capacity)
        jpi_launch(&call, SORT_SHORT_SEGMENTS, jpi_divide_up(count, group), JPI_WORDS(n, k, count, group));
    jpi_launch_clear(&call, CLEAR, call.scratch + list, blocks && pieces ? (1 + pieces) * PIECE_BYTES : 0);
    for (uint64_t stage = OF_SEGMENTS; blocks && stage <= OF_THEIR_BEST; stage++)
        jpi_launch(&call, SELECT_IN_LONG_SEGMENTS, stage == OF_SEGMENTS ? blocks : pieces,
                   JPI_WORDS(n, k, count, stage, piece_items, pieces, call.scratch + list,
                             call.scratch + list + PIECE_BYTES, call.scratch + scratch, room));
    return jpi_finish(&call);
}
