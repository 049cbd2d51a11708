/* The searches that give one index. */
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/device/find_interface.h"

static const struct jpi_algorithm for_item = {
    "device/find.h", {JPI_KERNEL(begin_search), JPI_KERNEL(find_in_tiles), JPI_KERNEL(report_match)}};
static const struct jpi_algorithm for_pattern = {
    "device/search.h", {JPI_KERNEL(begin_search), JPI_KERNEL(search_tiles), JPI_KERNEL(report_match)}};

/* A lane keeps a bit for each of its items, in one word. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 32, 1},
    [JPI_NVIDIA] = {256, 128, 1, 32, 4},
    [JPI_SERIAL] = {1, 256, 1, 32, 1},
    [JPI_FIBERS] = {128, 64, 1, 16, 1},
};

enum {
    MOST_BLOCKS = 1024,
    BATCH_KEYS = 256,
    SERIAL_TICKET_ITEMS = 1 << 13,
    MOST_CHECKS_OF_AN_ITEM = 16 /* by the tickets before its own */
};

static struct jpi_tile pass_arguments(struct jpi_call *call, const struct jpi_view *in,
                                      const struct jpi_view *other, const jp_view *out_index,
                                      const jp_op *match)
{
    const struct jpi_view *out = jpi_read_view(call, "out_index", out_index, 1, JPI_WRITE);
    jpi_pass_view(call, "out_index", jpi_as_counts(call, out, call->n));
    call->argument = "match";
    const struct jpi_type *operands[] = {in->type, other ? other->type : NULL};
    jpi_pass_op(call, "match",
                jpi_read_op(call, jpi_op_record_of(match), other ? JPI_OP_EQUAL : JPI_OP_DEFAULT, operands,
                            other ? 2 : 1, JPI_NUMBER(BOOL)));
    jpi_pass_view(call, "in", in);
    jpi_check_overlap(call);

    struct jpi_tuning tuning = tunings[call->target->platform];
    if (call->target->platform == JPI_SERIAL && call->description->root.algorithm == &for_item)
        tuning.least_items = SERIAL_TICKET_ITEMS;
    size_t size = in->type->size;
    tuning.resident = size <= sizeof(uint64_t) ? tuning.resident : 1;
    tuning = jpi_tune(call, (struct jpi_workload){JPI_FAMILY_FIND, size, 0}, tuning,
                      (struct jpi_tile_cost){size, UINT64_MAX});
    struct jpi_tile tile = jpi_shape_tile(call, tuning, size, size);
    JPI_PASS_SETTINGS(call, tile, .rows = tile.rows, .run = tile.run);
    return tile;
}

/* Gives the address of the earliest match, which starts at `position`, or 0 if nothing is to be launched. */
static uint64_t begin_search(struct jpi_call *call, uint64_t position)
{
    size_t match = jpi_carve(call, 1, sizeof(struct jp_earliest_match));
    if (!jpi_prepare(call))
        return 0;
    JPI_LAUNCH(call, begin_search, 1, .match = call->scratch + match, .position = position);
    return call->scratch + match;
}

/* Without keys, m is 1. */
static jp_status find_item(jp_context *ctx, const jp_view *in_view, const jp_view *keys_view,
                           const jp_view *out_index, size_t n, size_t m, const jp_op *match, bool adjacent)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &for_item, n) || !jpi_limit_count(&call, "m", m))
        return jpi_finish(&call);
    const struct jpi_view *in = jpi_read_view(&call, "in", in_view, n, JPI_READ);
    const struct jpi_view *keys = keys_view ? jpi_read_view(&call, "keys", keys_view, m, JPI_READ) : NULL;
    struct jpi_tile tile = pass_arguments(&call, in, adjacent ? in : keys, out_index, match);
    jpi_pass_view(&call, "keys", keys ? keys : &jpi_no_view);
    JPI_PASS_SETTINGS(&call, find, .adjacent = adjacent, .backwards = false, .batch_keys = BATCH_KEYS);

    uint64_t places = n - (adjacent && n), batches = jpi_divide_up(m, BATCH_KEYS);
    uint64_t tickets = jpi_min(jpi_divide_up(places, tile.items), MOST_BLOCKS) * batches;
    uint64_t earliest = begin_search(&call, places);
    if (earliest) {
        JPI_LAUNCH(&call, find_in_tiles, jpi_min(tickets, MOST_BLOCKS), .match = earliest, .places = places,
                   .m = m, .batches = batches);
        JPI_LAUNCH(&call, report_match, 1, .match = earliest, .places = places, .n = n);
    }
    return jpi_finish(&call);
}

