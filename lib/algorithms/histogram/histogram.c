/* All four histograms. Those of one channel count an image of one row. */
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/histogram/histogram_levels.h"
#include "lib/algorithms/tiles.h"
#include "lib/src_templates/cpu/bins_interface.h"
#include "lib/src_templates/device/histogram_interface.h"

static const struct jpi_algorithm algorithm = {
    "device/histogram.h",
    {JPI_KERNEL(clear_totals), JPI_KERNEL(count_few), JPI_KERNEL(count_many), JPI_KERNEL(write_totals)}};

static const struct tuning {
    unsigned threads, resident;
    unsigned tally_words, heap_bytes; /* of shared memory, for all channels together */
    unsigned usual_bytes, most_blocks;
    unsigned least_bytes; /* of a block, where the usual would leave the device idle */
    unsigned totals_per_block;
} tunings[] = {
    [JPI_AMD] = {512, 1, 6 << 10, 4 << 10, 32 << 10, 1024, 8 << 10, 2048},
    [JPI_NVIDIA] = {512, 3, 10 << 10, 4 << 10, 32 << 10, 2048, 2 << 10, 2048},
    [JPI_FIBERS] = {128, 1, 4 << 10, 1 << 10, 32 << 10, 64, 16 << 10, 1 << 14},
};

enum {
    MOST_CHANNELS = 16,
    BANKS = 32,
    IDLE_BLOCKS = 128,
    MOST_IN_32_BITS = 1 << 30, /* a block's pixels, and a window's bins */
    MOST_READS = 7,
    LEAST_TO_REREAD = 1 << 22,
    AMPLE_SCRATCH = 12 << 20
};

struct names {
    const char *out, *bins, *lower, *upper, *edges;
};
#define NAMES(index) \
    { \
        "out" index, "bins" index, "lower" index, "upper" index, "edges" index \
    }
static const struct names lone_names = NAMES(""),
                          channel_names[MOST_CHANNELS] = {
                              NAMES("[0]"),  NAMES("[1]"),  NAMES("[2]"),  NAMES("[3]"),
                              NAMES("[4]"),  NAMES("[5]"),  NAMES("[6]"),  NAMES("[7]"),
                              NAMES("[8]"),  NAMES("[9]"),  NAMES("[10]"), NAMES("[11]"),
                              NAMES("[12]"), NAMES("[13]"), NAMES("[14]"), NAMES("[15]")};

/* The caller's arrays, with an entry for each channel. There are edges, or else lower and upper. */
struct channels {
    size_t count;
    const struct names *names;
    const jp_view *out;
    const size_t *bins;
    const jp_view *lower, *upper, *edges;
};

struct plan {
    struct jp_pixels image;
    uint64_t pixels, input_bytes, share, share_unit;
    const struct jpi_type *sample;
    uint64_t most_bins, window;
    bool uses_scratch, few;
    size_t totals;
};

static const struct jpi_view *read_channel(struct jpi_call *call, struct plan *plan,
                                           const struct channels *channels, size_t c)
{
    const struct names *names = &channels->names[c];
    uint64_t bins = channels->bins[c];
    call->argument = NULL;
    if (bins == 0)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "%s is 0", names->bins);
    if (!jpi_limit_count(call, names->bins, bins))
        return &jpi_no_view;
    plan->most_bins = jpi_max(plan->most_bins, bins);

    const struct jpi_view *out = jpi_read_view(call, names->out, &channels->out[c], bins, JPI_WRITE);
    const struct jpi_view *counts = jpi_as_counts(call, out, plan->pixels);
    bool takes_atomics = jpi_is_array(out) && (out->type->size == 4 || out->type->size == 8);
    plan->uses_scratch |= !takes_atomics;
    const struct jpi_view *views[3] = {takes_atomics ? out : counts, jpi_constant_u64(call, bins)};
    if (channels->edges)
        views[2] = jpi_read_edges(call, plan->sample,
                                  (struct jpi_named_view){names->edges, &channels->edges[c]}, bins);
    else
        views[2] =
            jpi_read_bounds(call, plan->sample, (struct jpi_named_view){names->lower, &channels->lower[c]},
                            (struct jpi_named_view){names->upper, &channels->upper[c]});
    return jpi_list(call, views, JPI_COUNT(views));
}

