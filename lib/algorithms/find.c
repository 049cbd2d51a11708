/* The searches that give one index. */
#include "lib/algorithms/tiles.h"

enum { BEGIN_SEARCH, SEARCH, REPORT_MATCH };
static const struct jpi_algorithm for_item = {
    "device/find.h", {{"begin_search", 2}, {"find_in_tiles", 4}, {"report_match", 3}}};
static const struct jpi_algorithm for_pattern = {
    "device/search.h", {{"begin_search", 2}, {"search_tiles", 4}, {"report_match", 3}}};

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
    jpi_pass_setting(call, "rows", tile.rows);
    jpi_pass_setting(call, "run", tile.run);
    return tile;
}

struct work {
    uint64_t places; /* where a match could begin */
    bool matches_at_once;
    uint64_t tickets, m, ticket_shape;
};

static jp_status run(struct jpi_call *call, struct work work)
{
    size_t state = jpi_carve(call, 2, sizeof(uint64_t));
    if (jpi_prepare(call)) {
        uint64_t match = call->scratch + state;
        jpi_launch(call, BEGIN_SEARCH, 1, JPI_WORDS(match, work.matches_at_once ? 0 : work.places));
        jpi_launch(call, SEARCH, work.matches_at_once ? 0 : jpi_min(work.tickets, MOST_BLOCKS),
                   JPI_WORDS(match, work.places, work.m, work.ticket_shape));
        jpi_launch(call, REPORT_MATCH, 1, JPI_WORDS(match, work.places, call->n));
    }
    return jpi_finish(call);
}

/* Without keys, m is 1. */
static jp_status find_item(jp_context *ctx, const char *function, const jp_view *in_view,
                           const jp_view *keys_view, const jp_view *out_index, size_t n, size_t m,
                           const jp_op *match, bool adjacent)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, function, &for_item, n) || !jpi_limit_count(&call, "m", m))
        return jpi_finish(&call);
    const struct jpi_view *in = jpi_read_view(&call, "in", in_view, n, JPI_READ);
    const struct jpi_view *keys = keys_view ? jpi_read_view(&call, "keys", keys_view, m, JPI_READ) : NULL;
    struct jpi_tile tile = pass_arguments(&call, in, adjacent ? in : keys, out_index, match);
    jpi_pass_view(&call, "keys", keys ? keys : &jpi_no_view);
    jpi_pass_setting(&call, "adjacent", adjacent);
    jpi_pass_setting(&call, "backwards", false);
    jpi_pass_setting(&call, "batch_keys", BATCH_KEYS);

    uint64_t places = n - (adjacent && n), batches = jpi_divide_up(m, BATCH_KEYS);
    uint64_t tickets = jpi_min(jpi_divide_up(places, tile.items), MOST_BLOCKS) * batches;
    return run(&call, (struct work){places, false, tickets, m, batches});
}

enum pattern_search { FIRST_OCCURRENCE, LAST_OCCURRENCE, REPEATED_VALUE };

static jp_status find_pattern(jp_context *ctx, const char *function, const jp_view *in_view,
                              const jp_view *pattern_view, const jp_view *out_index, size_t n, size_t m,
                              const jp_op *match, enum pattern_search kind)
{
    bool repeats = kind == REPEATED_VALUE, backwards = kind == LAST_OCCURRENCE;
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, function, &for_pattern, n) ||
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
    jpi_pass_setting(&call, "repeats", repeats);
    jpi_pass_setting(&call, "backwards", backwards);

    uint64_t places = m > n || (m == 0 && backwards) ? 0 : n - m + 1;
    /* Each ticket may check a whole pattern, so it gets as many places, if that leaves enough tickets. */
    uint64_t worth = repeats ? 0 : jpi_max(jpi_min(m, places / MOST_BLOCKS), m / MOST_CHECKS_OF_AN_ITEM);
    uint64_t ticket_tiles =
        jpi_divide_up(jpi_max(worth, tile.threads == 1 ? SERIAL_TICKET_ITEMS : 1), tile.items);
    uint64_t tickets = jpi_divide_up(places, ticket_tiles * tile.items);
    return run(&call, (struct work){places, m == 0, tickets, m, ticket_tiles});
}

jp_status jpi_run_find_if(jp_context *ctx, jp_view in, jp_view out_index, size_t n, jp_op match)
{
    return find_item(ctx, ctx->function, &in, NULL, &out_index, n, 1, &match, false);
}

jp_status jpi_run_adjacent_find(jp_context *ctx, jp_view in, jp_view out_index, size_t n, jp_op match)
{
    return find_item(ctx, ctx->function, &in, NULL, &out_index, n, 1, &match, true);
}

jp_status jpi_run_find_first_of(jp_context *ctx, jp_view in, jp_view keys, jp_view out_index, size_t n,
                                size_t m, jp_op match)
{
    return find_item(ctx, ctx->function, &in, &keys, &out_index, n, m, &match, false);
}

jp_status jpi_run_search(jp_context *ctx, jp_view in, jp_view pattern, jp_view out_index, size_t n, size_t m,
                         jp_op match)
{
    return find_pattern(ctx, ctx->function, &in, &pattern, &out_index, n, m, &match, FIRST_OCCURRENCE);
}

jp_status jpi_run_find_end(jp_context *ctx, jp_view in, jp_view pattern, jp_view out_index, size_t n,
                           size_t m, jp_op match)
{
    return find_pattern(ctx, ctx->function, &in, &pattern, &out_index, n, m, &match, LAST_OCCURRENCE);
}

jp_status jpi_run_search_n(jp_context *ctx, jp_view in, jp_view value, jp_view out_index, size_t n,
                           size_t count, jp_op match)
{
    return find_pattern(ctx, ctx->function, &in, &value, &out_index, n, count, &match, REPEATED_VALUE);
}