enum pattern_search { FIRST_OCCURRENCE, LAST_OCCURRENCE, REPEATED_VALUE };

static jp_status find_pattern(jp_context *ctx, const jp_view *in_view, const jp_view *pattern_view,
                              const jp_view *out_index, size_t n, size_t m, const jp_op *match,
                              enum pattern_search kind)
{
    bool repeats = kind == REPEATED_VALUE, backwards = kind == LAST_OCCURRENCE;
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &for_pattern, n) ||
        !jpi_limit_count(&call, repeats ? "count" : "m", m))
        return jpi_finish(&call);
    const struct jpi_view *in = jpi_read_view(&call, "in", in_view, n, JPI_READ);
    const struct jpi_view *pattern =
        jpi_read_view(&call, repeats ? "value" : "pattern", pattern_view, repeats ? m && n : m, JPI_READ);
    if (backwards) {
        in = jpi_reversed(&call, in, n);
        pattern = jpi_reversed(&call, pattern, m);
    }
    struct jpi_tile tile = pass_arguments(&call, in, pattern, out_index, match);
    jpi_pass_view(&call, "pattern", pattern);
    JPI_PASS_SETTINGS(&call, search, .repeats = repeats, .backwards = backwards);

    uint64_t places = m > n || (m == 0 && backwards) ? 0 : n - m + 1;
    /* Each ticket may check a whole pattern, so it gets as many places, if that leaves enough tickets. */
    uint64_t worth = repeats ? 0 : jpi_max(jpi_min(m, places / MOST_BLOCKS), m / MOST_CHECKS_OF_AN_ITEM);
    uint64_t ticket_tiles =
        jpi_divide_up(jpi_max(worth, tile.threads == 1 ? SERIAL_TICKET_ITEMS : 1), tile.items);
    uint64_t searched = m ? places : 0; /* an empty pattern matches at once */
    uint64_t tickets = jpi_divide_up(searched, ticket_tiles * tile.items),
             earliest = begin_search(&call, searched);
    if (earliest) {
        JPI_LAUNCH(&call, search_tiles, jpi_min(tickets, MOST_BLOCKS), .match = earliest, .places = places,
                   .m = m, .ticket_tiles = ticket_tiles);
        JPI_LAUNCH(&call, report_match, 1, .match = earliest, .places = places, .n = n);
    }
    return jpi_finish(&call);
}

jp_status jpi_run_find_if(jp_context *ctx, jp_view in, jp_view out_index, size_t n, jp_op match)
{
    return find_item(ctx, &in, NULL, &out_index, n, 1, &match, false);
}

jp_status jpi_run_adjacent_find(jp_context *ctx, jp_view in, jp_view out_index, size_t n, jp_op match)
{
    return find_item(ctx, &in, NULL, &out_index, n, 1, &match, true);
}

jp_status jpi_run_find_first_of(jp_context *ctx, jp_view in, jp_view keys, jp_view out_index, size_t n,
                                size_t m, jp_op match)
{
    return find_item(ctx, &in, &keys, &out_index, n, m, &match, false);
}

jp_status jpi_run_search(jp_context *ctx, jp_view in, jp_view pattern, jp_view out_index, size_t n, size_t m,
                         jp_op match)
{
    return find_pattern(ctx, &in, &pattern, &out_index, n, m, &match, FIRST_OCCURRENCE);
}

jp_status jpi_run_find_end(jp_context *ctx, jp_view in, jp_view pattern, jp_view out_index, size_t n,
                           size_t m, jp_op match)
{
    return find_pattern(ctx, &in, &pattern, &out_index, n, m, &match, LAST_OCCURRENCE);
}

jp_status jpi_run_search_n(jp_context *ctx, jp_view in, jp_view value, jp_view out_index, size_t n,
                           size_t count, jp_op match)
{
    return find_pattern(ctx, &in, &value, &out_index, n, count, &match, REPEATED_VALUE);
}