/* Gives the number of bins that a block can count for each channel. */
static unsigned plan_blocks(struct jpi_call *call, struct plan *plan, const struct channels *channels)
{
    struct tuning tuning = tunings[call->target->platform];
    size_t count = channels->count, size = plan->sample->size;
    unsigned tally_words = tuning.tally_words / count / BANKS * BANKS, heap_bytes = tuning.heap_bytes;
    while (heap_bytes * count > tuning.heap_bytes)
        heap_bytes /= 2;
    bool is_sequence = channels->names == &lone_names;
    bool needs_registers = count > 1 || size == 1 || size > 4 || (call->is_counted && !is_sequence);
    jpi_tune_block(call, (struct jpi_workload){JPI_FAMILY_HISTOGRAM, size, 0}, tuning.threads,
                   jpi_min(tuning.resident, count > 4         ? 1
                                            : needs_registers ? 2
                                                              : 3));
    unsigned ahead = channels->edges ? 4 : 8; /* a search is slow to compile */
    JPI_PASS_SETTINGS(call, histogram, .tally_words = tally_words, .heap_bytes = heap_bytes, .ahead = ahead,
                      .is_sequence = is_sequence);

    /* Bytes are so quickly counted that clearing and flushing would show. */
    uint64_t even_share =
        jpi_divide_up(plan->pixels, size == 1 ? tuning.most_blocks / 4 : tuning.most_blocks);
    plan->share_unit = jpi_min(jpi_round_up(plan->pixels / IDLE_BLOCKS + 1, tuning.least_bytes / size),
                               tuning.usual_bytes / size);
    plan->share = jpi_min(jpi_round_up(jpi_max(even_share, 1), plan->share_unit), MOST_IN_32_BITS);
    return tally_words;
}

/* For so many channels at once. */
static void carve_windows(struct jpi_call *call, struct plan *plan, size_t count)
{
    plan->window = jpi_min(plan->most_bins, MOST_IN_32_BITS);
    if (plan->uses_scratch) {
        uint64_t affordable = (AMPLE_SCRATCH + plan->input_bytes / 64) / sizeof(uint64_t);
        plan->window = jpi_min(plan->window, affordable / count);
        plan->totals = jpi_carve(call, plan->window * count, sizeof(uint64_t));
    }
}

static void count_on_cpu(struct jpi_call *call, struct plan *plan)
{
    static const struct jpi_algorithm on_cpu = {"cpu/histogram.h", {JPI_KERNEL(count_into_bins)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){JPI_FAMILY_HISTOGRAM, plan->sample->size, 0});
    carve_windows(call, plan, 1);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, count_into_bins, 1, .image = plan->image, .window = plan->window,
                   .scratch = call->scratch + plan->totals);
}

static void plan_windows(struct jpi_call *call, struct plan *plan, const struct channels *channels,
                         uint64_t tally_words)
{
    carve_windows(call, plan, channels->count);
    /* Reading a large input a few times is quicker than an atomic in device memory for each sample. */
    unsigned reads = !channels->edges && plan->pixels >= LEAST_TO_REREAD ? MOST_READS : 1;
    bool by_value = plan->sample->size == 1;
    plan->few = by_value || plan->most_bins <= reads * tally_words;
    if (plan->few && !by_value)
        plan->window = jpi_min(plan->window, tally_words);
}

static void launch_windows(struct jpi_call *call, const struct plan *plan)
{
    uint64_t per_block = tunings[call->target->platform].totals_per_block;
    for (uint64_t first = 0; first < plan->most_bins && !call->status; first += plan->window) {
        uint64_t blocks = jpi_divide_up(jpi_min(plan->window, plan->most_bins - first), per_block);
        struct jp_bin_window window = {
            .first = first, .size = plan->window, .scratch = call->scratch + plan->totals};
        jp_count_few_args counting = {
            .window = window, .per_block = plan->share, .image = plan->image, .unit = plan->share_unit};
        JPI_LAUNCH(call, clear_totals, blocks, .window = window, .per_block = per_block);
        if (plan->few)
            JPI_LAUNCH_WITH(call, count_few, jpi_divide_up(plan->pixels, plan->share), counting);
        else
            JPI_LAUNCH_WITH(call, count_many, jpi_divide_up(plan->pixels, plan->share), counting);
        if (plan->uses_scratch)
            JPI_LAUNCH(call, write_totals, blocks, .window = window, .per_block = per_block);
    }
}

/* The image has been checked, and has its row_stride filled in. */
static void histogram(struct jpi_call *call, const jp_view *in, jp_image image,
                      const struct channels *channels)
{
    struct plan plan = {.image = {.width = image.width,
                                  .height = image.height,
                                  .channels = image.channels,
                                  .row_stride = image.row_stride},
                        .pixels = image.width * image.height};
    uint64_t samples = plan.pixels ? (image.height - 1) * image.row_stride + image.width * image.channels : 0;
    const struct jpi_view *input = jpi_read_numbers(call, (struct jpi_named_view){"in", in}, samples);
    jpi_pass_counts(call, "counts");
    plan.sample = input->type;
    plan.input_bytes = plan.pixels * image.channels * jpi_min(call->narrowest_read, input->type->size);
    const struct jpi_view *lists[MOST_CHANNELS];
    for (size_t c = 0; c < channels->count; c++)
        lists[c] = read_channel(call, &plan, channels, c);
    jpi_pass_view(call, "in", input);
    jpi_pass_view(call, "channels", jpi_list(call, lists, channels->count));
    jpi_check_overlap(call);
    if (jpi_is_on_cpu(call)) {
        count_on_cpu(call, &plan);
        return;
    }
    plan_windows(call, &plan, channels, plan_blocks(call, &plan, channels));
    if (jpi_prepare(call))
        launch_windows(call, &plan);
}

