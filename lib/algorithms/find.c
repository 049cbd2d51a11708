/* The searches that give one index. */
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/cpu/find_interface.h"
#include "lib/src_templates/device/find_interface.h"

static const struct jpi_algorithm for_item = {
    "device/find.h", {JPI_KERNEL(begin_search), JPI_KERNEL(find_in_tiles), JPI_KERNEL(report_match)}};
static const struct jpi_algorithm for_pattern = {
    "device/search.h", {JPI_KERNEL(begin_search), JPI_KERNEL(search_tiles), JPI_KERNEL(report_match)}};

/* A lane keeps a bit for each of its items, in one word. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 64, 1, 32, 1},
    [JPI_NVIDIA] = {256, 128, 1, 32, 4},
    [JPI_FIBERS] = {128, 64, 1, 16, 1},
};

static bool seeks_pattern(enum jp_sought sought)
{
    return sought >= JP_FIRST_OCCURRENCE;
}

/* Passes `in`, and the keys, pattern or value if there are any. Gives the types of match's operands. */
static void pass_inputs(struct jpi_call *call, const jp_view *in_view, const jp_view *other_view, size_t m,
                        enum jp_sought sought, const struct jpi_type *operands[2])
{
    const char *name = seeks_pattern(sought) ? "pattern" : "keys";
    const struct jpi_view *in = jpi_read_view(call, "in", in_view, call->n, JPI_READ), *other = &jpi_no_view;
    jpi_pass_counts(call, "counts");
    if (other_view && sought != JP_REPEATED_VALUE)
        other = jpi_read_view(call, name, other_view, m, JPI_READ);
    jpi_pass_counts(call, "other_counts");
    if (sought == JP_REPEATED_VALUE)
        other = jpi_read_view(call, "value", other_view, m && call->n, JPI_READ);
    if (sought == JP_LAST_OCCURRENCE) {
        in = jpi_reversed(call, in, call->n);
        other = jpi_reversed(call, other, m);
    }
    jpi_pass_view(call, "in", in);
    jpi_pass_view(call, name, other);
    operands[0] = in->type;
    operands[1] = other_view ? other->type : in->type;
}

static jp_status search_on_cpu(struct jpi_call *call, size_t m, size_t size, enum jp_sought sought)
{
    static const struct jpi_algorithm item_on_cpu = {"cpu/find.h", {JPI_KERNEL(find_earliest)}},
                                      pattern_on_cpu = {"cpu/search.h", {JPI_KERNEL(find_earliest)}};
    jpi_use_cpu_algorithm(call, seeks_pattern(sought) ? &pattern_on_cpu : &item_on_cpu,
                          (struct jpi_workload){JPI_FAMILY_FIND, size, 0});
    if (jpi_prepare(call))
        JPI_LAUNCH(call, find_earliest, 1, .n = call->n, .m = m);
    return jpi_finish(call);
}

static jp_status search_by_tiles(struct jpi_call *call, size_t m, size_t size, enum jp_sought sought)
{
    struct jpi_tuning tuning = tunings[call->target->platform];
    tuning.resident = size <= sizeof(uint64_t) ? tuning.resident : 1;
    tuning = jpi_tune(call, (struct jpi_workload){JPI_FAMILY_FIND, size, 0}, tuning,
                      (struct jpi_tile_cost){size, UINT64_MAX});
    struct jpi_tile tile = jpi_shape_tile(tuning, size, size);
    JPI_PASS_SETTINGS(call, tile, .rows = tile.rows, .run = tile.run);
    size_t carved = jpi_carve(call, 1, sizeof(struct jp_earliest_match));
    if (!jpi_prepare(call))
        return jpi_finish(call);

    uint64_t n = call->n, match = call->scratch + carved, places = jp_search_places(sought, n, m);
    uint64_t searched = m ? places : 0; /* an empty pattern matches at once */
    JPI_LAUNCH(call, begin_search, 1, .match = match, .position = searched, .n = n, .m = m);
    if (seeks_pattern(sought)) {
        uint64_t ticket_tiles = jp_ticket_tiles(sought, places, m, tile.items);
        /* A pattern that turns out shorter has more places, and more tickets for them. */
        uint64_t tickets = call->is_counted ? jpi_divide_up(n, tile.items)
                                            : jpi_divide_up(searched, ticket_tiles * tile.items);
        JPI_LAUNCH(call, search_tiles, jpi_min(tickets, JP_MOST_SEARCH_BLOCKS), .match = match,
                   .places = places, .m = m, .ticket_tiles = ticket_tiles, .n = n);
    } else {
        uint64_t batches = jpi_divide_up(m, JP_BATCH_KEYS);
        uint64_t tickets = jpi_min(jpi_divide_up(places, tile.items), JP_MOST_SEARCH_BLOCKS) * batches;
        JPI_LAUNCH(call, find_in_tiles, jpi_min(tickets, JP_MOST_SEARCH_BLOCKS), .match = match,
                   .places = places, .m = m, .batches = batches, .n = n);
    }
    JPI_LAUNCH(call, report_match, 1, .match = match, .places = places, .n = n, .m = m);
    return jpi_finish(call);
}

