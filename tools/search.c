#include "tools/search.h"

#include <math.h>
#include <stdatomic.h>

#include "lib/base/log.h"
#include "lib/call/call.h"
#include "tools/command.h"
#include "tools/parallel.h"
#include "tools/stand_in.h"

enum { MOST_CANDIDATES = 256, BATCHES = 3, FINAL_TURNS = 3 };
#define BATCH_MILLISECONDS 2.0
#define LEAST_STEP 1.005 /* of speed, to search on from a candidate */
#define LEAST_GAIN 1.02  /* to replace the defaults */

struct search {
    jp_context *ctx;
    const char *device;
    double deadline;
    struct stand_in stand_in;
    void *expected;
    unsigned batch_calls;
    struct candidate {
        struct jpi_config config;
        bool compiles;
    } candidates[MOST_CANDIDATES];
    size_t count;
    atomic_size_t next_to_compile;
};

static const struct jpi_config defaults;

/* The settings hold for this call alone, since checking its output takes algorithms too. */
static jp_status call_with(const struct search *search, jp_context *ctx, const struct jpi_config *config,
                           bool with_data)
{
    struct jpi_config *in_context = &ctx->configs[search->stand_in.workload.family];
    *in_context = *config;
    jp_status status = stand_in_call(&search->stand_in, ctx, with_data);
    *in_context = defaults;
    return status;
}

/* The code stays in the process, where the timing context finds it. */
static void *compile_candidates(void *argument)
{
    struct search *search = argument;
    jp_context *ctx;
    if (jp_context_create(&ctx, search->device) == JP_OK && jp_set_reserving(ctx, true) == JP_OK)
        for (size_t i;
             jpi_milliseconds() < search->deadline && (i = search->next_to_compile++) < search->count;)
            search->candidates[i].compiles =
                call_with(search, ctx, &search->candidates[i].config, false) == JP_OK;
    jp_context_destroy(ctx);
    return NULL;
}

/* Lowers `*microseconds` to the least that a call takes in any batch. */
static jp_status time_calls(const struct search *search, const struct jpi_config *config,
                            double *microseconds)
{
    jp_status status = jp_synchronize(search->ctx);
    for (int batch = 0; batch < BATCHES && !status; batch++) {
        double start = jpi_milliseconds();
        for (unsigned i = 0; i < search->batch_calls && !status; i++)
            status = call_with(search, search->ctx, config, true);
        status = status ? status : jp_synchronize(search->ctx);
        double each = 1000 * (jpi_milliseconds() - start) / search->batch_calls;
        *microseconds = each < *microseconds ? each : *microseconds;
    }
    return status;
}

static jp_view outputs_of(const struct search *search)
{
    return jp_array(search->stand_in.out_items, JP_U64);
}

/* What the last candidate left in the outputs or the scratch must not pass for this one's work. */
static jp_status call_afresh(const struct search *search, const struct jpi_config *config)
{
    jp_context *ctx = search->ctx;
    jp_view junk = jp_counting(0, JP_U64);
    jp_status status;
    if ((status = jp_copy(ctx, junk, outputs_of(search), search->stand_in.output_words)) ||
        (status = jp_copy(ctx, junk, jp_array(ctx->scratch.block.memory, JP_U64),
                          ctx->scratch.block.bytes / sizeof(uint64_t))))
        return status;
    return call_with(search, ctx, config, true);
}

static jp_status compare_outputs(const struct search *search, bool *same)
{
    jp_view both[] = {outputs_of(search), jp_array(search->expected, JP_U64)};
    uint64_t at = 0, words = search->stand_in.output_words;
    jp_status status = jp_find_if(search->ctx, jp_map_n(both, 2, JP_NOT_EQUAL, JP_BOOL),
                                  jp_result(&at, JP_U64), words, jp_expr("a"));
    *same = at == words;
    return status;
}