static jp_status of_sequence(jp_context *ctx, const jp_view *in, size_t n, const struct channels *channel)
{
    struct jpi_call call;
    if (jpi_begin(&call, ctx, ctx->function, &algorithm, n))
        histogram(&call, in, (jp_image){.width = n, .height = 1, .channels = 1, .row_stride = n}, channel);
    return jpi_finish(&call);
}

static uint64_t saturating_product(uint64_t a, uint64_t b)
{
    return b && a > UINT64_MAX / 2 / b ? UINT64_MAX / 2 : a * b;
}

/* Rows with no gap between them become one. */
static bool read_image(struct jpi_call *call, const jp_image *given, jp_image *image)
{
    *image = *given;
    jpi_limit_count(call, "the image's width", image->width);
    jpi_limit_count(call, "the image's height", image->height);
    jpi_limit_count(call, "the image's number of channels", image->channels);
    jpi_limit_count(call, "the image's row_stride", image->row_stride);
    uint64_t row = saturating_product(image->width, image->channels);
    image->row_stride = image->row_stride ? image->row_stride : row;
    call->argument = "image";
    for (size_t i = 0; i < JPI_COUNT(image->reserved); i++)
        if (image->reserved[i])
            jpi_refuse(call, JP_ERROR_ARGUMENT, "it has a reserved field that is not zero");
    if (image->row_stride < row)
        jpi_refuse(call, JP_ERROR_ARGUMENT, "row_stride is %zu, and a row has %zu pixels of %zu samples",
                   image->row_stride, image->width, image->channels);
    jpi_limit_count(call, "the image's number of samples",
                    saturating_product(image->height, image->row_stride));
    if (image->row_stride == row) {
        image->width *= image->height;
        image->height = 1;
    }
    return !call->status;
}

/* `missing` names an array of levels that is NULL. */
static jp_status of_image(jp_context *ctx, const jp_view *in, const jp_image *given,
                          const struct channels *channels, const char *missing)
{
    struct jpi_call call;
    jp_image image;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, 0))
        return jpi_finish(&call);
    missing = !channels->out ? "out" : !given ? "image" : !channels->bins ? "bins" : missing;
    if (missing)
        jpi_refuse(&call, JP_ERROR_ARGUMENT, "%s is NULL", missing);
    else if (channels->count == 0 || channels->count > given->channels)
        jpi_refuse(&call, JP_ERROR_ARGUMENT, "count is %zu, and the image has %zu channels", channels->count,
                   given->channels);
    else if (channels->count > MOST_CHANNELS)
        jpi_refuse(&call, JP_ERROR_LIMIT, "count is %zu, and the limit is %d", channels->count,
                   MOST_CHANNELS);
    else if (read_image(&call, given, &image))
        histogram(&call, in, image, channels);
    return jpi_finish(&call);
}

jp_status jpi_run_histogram_even(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t bins,
                                 jp_view lower, jp_view upper)
{
    return of_sequence(ctx, &in, n, &(struct channels){1, &lone_names, &out, &bins, &lower, &upper, NULL});
}

jp_status jpi_run_histogram_range(jp_context *ctx, jp_view in, jp_view out, size_t n, size_t bins,
                                  jp_view edges)
{
    return of_sequence(ctx, &in, n, &(struct channels){1, &lone_names, &out, &bins, .edges = &edges});
}

jp_status jpi_run_multi_histogram_even(jp_context *ctx, jp_view in, const jp_view *out, size_t count,
                                       const jp_image *image, const size_t *bins, const jp_view *lower,
                                       const jp_view *upper)
{
    return of_image(ctx, &in, image, &(struct channels){count, channel_names, out, bins, lower, upper, NULL},
                    !lower   ? "lower"
                    : !upper ? "upper"
                             : NULL);
}

jp_status jpi_run_multi_histogram_range(jp_context *ctx, jp_view in, const jp_view *out, size_t count,
                                        const jp_image *image, const size_t *bins, const jp_view *edges)
{
    return of_image(ctx, &in, image, &(struct channels){count, channel_names, out, bins, .edges = edges},
                    edges ? NULL : "edges");
}