/* Without keys, a pattern or a value, `other` is NULL and m is 1. */
static jp_status search(jp_context *ctx, const jp_view *in, const jp_view *other, const jp_view *out_index,
                        size_t n, size_t m, const jp_op *match, enum jp_sought sought)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, seeks_pattern(sought) ? &for_pattern : &for_item, n) ||
        !jpi_limit_count(&call, sought == JP_REPEATED_VALUE ? "count" : "m", m))
        return jpi_finish(&call);
    const struct jpi_type *operands[2];
    pass_inputs(&call, in, other, m, sought, operands);
    const struct jpi_view *out = jpi_read_view(&call, "out_index", out_index, 1, JPI_WRITE);
    jpi_pass_view(&call, "out_index", jpi_as_counts(&call, out, n));
    call.argument = "match";
    bool compares = sought != JP_PASSING_ITEM;
    jpi_pass_op(&call, "match",
                jpi_read_op(&call, jpi_op_record_of(match), compares ? JPI_OP_EQUAL : JPI_OP_DEFAULT,
                            operands, 1 + compares, JPI_NUMBER(BOOL)));
    jpi_check_overlap(&call);
    JPI_PASS_SETTINGS(&call, search, .sought = sought);
    return jpi_is_on_cpu(&call) ? search_on_cpu(&call, m, operands[0]->size, sought)
                                : search_by_tiles(&call, m, operands[0]->size, sought);
}

jp_status jpi_run_find_if(jp_context *ctx, jp_view in, jp_view out_index, size_t n, jp_op match)
{
    return search(ctx, &in, NULL, &out_index, n, 1, &match, JP_PASSING_ITEM);
}

jp_status jpi_run_adjacent_find(jp_context *ctx, jp_view in, jp_view out_index, size_t n, jp_op match)
{
    return search(ctx, &in, NULL, &out_index, n, 1, &match, JP_ADJACENT_PAIR);
}

jp_status jpi_run_find_first_of(jp_context *ctx, jp_view in, jp_view keys, jp_view out_index, size_t n,
                                size_t m, jp_op match)
{
    return search(ctx, &in, &keys, &out_index, n, m, &match, JP_ANY_KEY);
}

jp_status jpi_run_search(jp_context *ctx, jp_view in, jp_view pattern, jp_view out_index, size_t n, size_t m,
                         jp_op match)
{
    return search(ctx, &in, &pattern, &out_index, n, m, &match, JP_FIRST_OCCURRENCE);
}

jp_status jpi_run_find_end(jp_context *ctx, jp_view in, jp_view pattern, jp_view out_index, size_t n,
                           size_t m, jp_op match)
{
    return search(ctx, &in, &pattern, &out_index, n, m, &match, JP_LAST_OCCURRENCE);
}

jp_status jpi_run_search_n(jp_context *ctx, jp_view in, jp_view value, jp_view out_index, size_t n,
                           size_t count, jp_op match)
{
    return search(ctx, &in, &value, &out_index, n, count, &match, JP_REPEATED_VALUE);
}