static void add_candidate(struct search *search, struct jpi_config config)
{
    const struct jpi_family_rule *family = &jpi_family_rules[search->stand_in.workload.family];
    for (size_t i = 0; i < JPI_SETTING_COUNT; i++) {
        uint32_t *value = &config.settings[i];
        const struct jpi_setting_rule *rule = &jpi_setting_rules[i];
        *value =
            *value ? jpi_min(jpi_max(*value / rule->step * rule->step, rule->least), family->most[i]) : 0;
    }
    /* Only NVIDIA's compiler is told it. Where the planning begins cannot be learned from one size. */
    if (search->ctx->device.target.platform != JPI_NVIDIA)
        config.settings[JPI_RESIDENT_BLOCKS] = 0;
    config.settings[JPI_PLANNING_THRESHOLD] = 0;
    for (size_t i = 0; i < search->count; i++)
        if (memcmp(&search->candidates[i].config, &config, sizeof config) == 0)
            return;
    if (search->count < MOST_CANDIDATES)
        search->candidates[search->count++] = (struct candidate){config, false};
}

static uint32_t scaled(uint32_t value, unsigned eighths)
{
    return eighths > 8 ? jpi_divide_up(value * eighths, 8) : jpi_max(value * eighths / 8, value > 0);
}

/* The likeliest first, for time may run out. */
static void add_neighbours(struct search *search, const struct jpi_config *from)
{
    static const uint8_t eighths[][JPI_SETTING_COUNT] = {
        {[JPI_ITEMS_PER_THREAD] = 6},
        {[JPI_ITEMS_PER_THREAD] = 10},
        {[JPI_BLOCK_SIZE] = 4, [JPI_RESIDENT_BLOCKS] = 16},
        {[JPI_BLOCK_SIZE] = 16, [JPI_RESIDENT_BLOCKS] = 4},
        {[JPI_BLOCK_SIZE] = 16, [JPI_ITEMS_PER_THREAD] = 4, [JPI_RESIDENT_BLOCKS] = 6},
        {[JPI_BLOCK_SIZE] = 4, [JPI_ITEMS_PER_THREAD] = 16, [JPI_RESIDENT_BLOCKS] = 10},
        {[JPI_ITEMS_PER_THREAD] = 4, [JPI_RESIDENT_BLOCKS] = 12},
        {[JPI_ITEMS_PER_THREAD] = 16, [JPI_RESIDENT_BLOCKS] = 4},
        {[JPI_ITEMS_PER_THREAD] = 6, [JPI_RESIDENT_BLOCKS] = 10},
        {[JPI_RESIDENT_BLOCKS] = 7},
        {[JPI_RESIDENT_BLOCKS] = 9},
        {[JPI_BLOCK_SIZE] = 12, [JPI_ITEMS_PER_THREAD] = 5, [JPI_RESIDENT_BLOCKS] = 7},
        {[JPI_ITEMS_PER_THREAD] = 7},
        {[JPI_ITEMS_PER_THREAD] = 9},
        {[JPI_RADIX_BITS] = 7},
        {[JPI_WAVE_THRESHOLD] = 4},
        {[JPI_WAVE_THRESHOLD] = 16},
        {[JPI_BLOCK_THRESHOLD] = 4},
        {[JPI_BLOCK_THRESHOLD] = 16},
    };
    for (size_t move = 0; move < JPI_COUNT(eighths); move++) {
        struct jpi_config config = *from;
        for (size_t i = 0; i < JPI_SETTING_COUNT; i++)
            if (eighths[move][i])
                config.settings[i] = scaled(config.settings[i], eighths[move][i]);
        add_candidate(search, config);
    }
}

static void report_wrong(const struct search *search, const struct jpi_config *config)
{
    struct jpi_workload workload = search->stand_in.workload;
    struct jpi_buffer text = {0};
    jpi_config_print(&text, config);
    erase_progress();
    complain(FAILED,
             "%s on items of %u and %u bytes gives another result with %s, which is a fault in jitprim or "
             "its compiler; please report it",
             jpi_family_rules[workload.family].name, workload.item_size, workload.value_size,
             jpi_string(&text));
    jpi_buffer_free(&text);
}

