/* jp_lower_bound, jp_upper_bound and jp_binary_search. */
#include "lib/algorithms/ordering.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/device/bounds_interface.h"

static const struct jpi_algorithm algorithm = {"device/bounds.h",
                                               {JPI_KERNEL(gather_index), JPI_KERNEL(place_needles)}};

/* The items are needles. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 16, 1, 2, 1},
    [JPI_NVIDIA] = {256, 16, 1, 2, 1},
    [JPI_SERIAL] = {1, 128, 1, 8, 1},
    [JPI_FIBERS] = {128, 16, 1, 2, 1},
};

/* For an index to be worth its launch. */
static const unsigned least_entries[] = {
    [JPI_AMD] = 512, [JPI_NVIDIA] = 1 << 16, [JPI_SERIAL] = 512, [JPI_FIBERS] = 512};

enum {
    SERIAL_BLOCK_NEEDLES = 1024,
    LARGEST_INDEXED_ITEM = 32,
    MOST_INDEX_BYTES = 8 << 20,
    NEEDLES_FOR_AN_ENTRY = 8, /* which pay for gathering it */
    LEAST_INDEX_SHIFT = 4
};

enum answer { LOWER_BOUND, UPPER_BOUND, FOUND };

static const struct jpi_view *as_flags(struct jpi_call *call, const struct jpi_view *out)
{
    if (!jpi_is_arithmetic(out->type))
        jpi_refuse(call, JP_ERROR_TYPE, "it takes bool or numbers, not %s", JPI_NAME(out->type));
    return jpi_output_as(call, out, JPI_NUMBER(BOOL));
}

static jp_status place(jp_context *ctx, const jp_view *sorted_view, const jp_view *needles_view,
                       const jp_view *out_view, size_t n, size_t m, const jp_op *less, enum answer answer)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n) || !jpi_limit_count(&call, "m", m))
        return jpi_finish(&call);
    const struct jpi_view *sorted = jpi_read_view(&call, "sorted", sorted_view, n, JPI_READ);
    const struct jpi_view *needles = jpi_read_view(&call, "needles", needles_view, m, JPI_READ);
    const struct jpi_view *out =
        jpi_read_view(&call, answer == FOUND ? "out_found" : "out", out_view, m, JPI_WRITE);
    jpi_pass_view(&call, "out", answer == FOUND ? as_flags(&call, out) : jpi_as_counts(&call, out, n));
    jpi_pass_view(&call, "sorted", sorted);
    jpi_pass_view(&call, "needles", needles);
    /* The caller's function may take its operands in one order only. */
    if (answer != UPPER_BOUND)
        jpi_pass_op(&call, "item_less", jpi_read_ordering(&call, less, sorted->type, needles->type));
    if (answer != LOWER_BOUND)
        jpi_pass_op(&call, "needle_less", jpi_read_ordering(&call, less, needles->type, sorted->type));
    jpi_check_overlap(&call);

    size_t size = sorted->type->size, widest = jpi_max(size, needles->type->size);
    struct jpi_tuning tuning =
        jpi_tune(&call, (struct jpi_workload){JPI_FAMILY_BINARY_SEARCH, widest, 0},
                 tunings[call.target->platform], (struct jpi_tile_cost){widest, UINT64_MAX});
    unsigned lane_needles = jpi_thread_items(tuning, widest), step = tuning.threads * lane_needles;
    bool indexed = widest <= LARGEST_INDEXED_ITEM;
    JPI_PASS_SETTINGS(&call, bounds, .upper = answer == UPPER_BOUND, .flags = answer == FOUND,
                      .lane_needles = lane_needles, .indexed = indexed);

    uint64_t room = indexed ? jpi_min(m / NEEDLES_FOR_AN_ENTRY, MOST_INDEX_BYTES / size) : 0;
    room = room < least_entries[call.target->platform] ? 0 : jpi_min(room, n >> LEAST_INDEX_SHIFT);
    unsigned shift = LEAST_INDEX_SHIFT;
    while (n >> shift > room)
        shift++;
    uint64_t entries = n >> shift, per_block = tuning.threads == 1 ? SERIAL_BLOCK_NEEDLES : step;
    size_t items = jpi_carve(&call, room, size);
    if (jpi_prepare(&call)) {
        struct jp_search_index index = {.items = call.scratch + items, .entries = entries, .shift = shift};
        JPI_LAUNCH(&call, gather_index, jpi_divide_up(entries, step), .index = index);
        JPI_LAUNCH(&call, place_needles, jpi_divide_up(m, per_block), .n = n, .m = m, .per_block = per_block,
                   .index = index);
    }
    return jpi_finish(&call);
}

jp_status jpi_run_lower_bound(jp_context *ctx, jp_view sorted, jp_view needles, jp_view out, size_t n,
                              size_t m, jp_op less)
{
    return place(ctx, &sorted, &needles, &out, n, m, &less, LOWER_BOUND);
}

jp_status jpi_run_upper_bound(jp_context *ctx, jp_view sorted, jp_view needles, jp_view out, size_t n,
                              size_t m, jp_op less)
{
    return place(ctx, &sorted, &needles, &out, n, m, &less, UPPER_BOUND);
}

jp_status jpi_run_binary_search(jp_context *ctx, jp_view sorted, jp_view needles, jp_view out_found, size_t n,
                                size_t m, jp_op less)
{
    return place(ctx, &sorted, &needles, &out_found, n, m, &less, FOUND);
}
