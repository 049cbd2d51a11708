/* jp_reduce_by_index: by atomics where the order cannot show, and otherwise in order. */
#include "lib/algorithms/accumulate.h"
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/sort_in_scratch.h"
#include "lib/src_templates/cpu/bins_interface.h"
#include "lib/src_templates/device/by_atomics_interface.h"
#include "lib/src_templates/device/in_order_interface.h"

static const struct jpi_algorithm by_atomics = {
    "device/by_atomics.h", {JPI_KERNEL(start_bins), JPI_KERNEL(update_bins), JPI_KERNEL(write_bins)}};
static const struct jpi_algorithm in_order = {"device/in_order.h",
                                              {JPI_KERNEL(join_chunks), JPI_KERNEL(fold_chunks),
                                               JPI_KERNEL(finish_bands), JPI_KERNEL(find_bands),
                                               JPI_KERNEL(note_count)}};

static const struct tallying {
    unsigned threads, bytes; /* of shared memory */
    unsigned least_items, most_blocks, resident;
} tallyings[] = {
    [JPI_AMD] = {256, 16 << 10, 1 << 12, 1024, 1},
    [JPI_NVIDIA] = {512, 32 << 10, 1 << 13, 512, 4},
    [JPI_FIBERS] = {128, 2 << 10, 1 << 11, 8, 1},
};

/* These decide how floats round, so nothing tunes them. */
static const struct banding {
    unsigned threads, table_bytes, most_bits; /* of a wave's table */
    unsigned least_items, most_chunks;
} bandings[] = {
    [JPI_AMD] = {256, 1 << 10, 8, 512, 8192},
    [JPI_NVIDIA] = {256, 2 << 10, 9, 512, 16384},
    [JPI_FIBERS] = {128, 1 << 10, 7, 128, 2048},
};

enum { MOST_BLOCK_ITEMS = 1 << 30, LEAST_ITEMS_PER_PARTIAL = 4 };

static void reduce_on_cpu(struct jpi_call *call, const struct jpi_view *out, const struct jpi_op *op,
                          uint64_t bins)
{
    static const struct jpi_algorithm on_cpu = {"cpu/reduce_by_index.h", {JPI_KERNEL(reduce_into_bins)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){0});
    bool is_direct = jpi_is_array(out) && out->type == op->result;
    bool has_neutral = !jpi_is_snippet(op) && jpi_is_arithmetic(op->result);
    JPI_PASS_SETTINGS(call, into_bins, .has_neutral = has_neutral);
    size_t totals = jpi_carve(call, is_direct ? 0 : bins, op->result->size),
           filled = jpi_carve(call, has_neutral ? 0 : bins, sizeof(bool));
    if (jpi_prepare(call))
        JPI_LAUNCH(call, reduce_into_bins, bins > 0, .n = call->n, .bins = bins,
                   .totals = is_direct ? jpi_array_address(call, out) : call->scratch + totals,
                   .filled = call->scratch + filled);
}

static bool order_cannot_show(const struct jpi_op *op)
{
    bool is_bitwise = op->kind >= JPI_OP_AND && op->kind <= JPI_OP_XOR;
    bool is_sum = op->kind == JPI_OP_SUM && op->result != JPI_NUMBER(BOOL);
    return jpi_is_integer(op->result) && op->result->size <= sizeof(uint64_t) &&
           (is_bitwise || is_sum || op->kind == JPI_OP_MIN || op->kind == JPI_OP_MAX);
}

static void reduce_by_atomics(struct jpi_call *call, const struct jpi_view *out, uint64_t bins)
{
    const struct tallying *tallying = &tallyings[call->target->platform];
    size_t word = jpi_max(out->type->size, sizeof(uint32_t));
    bool is_direct = jpi_is_array(out) && out->type->size == word;
    call->description->root.algorithm = &by_atomics;
    jpi_set_block(call, tallying->threads, tallying->resident);
    JPI_PASS_SETTINGS(call, by_atomics, .tally_words = tallying->bytes / word);
    size_t carved = jpi_carve(call, is_direct ? 0 : bins, word);
    if (!jpi_prepare(call) || bins == 0)
        return;
    jp_start_bins_args all_bins = {.bins = bins,
                                   .per_block = tallying->least_items,
                                   .totals =
                                       is_direct ? jpi_array_address(call, out) : call->scratch + carved};
    uint64_t per_block = jpi_max(jpi_divide_up(call->n, tallying->most_blocks), tallying->least_items);
    per_block = jpi_min(jpi_round_up(per_block, tallying->threads), MOST_BLOCK_ITEMS);
    JPI_LAUNCH_WITH(call, start_bins, jpi_divide_up(bins, all_bins.per_block), all_bins);
    JPI_LAUNCH(call, update_bins, jpi_divide_up(call->n, per_block), .n = call->n, .per_block = per_block,
               .bins = bins, .totals = all_bins.totals, .least_per_block = tallying->least_items);
    if (!is_direct)
        JPI_LAUNCH_WITH(call, write_bins, jpi_divide_up(bins, all_bins.per_block), all_bins);
}

static void launch_in_order(struct jpi_call *call, struct jp_banded_items items, uint64_t bands)
{
    uint64_t threads = call->description->root.threads, waves = threads / call->target->wave_size;
    uint64_t chunks = jpi_divide_up(call->n, items.chunk_items);
    if (items.band_mask)
        JPI_LAUNCH(call, find_bands, bands / threads + 1, .items = items);
    JPI_LAUNCH(call, fold_chunks, jpi_divide_up(chunks, waves), .items = items);
    for (uint64_t stride = 1; stride < chunks; stride *= JP_JOINED_CHUNKS)
        JPI_LAUNCH(call, join_chunks, jpi_divide_up((chunks - 1) / stride, JP_JOINS_TRIED), .items = items,
                   .stride = stride);
    JPI_LAUNCH(call, finish_bands, jpi_divide_up(bands, waves), .items = items);
}