/* Tries the candidates from `first`, and moves `*best` to any that is faster. */
static jp_status try_candidates(struct search *search, size_t first, size_t *best,
                                struct search_result *result)
{
    search->next_to_compile = first;
    run_in_parallel(compile_candidates, search, search->count - first);
    for (size_t i = first; i < search->count; i++) {
        const struct jpi_config *config = &search->candidates[i].config;
        if (!search->candidates[i].compiles)
            continue;
        bool same;
        double microseconds = INFINITY;
        jp_status status = call_afresh(search, config);
        if (status == JP_ERROR_MEMORY) /* small tiles take more scratch */
            continue;
        if (status || (status = compare_outputs(search, &same)) ||
            (same && (status = time_calls(search, config, &microseconds))))
            return status;
        if (!same)
            report_wrong(search, config);
        result->wrong += !same;
        result->timed += same;
        if (microseconds * LEAST_STEP < result->best_microseconds) {
            result->best_microseconds = microseconds;
            *best = i;
        }
    }
    return JP_OK;
}

/* Keeps the defaults' output, and makes their settings the first candidate. */
static jp_status start_from_defaults(struct search *search, struct search_result *result)
{
    jp_context *ctx = search->ctx;
    size_t words = search->stand_in.output_words;
    jp_status status = call_afresh(search, &defaults);
    if (status)
        return status;
    add_candidate(search, ctx->workspace->config);
    if ((status = jp_malloc(ctx, &search->expected, words * sizeof(uint64_t))) ||
        (status = jp_copy(ctx, outputs_of(search), jp_array(search->expected, JP_U64), words)) ||
        (status = time_calls(search, &defaults, &result->best_microseconds)))
        return status;
    search->batch_calls = 1 + (unsigned)(1000 * BATCH_MILLISECONDS / (result->best_microseconds + 1));
    return time_calls(search, &defaults, &result->best_microseconds);
}

/* The fastest of many was also lucky, so it meets the defaults again, in turns. */
static jp_status confirm(const struct search *search, size_t best, struct search_result *result)
{
    jp_status status = JP_OK;
    result->default_microseconds = result->best_microseconds = INFINITY;
    for (int turn = 0; turn < FINAL_TURNS && !status; turn++)
        if (!(status = time_calls(search, &defaults, &result->default_microseconds)) && best)
            status = time_calls(search, &search->candidates[best].config, &result->best_microseconds);
    if (result->best_microseconds * LEAST_GAIN < result->default_microseconds)
        result->best = search->candidates[best].config;
    else
        result->best_microseconds = result->default_microseconds;
    return status;
}

jp_status search(struct search_result *result, jp_context *ctx, const char *device,
                 struct jpi_workload workload, const struct jpi_config *earlier, size_t n, double deadline)
{
    struct search search = {ctx, device, deadline, .batch_calls = 1};
    *result = (struct search_result){.best_microseconds = INFINITY};
    jp_status status = stand_in_open(&search.stand_in, ctx, workload, n);
    status = status ? status : start_from_defaults(&search, result);
    size_t best = 0;
    for (size_t from = SIZE_MAX; !status && best != from && jpi_milliseconds() < deadline;) {
        size_t first = search.count;
        if (from == SIZE_MAX && jpi_config_is_set(earlier))
            add_candidate(&search, *earlier);
        from = best;
        add_neighbours(&search, &search.candidates[from].config);
        status = try_candidates(&search, first, &best, result);
    }
    status = status ? status : confirm(&search, best, result);
    result->best.settings[JPI_PLANNING_THRESHOLD] = earlier->settings[JPI_PLANNING_THRESHOLD];
    char *message = jpi_set_error_aside();
    jp_free(ctx, search.expected);
    stand_in_close(&search.stand_in, ctx);
    jpi_restore_error_if_ok(message, JP_OK);
    return status;
}
