/* jitprim tune: which workloads to search, for how long, and what becomes of the winners. */
#include "lib/base/log.h"
#include "lib/call/call.h"
#include "tools/command.h"
#include "tools/parallel.h"
#include "tools/record_file.h"
#include "tools/search.h"
#include "tools/tuning_store.h"

enum { MOST_SECONDS = 7 * 24 * 3600, MOST_WORKLOADS = 1024, USUAL_BYTES = 512 << 20, USUAL_ITEMS = 1 << 27 };

/* The likeliest to matter first. */
static const struct jpi_workload standard[] = {
    {JPI_FAMILY_RADIX_SORT, 4, 0},     {JPI_FAMILY_RADIX_SORT, 4, 4},
    {JPI_FAMILY_RADIX_SORT, 8, 0},     {JPI_FAMILY_SCAN, 4, 0},
    {JPI_FAMILY_SCAN, 8, 0},           {JPI_FAMILY_REDUCE, 4, 0},
    {JPI_FAMILY_REDUCE, 8, 0},         {JPI_FAMILY_SELECT, 4, 0},
    {JPI_FAMILY_PARTITION, 4, 0},      {JPI_FAMILY_UNIQUE, 4, 0},
    {JPI_FAMILY_REDUCE_BY_KEY, 4, 4},  {JPI_FAMILY_RUN_LENGTH_ENCODE, 4, 0},
    {JPI_FAMILY_HISTOGRAM, 4, 0},      {JPI_FAMILY_SEGMENTED_REDUCE, 4, 0},
    {JPI_FAMILY_MERGE_SORT, 4, 0},     {JPI_FAMILY_MERGE_SORT, 16, 0},
    {JPI_FAMILY_TRANSFORM, 4, 0},      {JPI_FAMILY_ADJACENT_DIFFERENCE, 4, 0},
    {JPI_FAMILY_SCAN_BY_KEY, 4, 4},    {JPI_FAMILY_SEGMENTED_SCAN, 4, 0},
    {JPI_FAMILY_SEGMENTED_SORT, 4, 0}, {JPI_FAMILY_MERGE, 4, 0},
    {JPI_FAMILY_TOPK, 4, 0},           {JPI_FAMILY_BINARY_SEARCH, 4, 0},
    {JPI_FAMILY_FIND, 4, 0},           {JPI_FAMILY_BATCH_COPY, 1, 0},
};

static const char *device;
static unsigned long seconds = 600, items;
static uint32_t chosen_families; /* a bit for each; none for all */
static struct jpi_workload workloads[MOST_WORKLOADS];
static size_t workload_count;
static struct jpi_tuning_file stored; /* as it was at the start */
static enum exit_code outcome;

static bool take_option(int letter, const char *value)
{
    enum jpi_family family;
    switch (letter) {
    case 'd':
        device = value;
        return true;
    case 'f':
        if (jpi_family_named(value, &family))
            return !complain(MISUSED, "%s", jp_last_error());
        chosen_families |= 1U << family;
        return true;
    case 'n':
        return take_number("items", value, INT32_MAX, &items);
    case 's':
        return take_number("seconds", value, MOST_SECONDS, &seconds);
    default:
        return take_jobs(value);
    }
}

static void add_workload(struct jpi_workload workload)
{
    if (chosen_families && !(chosen_families >> workload.family & 1))
        return;
    for (size_t i = 0; i < workload_count; i++)
        if (memcmp(&workloads[i], &workload, sizeof workload) == 0)
            return;
    if (workload_count < MOST_WORKLOADS)
        workloads[workload_count++] = workload;
    else if (!outcome)
        outcome = complain(FAILED, "only the first %d workloads are tuned; pick others with --family",
                           MOST_WORKLOADS);
}

static void report_bad_line(struct place place)
{
    outcome = place.line ? complain(FAILED, "%s, line %lu: %s", place.file, place.line, jp_last_error())
                         : complain(FAILED, "%s: %s", place.file, jp_last_error());
}

/* A call names its workload before it asks for its kernels. */
static void add_recorded_workloads(char **files)
{
    struct recorded_call *calls = NULL;
    for (; *files; files++)
        read_record_file(&calls, *files, report_bad_line);
    jp_context *ctx;
    if (jp_context_create(&ctx, device) || jp_set_reserving(ctx, true))
        exit(complain(FAILED, "%s", jp_last_error()));
    ctx->jit.settings.may_compile = false;
    for (const struct recorded_call *call = calls; call; call = call->hh.next) {
        jp_status status = replay_run(call->replay, ctx);
        struct jpi_workload workload = ctx->workspace->workload;
        if (status && status != JP_ERROR_NOT_CACHED)
            report_bad_line(call->place);
        else if (workload.item_size && jpi_heeds_tuning(ctx, workload.family))
            add_workload(workload);
    }
    jp_context_destroy(ctx);
    free_recorded_calls(&calls);
}

static jp_status store_result(const char *path, const jp_context *ctx, struct jpi_workload workload,
                              const struct search_result *result)
{
    struct jpi_tuned tuned = {.workload = workload, .config = result->best};
    memcpy(tuned.architecture, ctx->architecture, sizeof tuned.architecture);
    char comment[sizeof ctx->device.name + 64];
    snprintf(comment, sizeof comment, "%.2f times as fast on %s",
             result->default_microseconds / result->best_microseconds, jp_device_name(ctx));
    return store_tuned(path, &tuned, comment);
}