/* `sort` has the views and their types. It puts the items in order of band, if there are several. */
static void reduce_in_order(struct jpi_call *call, struct jpi_sort_in_scratch *sort, size_t size,
                            uint64_t bins)
{
    const struct banding *banding = &bandings[call->target->platform];
    unsigned band_bits = jpi_min(jpi_bits_below(banding->table_bytes / size + 1), banding->most_bits + 1);
    band_bits -= band_bits > 0;
    bool carries_values = sort->value_number != JP_NOT_A_NUMBER;
    jpi_set_block(call, banding->threads, 1);
    JPI_PASS_SETTINGS(call, in_order, .band_bits = band_bits, .carries_values = carries_values);
    if (!carries_values) {
        sort->values = jp_counting(0, JP_U64);
        sort->value_number = JP_NUMBER_U64;
    }

    unsigned bits = jpi_bits_below(bins);
    while (bits > band_bits && !jpi_holds(&jpi_numbers[sort->key_number], (__int128)1 << (bits - 1)))
        bits--;
    if (bits > band_bits && call->n > 0) {
        sort->n = call->n;
        sort->begin_bit = band_bits;
        sort->end_bit = bits;
    }
    jpi_plan_sort_in_scratch(call, sort);

    uint64_t table_bins = jpi_min(bins, 1 << band_bits), bands = jpi_divide_up(bins, 1 << band_bits);
    /* Short chunks end sooner, and beside a sort's scratch theirs is small. */
    uint64_t per_partial = sort->n ? 1 : LEAST_ITEMS_PER_PARTIAL;
    uint64_t least = jpi_max(banding->least_items, per_partial * table_bins);
    /* What is reserved covers fewer items, and fewer bins. */
    uint64_t most_partials =
        jpi_min(table_bins * jpi_min(jpi_divide_up(call->n, banding->least_items), banding->most_chunks),
                call->n / per_partial + table_bins);
    size_t partials = jpi_carve(call, most_partials, size),
           filled = jpi_carve(call, most_partials, sizeof(bool));
    size_t band_starts = jpi_carve(call, sort->n ? bands + 1 : 0, sizeof(uint64_t));
    size_t count = jpi_carve(call, sort->is_counted, sizeof(uint64_t));
    if (!jpi_prepare(call) || bins == 0)
        return;
    sort->count = call->scratch + count;
    JPI_LAUNCH(call, note_count, sort->n && sort->is_counted, .n = call->n, .count = sort->count);
    if (sort->n)
        jpi_launch_sort_in_scratch(call, sort);
    uint64_t chunk_items = jpi_max(jpi_divide_up(call->n, banding->most_chunks), least);
    launch_in_order(
        call,
        (struct jp_banded_items){.n = call->n,
                                 .bins = bins,
                                 .chunk_items = jpi_round_up(chunk_items, call->target->wave_size),
                                 .least_chunk_items = least,
                                 .table_bins = table_bins,
                                 .band_mask = (UINT64_C(1) << (sort->end_bit - sort->begin_bit)) - 1,
                                 .indices = sort->sorted_keys,
                                 .values = sort->sorted_values,
                                 .band_starts = call->scratch + band_starts,
                                 .partials = call->scratch + partials,
                                 .filled = call->scratch + filled},
        bands);
}

jp_status jpi_run_reduce_by_index(jp_context *ctx, jp_view indices, jp_view values, jp_view out, size_t n,
                                  size_t bins, jp_op combine, jp_view init)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &in_order, n) || !jpi_limit_count(&call, "bins", bins))
        return jpi_finish(&call);
    const struct jpi_view *places = jpi_read_view(&call, "indices", &indices, n, JPI_READ);
    if (!jpi_is_integer(places->type))
        jpi_refuse(&call, JP_ERROR_TYPE, "they are %s, not integers", JPI_NAME(places->type));
    jpi_pass_view(&call, "indices", places);
    const struct jpi_view *input = jpi_read_view(&call, "values", &values, n, JPI_READ);
    jpi_pass_counts(&call, "counts");
    bool has_init = !jpi_is_none(&init);
    const struct jpi_view *output =
        jpi_read_view(&call, "out", &out, bins, has_init ? JPI_WRITE : JPI_WRITE_SOME);
    const struct jpi_view *start = has_init ? jpi_read_view(&call, "init", &init, bins > 0, JPI_READ) : NULL;
    const struct jpi_op *op = jpi_pass_accumulation(&call, "values", input, output, &combine, start);
    if (call.status)
        return jpi_finish(&call);
    if (jpi_is_on_cpu(&call)) {
        reduce_on_cpu(&call, output, op, bins);
    } else if (order_cannot_show(op)) {
        reduce_by_atomics(&call, output, bins);
    } else {
        jpi_pass_view(&call, "values", input);
        struct jpi_sort_in_scratch sort = {indices, values, places->type->number,
                                           .value_number = input->type->number};
        /* The sort sees the counts of the caller's views by itself, but it may not get the values. */
        sort.is_counted = call.is_counted && sort.value_number == JP_NOT_A_NUMBER;
        reduce_in_order(&call, &sort, op->result->size, bins);
    }
    return jpi_finish(&call);
}
