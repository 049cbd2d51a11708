/* jp_batch_memcpy and jp_batch_copy. */
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/expansion.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/device/batch_copy_interface.h"

static const struct jpi_algorithm algorithm = {
    "device/batch_copy.h",
    {JPI_KERNEL(clear), JPI_KERNEL(fill_first_slices), JPI_KERNEL(fill_listed_slices)}};

static const struct tuning {
    unsigned threads, resident;
    unsigned slice_bytes;
    unsigned depth, least_bulk;
    unsigned groups_per_wave, sharing_blocks;
} tunings[] = {
    [JPI_AMD] = {256, 1, 16 << 10, 4, 64, 1, 1024},
    [JPI_NVIDIA] = {256, 4, 8 << 10, 4, 32, 1, 4096},
    [JPI_FIBERS] = {128, 1, 8 << 10, 4, 32, 1, 3},
};

enum { PIECE_BYTES = 16 };
enum { MOST_GROUPS = 1 << 20 }; /* in one round of launches, for the list has an entry for each */

static void require_pointers(struct jpi_call *call, const struct jpi_view *view, const char *advice)
{
    if (view->type != JPI_NUMBER(POINTER))
        jpi_refuse(call, JP_ERROR_TYPE, "they are %s, not JP_POINTER%s", JPI_NAME(view->type), advice);
}

/* Without an operator, items are so many bytes. With one, the view `item` carries their type. */
static void pass_reading(struct jpi_call *call, const struct jpi_view *sources, const jp_type *item,
                         const jp_op *read)
{
    struct jpi_op_record record = jpi_op_record_of(read);
    bool plain = record.kind == JPI_OP_DEFAULT && !record.negated && record.state_kind == JPI_NO_STATE;
    call->argument = "sources";
    if (plain)
        require_pointers(call, sources, "; other sources need jp_batch_copy with an operator");
    jp_view of_items = jp_discard(item);
    const struct jpi_view *items =
        plain ? &jpi_no_view : jpi_read_view(call, "item", &of_items, 0, JPI_WRITE);
    jpi_pass_view(call, "item", items);
    if (plain) {
        call->argument = "item";
        JPI_PASS_SETTINGS(call, plain_copy, .item_size = jpi_read_type(call, item)->size);
    } else {
        call->argument = "read";
        const struct jpi_type *operands[] = {sources->type, JPI_NUMBER(U64)};
        jpi_pass_op(call, "read", jpi_read_op(call, record, JPI_OP_DEFAULT, operands, 2, items->type));
    }
}

static const struct jpi_workload workload = {JPI_FAMILY_BATCH_COPY, 1, 0};

static jp_status copy_on_cpu(struct jpi_call *call, uint64_t count)
{
    static const struct jpi_algorithm on_cpu = {"cpu/batch_copy.h", {JPI_KERNEL(copy_ranges)}};
    jpi_use_cpu_algorithm(call, &on_cpu, workload);
    size_t starts = jpi_carve_piece_starts(call, count, JP_COPIED_PIECE_RANGES);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, copy_ranges, count > 0, .count = count, .starts = call->scratch + starts);
    return jpi_finish(call);
}

static jp_status batch(jp_context *ctx, const jp_view *sources, const jp_view *destinations,
                       const jp_view *sizes, size_t count, const jp_type *item, const jp_op *read)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, count > 0) ||
        !jpi_limit_count(&call, "count", count))
        return jpi_finish(&call);
    const struct jpi_view *from = jpi_read_view(&call, "sources", sources, count, JPI_READ);
    const struct jpi_view *to = jpi_read_view(&call, "destinations", destinations, count, JPI_READ);
    require_pointers(&call, to, "");
    const struct jpi_view *lengths = jpi_read_view(&call, "sizes", sizes, count, JPI_READ);
    if (!jpi_is_integer(lengths->type))
        jpi_refuse(&call, JP_ERROR_TYPE, "they are %s, not integers", JPI_NAME(lengths->type));
    jpi_pass_counts(&call, "counts");
    jpi_pass_view(&call, "sources", from);
    jpi_pass_view(&call, "destinations", to);
    jpi_pass_view(&call, "sizes", lengths);
    pass_reading(&call, from, item, read);
    if (jpi_is_on_cpu(&call))
        return copy_on_cpu(&call, count);

    struct tuning tuning = tunings[call.target->platform];
    tuning.threads = jpi_tune_block(&call, workload, tuning.threads, tuning.resident);
    unsigned wave_bytes = jpi_setting(&call, JPI_WAVE_THRESHOLD, tuning.least_bulk * PIECE_BYTES);
    JPI_PASS_SETTINGS(&call, batch_copy,
                      .slice_bytes = jpi_setting(&call, JPI_BLOCK_THRESHOLD, tuning.slice_bytes),
                      .depth = tuning.depth, .least_bulk = wave_bytes / PIECE_BYTES);
    uint64_t group = call.target->wave_size, portion = jpi_min(count, MOST_GROUPS * group);
    struct jpi_zeroed head = jpi_carve_zeroed(&call, count > 0, sizeof(uint64_t));
    size_t list = jpi_carve(&call, jpi_divide_up(portion, group), sizeof(uint64_t));
    if (!jpi_prepare(&call))
        return jpi_finish(&call);
    for (uint64_t first = 0; first < count && !call.status; first += portion) {
        struct jp_batch ranges = {.first = first,
                                  .end = jpi_min(first + portion, count),
                                  .list_head = jpi_zeroed(&call, head),
                                  .list = call.scratch + list};
        JPI_LAUNCH(&call, fill_first_slices,
                   jpi_divide_up(ranges.end - first, (uint64_t)tuning.threads * tuning.groups_per_wave),
                   .batch = ranges, .groups_per_wave = tuning.groups_per_wave);
        JPI_LAUNCH(&call, fill_listed_slices, tuning.sharing_blocks, .batch = ranges);
    }
    return jpi_finish(&call);
}

jp_status jpi_run_batch_memcpy(jp_context *ctx, jp_view sources, jp_view destinations, jp_view sizes,
                               size_t count)
{
    return batch(ctx, &sources, &destinations, &sizes, count, JP_U8, &JP_DEFAULT);
}

jp_status jpi_run_batch_copy(jp_context *ctx, jp_view sources, jp_view destinations, jp_view sizes,
                             size_t count, const jp_type *item, jp_op read)
{
    return batch(ctx, &sources, &destinations, &sizes, count, item, &read);
}
