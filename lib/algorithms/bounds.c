/* jp_lower_bound, jp_upper_bound and jp_binary_search. */
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/ordering.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/cpu/bounds_interface.h"
#include "lib/src_templates/device/bounds_interface.h"

static const struct jpi_algorithm algorithm = {"device/bounds.h",
                                               {JPI_KERNEL(gather_index), JPI_KERNEL(place_needles)}};

/* The items are needles. */
static const struct jpi_tuning tunings[] = {
    [JPI_AMD] = {256, 16, 1, 2, 1},
    [JPI_NVIDIA] = {256, 16, 1, 2, 1},
    [JPI_FIBERS] = {128, 16, 1, 2, 1},
};

enum { LARGEST_INDEXED_ITEM = 32 };

/* For an index to be worth gathering. */
static unsigned least_entries(const struct jpi_call *call)
{
    return call->target->platform == JPI_NVIDIA ? 1 << 16 : 512;
}

enum answer { LOWER_BOUND, UPPER_BOUND, FOUND };

static const struct jpi_view *as_flags(struct jpi_call *call, const struct jpi_view *out)
{
    if (!jpi_is_arithmetic(out->type))
        jpi_refuse(call, JP_ERROR_TYPE, "it takes bool or numbers, not %s", JPI_NAME(out->type));
    return jpi_output_as(call, out, JPI_NUMBER(BOOL));
}

static jp_status place_on_cpu(struct jpi_call *call, size_t m, struct jpi_workload workload,
                              struct jp_bounds_settings settings, size_t index_items)
{
    static const struct jpi_algorithm on_cpu = {"cpu/bounds.h", {JPI_KERNEL(place_in_groups)}};
    jpi_use_cpu_algorithm(call, &on_cpu, workload);
    jpi_pass_settings(call, jpi_bounds_names, &settings, sizeof settings);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, place_in_groups, m > 0, .n = call->n, .m = m,
                   .index_items = call->scratch + index_items);
    return jpi_finish(call);
}

static jp_status place(jp_context *ctx, const jp_view *sorted_view, const jp_view *needles_view,
                       const jp_view *out_view, size_t n, size_t m, const jp_op *less, enum answer answer)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n) || !jpi_limit_count(&call, "m", m))
        return jpi_finish(&call);
    const struct jpi_view *sorted = jpi_read_view(&call, "sorted", sorted_view, n, JPI_READ);
    jpi_pass_counts(&call, "counts");
    const struct jpi_view *needles = jpi_read_view(&call, "needles", needles_view, m, JPI_READ);
    jpi_pass_counts(&call, "other_counts");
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
    struct jpi_workload workload = {JPI_FAMILY_BINARY_SEARCH, widest, 0};
    struct jp_bounds_settings settings = {.upper = answer == UPPER_BOUND,
                                          .flags = answer == FOUND,
                                          .least_entries =
                                              widest <= LARGEST_INDEXED_ITEM ? least_entries(&call) : 0};
    uint64_t room = jp_index_room(n, m, size, settings.least_entries);
    size_t items = jpi_carve(&call, room, size);
    if (jpi_is_on_cpu(&call))
        return place_on_cpu(&call, m, workload, settings, items);

    struct jpi_tuning tuning =
        jpi_tune(&call, workload, tunings[call.target->platform], (struct jpi_tile_cost){widest, UINT64_MAX});
    settings.lane_needles = jpi_thread_items(tuning, widest);
    jpi_pass_settings(&call, jpi_bounds_names, &settings, sizeof settings);
    if (jpi_prepare(&call)) {
        struct jp_search_index index = jp_fit_index(call.scratch + items, n, room);
        /* Fewer items can have more entries. */
        uint64_t entries = call.is_counted ? room : index.entries,
                 step = tuning.threads * settings.lane_needles;
        JPI_LAUNCH(&call, gather_index, jpi_divide_up(entries, step), .index = index, .n = n, .m = m);
        JPI_LAUNCH(&call, place_needles, jpi_divide_up(m, step), .n = n, .m = m, .per_block = step,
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