static json_t *describe(struct jpi_workload workload, size_t n, const struct search_result *result)
{
    struct jpi_buffer settings = {0};
    jpi_config_print(&settings, &result->best);
    json_t *row =
        json_pack("{ss si si sI si sf sf sf ss}", "family", jpi_family_rules[workload.family].name, "item",
                  workload.item_size, "value", workload.value_size, "n", (json_int_t)n, "tried",
                  result->timed, "default_us", result->default_microseconds, "tuned_us",
                  result->best_microseconds, "gain", result->default_microseconds / result->best_microseconds,
                  "settings", settings.size ? settings.data : "defaults");
    jpi_buffer_free(&settings);
    return row;
}

/* Each workload gets an equal share of the time that is left. Gives those that had none to try anything. */
static json_int_t tune_workloads(jp_context *ctx, const char *path, json_t *rows)
{
    double end = jpi_milliseconds() + 1000.0 * (double)seconds;
    json_int_t untried = 0;
    for (size_t i = 0; i < workload_count; i++) {
        struct jpi_workload workload = workloads[i];
        const char *family = jpi_family_rules[workload.family].name;
        /* An odd count, so that the last tile is partial. */
        size_t n =
            items ? items
                  : jpi_min(USUAL_BYTES / jpi_max(workload.item_size, workload.value_size), USUAL_ITEMS) - 1;
        double now = jpi_milliseconds();
        struct search_result result = {0};
        const struct jpi_tuned *line = jpi_tuning_find(&stored, ctx->architecture, workload);
        struct jpi_config earlier = line ? line->config : (struct jpi_config){0};
        draw_progress(i, workload_count, family);
        jp_status status = now < end ? search(&result, ctx, device, workload, &earlier, n,
                                              now + (end - now) / (double)(workload_count - i))
                                     : JP_OK;
        if (!status && result.timed && !(status = store_result(path, ctx, workload, &result)))
            json_array_append_new(rows, describe(workload, n, &result));
        untried += !status && !result.timed && !result.wrong;
        outcome = result.wrong ? FAILED : outcome;
        erase_progress();
        if (status)
            outcome = complain(FAILED, "%s on items of %u and %u bytes: %s%s", family, workload.item_size,
                               workload.value_size, jp_last_error(),
                               status == JP_ERROR_MEMORY ? "; --items makes the trial smaller" : "");
        if (status == JP_ERROR_DEVICE)
            break;
    }
    return untried;
}

static enum exit_code check_device(const jp_context *ctx)
{
    if (!ctx->device.runtime->launch)
        return complain(MISUSED, "%s runs nothing; tune on a machine with the card", jp_device_name(ctx));
    if (ctx->device.target.platform == JPI_SERIAL)
        return complain(FAILED, "%s has no launch settings; jitprim info says why no GPU was found",
                        jp_device_name(ctx));
    return SUCCEEDED;
}

static enum exit_code tune(jp_context *ctx, char **files, const char *path)
{
    if (*files)
        add_recorded_workloads(files);
    for (size_t i = 0; !*files && i < JPI_COUNT(standard); i++)
        add_workload(standard[i]);
    if (!workload_count)
        return complain(FAILED, "the records hold no call that can be tuned");
    if (store_tuned(path, NULL, NULL) || jpi_tuning_read(&stored, path))
        return complain(FAILED, "%s", jp_last_error());
    json_t *rows = json_array();
    json_int_t untried = tune_workloads(ctx, path, rows);
    if (untried)
        complain(FAILED,
                 "the time ran out for %" JSON_INTEGER_FORMAT " of the workloads; give more with --seconds",
                 untried);
    print_report(json_pack("{so so so sI}", "device", text_value(jp_device_name(ctx)), "file",
                           text_value(path), "workloads", rows, "untried", untried));
    return outcome;
}

static enum exit_code run(char **files, const struct jpi_settings *settings)
{
    if (!settings->tuning_path)
        return complain(FAILED, "there is nowhere to store the results; set JITPRIM_TUNING to a file's name");
    /* The search starts from the defaults, and keeps its many kernels out of the cache and the record. */
    setenv("JITPRIM_TUNING", "off", 1);
    setenv("JITPRIM_CACHE_DIR", "off", 1);
    unsetenv("JITPRIM_RECORD");
    if (!settings->may_compile)
        unsetenv("JITPRIM_COMPILE");
    jp_context *ctx;
    jp_status status = jp_context_create(&ctx, device);
    enum exit_code code =
        status ? complain(status == JP_ERROR_ARGUMENT ? MISUSED : FAILED, "%s", jp_last_error())
               : check_device(ctx);
    code = code ? code : tune(ctx, files, settings->tuning_path);
    jpi_tuning_free(&stored);
    jp_context_destroy(ctx);
    return code;
}

const struct command tune_command = {
    "tune",
    "find the fastest launch settings for this card",
    "[OPTION...] [FILE...]\n\n"
    "Searches launch settings for the calls that programs recorded under JITPRIM_RECORD=FILE, or else for\n"
    "the standard ones. Checks each candidate's output, and stores the winners in the tuning file:\n"
    "$JITPRIM_TUNING, or ~/.config/jitprim/tuning. The card should be otherwise idle.\n\n"
    "  -d, --device NAME  such as hip:1. Without it: the default device\n"
    "  -f, --family NAME  only this one, such as scan or radix_sort; may be repeated\n"
    "  -n, --items N      the size to time, such as 2^20. Without it: 512 MiB of items, or 2^27\n"
    "  -s, --seconds N    the time for all. Without it: 600\n"
    "  -j, --jobs N       compiles at once. Without it: one for each core\n",
    (const struct option[]){{"device", required_argument, NULL, 'd'},
                            {"family", required_argument, NULL, 'f'},
                            {"items", required_argument, NULL, 'n'},
                            {"seconds", required_argument, NULL, 's'},
                            {"jobs", required_argument, NULL, 'j'},
                            COMMON_OPTIONS},
    "hd:f:n:s:j:",
    take_option,
    run};
