/* jitprim warm: makes recorded calls again, for their kernels alone. */
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "cache/layout.h"
#include "lib/backend/cpu/levels.h"
#include "lib/call/context.h"
#include "lib/worker/worker.h"
#include "tools/command.h"
#include "tools/parallel.h"
#include "tools/record_file.h"

enum { MOST_TARGETS = 64, NAME_ROOM = 96 };

static struct target {
    char name[NAME_ROOM], device[NAME_ROOM + sizeof "compile:"];
    bool has_levels; /* the plain CPU, which stands for each vector level that another node may have */
    json_int_t warmed, compiled, failed;
} targets[MOST_TARGETS];
static size_t target_count;

static bool add_target(const char *name, size_t length)
{
    if (target_count == MOST_TARGETS || length >= NAME_ROOM) {
        complain(MISUSED, "there are more than %d targets, or one's name is too long", MOST_TARGETS);
        return false;
    }
    struct target *target = &targets[target_count];
    snprintf(target->name, sizeof target->name, "%.*s", (int)length, name);
    bool is_device = !strncmp(name, "cpu", 3) || !strncmp(name, "hip", 3) || !strncmp(name, "cuda", 4) ||
                     !strncmp(name, "compile:", strlen("compile:"));
    snprintf(target->device, sizeof target->device, "%s%.*s", is_device ? "" : "compile:", (int)length, name);
    for (size_t i = 0; i < target_count; i++)
        if (strcmp(targets[i].device, target->device) == 0)
            return true;
    target_count++;
    return true;
}

static bool take_option(int letter, const char *value)
{
    if (letter == 'j')
        return take_jobs(value);
    do {
        size_t length = strcspn(value, ",");
        if (!add_target(value, length))
            return false;
        value += length;
    } while (*value++);
    return true;
}

/* All calls for the first target, then all for the next. */
static struct {
    pthread_mutex_t lock; /* also over the targets' counts, and standard error */
    struct recorded_call *calls, *next_call;
    size_t next_target, done, total;
    json_t *failures;
    struct jpi_buffer stored; /* the keys of the entries that the calls need */
    uint64_t unstored;
    int store_error;
} work = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void report_failure(struct place place, const char *target)
{
    const char *message = jp_last_error();
    erase_progress();
    if (!place.line)
        complain(FAILED, "%s: %s", place.file, message);
    else
        complain(FAILED, "%s, line %lu%s%s: %s", place.file, place.line, target ? ", for " : "",
                 target ? target : "", message);
    json_array_append_new(work.failures,
                          json_pack("{so so so so}", "file", text_value(place.file), "line",
                                    place.line ? json_integer((json_int_t)place.line) : json_null(), "target",
                                    text_value(target), "message", text_value(message)));
}

static void report_bad_line(struct place place)
{
    report_failure(place, NULL);
}

static void note_entry(const struct jpi_store_key *key, int error)
{
    pthread_mutex_lock(&work.lock);
    if (error) {
        work.unstored++;
        work.store_error = error;
    } else {
        jpi_append(&work.stored, key, sizeof *key);
    }
    pthread_mutex_unlock(&work.lock);
}

static jp_status open_device(jp_context **ctx, const char *device)
{
    jp_status status = jp_context_create(ctx, *device ? device : NULL);
    if (status)
        return status;
    (*ctx)->jit.note_entry = note_entry;
    return jp_set_reserving(*ctx, true);
}

/* `contexts` are opened as they are needed. */
static jp_status warm_call(jp_context *contexts[JPI_MOST_CPU_LEVELS], const struct target *target,
                           const struct recorded_call *call)
{
    jp_status status = JP_OK;
    for (size_t i = 0; !status && (target->has_levels ? jpi_cpu_levels[i].name != NULL : i == 0); i++) {
        char level[sizeof target->device];
        snprintf(level, sizeof level, "compile:%s", jpi_cpu_levels[i].name);
        status = contexts[i] ? JP_OK : open_device(&contexts[i], target->has_levels ? level : target->device);
        status = status ? status : replay_run(call->replay, contexts[i]);
    }
    return status;
}

/* With the lock held. */
static void close_target(jp_context *contexts[JPI_MOST_CPU_LEVELS], struct target *target)
{
    for (size_t i = 0; i < JPI_MOST_CPU_LEVELS && contexts[i]; i++) {
        target->compiled += (json_int_t)jp_count(contexts[i], JP_COUNT_COMPILES);
        jp_context_destroy(contexts[i]);
        contexts[i] = NULL;
    }
}

static void *take_calls(__attribute__((unused)) void *nothing)
{
    jp_context *contexts[JPI_MOST_CPU_LEVELS] = {0};
    struct target *target = NULL;
    pthread_mutex_lock(&work.lock);
    while (work.next_call && work.next_target < target_count) {
        const struct recorded_call *call = work.next_call;
        if (target != &targets[work.next_target]) {
            close_target(contexts, target);
            target = &targets[work.next_target];
        }
        work.next_call = call->hh.next ? call->hh.next : work.calls;
        work.next_target += !call->hh.next;
        pthread_mutex_unlock(&work.lock);

        jp_status status = warm_call(contexts, target, call);

        pthread_mutex_lock(&work.lock);
        if (status)
            report_failure(call->place, target->name);
        target->failed += status != JP_OK;
        target->warmed += status == JP_OK;
        work.done++;
        draw_progress(work.done, work.total, "");
    }
    close_target(contexts, target);
    pthread_mutex_unlock(&work.lock);
    return NULL;
}

static void work_in_parallel(void)
{
    work.next_call = work.calls;
    work.total = HASH_COUNT(work.calls) * target_count;
    draw_progress(0, work.total, "");
    run_in_parallel(take_calls, NULL, work.total);
    erase_progress();
}

/* A compiler refuses a target before it looks at the source. */
static jp_status check_compiler(const struct jpi_target *target, const struct jpi_settings *settings)
{
    struct jpi_compiler_files files;
    struct jpi_buffer code = {0}, log = {0};
    jp_status status = target->compiler->locate(&files);
    if (!status && (target->platform == JPI_AMD || target->platform == JPI_NVIDIA) &&
        jpi_compile("\n", target, settings, &code, &log) == JP_ERROR_UNSUPPORTED)
        status = JP_ERROR_UNSUPPORTED;
    jpi_buffer_free(&code);
    jpi_buffer_free(&log);
    return status;
}

/* So that a mistaken target is one message, not one for each call. */
static enum exit_code check_targets(void)
{
    target_count += target_count == 0; /* the default device, which has no name yet */
    for (struct target *target = targets; target < targets + target_count; target++) {
        jp_context *ctx;
        jp_status status = open_device(&ctx, target->device);
        status = status ? status : check_compiler(&ctx->device.target, &ctx->jit.settings);
        target->has_levels =
            !status && ctx->device.target.platform == JPI_SERIAL && ctx->device.runtime->launch;
        if (!*target->name)
            snprintf(target->name, sizeof target->name, "%.*s", (int)strcspn(jp_device_name(ctx), " "),
                     jp_device_name(ctx));
        jp_context_destroy(ctx);
        if (status)
            return complain(status == JP_ERROR_ARGUMENT ? MISUSED : FAILED, "%s", jp_last_error());
    }
    return SUCCEEDED;
}

/* To a program, trouble with the cache is only a miss. Here it undoes the work. */
static enum exit_code check_stored(const char *directory)
{
    if (work.unstored)
        return complain(FAILED, "%llu of the entries could not be written to %s: %s",
                        (unsigned long long)work.unstored, directory,
                        work.store_error == EPERM   ? "other users can write to it"
                        : work.store_error == EFBIG ? "JITPRIM_CACHE_SIZE is too small"
                                                    : strerror(work.store_error));
    if (work.stored.failed)
        return complain(FAILED, "out of memory");
    const struct jpi_store_key *keys = (const struct jpi_store_key *)work.stored.data;
    char path[PATH_MAX];
    for (size_t i = 0; i < work.stored.size / sizeof *keys; i++)
        if (!jpi_file_path(path, directory, &keys[i], JPI_ENTRY_SUFFIX) || access(path, F_OK) != 0)
            return complain(FAILED, "%s has not kept all the entries; raise JITPRIM_CACHE_SIZE", directory);
    return SUCCEEDED;
}

static enum exit_code run(char **files, const struct jpi_settings *settings)
{
    if (!*files)
        return complain(MISUSED, "name a record file; JITPRIM_RECORD=FILE makes a program write one");
    if (!settings->cache_directory)
        return complain(FAILED, "the cache is off, so there is nothing to warm; set JITPRIM_CACHE_DIR");
    /* These are meant for the program, whose job may share our environment. */
    unsetenv("JITPRIM_RECORD");
    unsetenv("JITPRIM_CACHE_PATH");
    if (!settings->may_compile)
        unsetenv("JITPRIM_COMPILE");
    char worker[PATH_MAX];
    if (!settings->in_process && jpi_find_worker(worker) == JP_ERROR_COMPILE)
        return complain(MISUSED, "%s", jp_last_error());
    enum exit_code code = check_targets();
    if (code)
        return code;

    work.failures = json_array();
    for (; *files; files++)
        read_record_file(&work.calls, *files, report_bad_line);
    work_in_parallel();

    json_t *rows = json_array();
    for (const struct target *target = targets; target < targets + target_count; target++)
        json_array_append_new(rows, json_pack("{ss sI sI sI}", "target", target->name, "warm", target->warmed,
                                              "compiled", target->compiled, "failed", target->failed));
    code = check_stored(settings->cache_directory) || json_array_size(work.failures) ? FAILED : SUCCEEDED;
    print_report(json_pack("{so sI so sO}", "cache", text_value(settings->cache_directory), "calls",
                           (json_int_t)HASH_COUNT(work.calls), "targets", rows, "failures",
                           wants_json ? work.failures : json_null()));
    json_decref(work.failures);
    jpi_buffer_free(&work.stored);
    free_recorded_calls(&work.calls);
    return code;
}

const struct command warm_command = {"warm",
                                     "compile recorded calls into the cache, with no GPU",
                                     "[OPTION...] FILE...\n\n"
                                     "Compiles the calls that programs recorded under JITPRIM_RECORD=FILE "
                                     "into the writable cache. A FILE of -\n"
                                     "is standard input. A bad line is reported and makes the command fail, "
                                     "but the others are still warmed.\n\n"
                                     "  -t, --target NAME  gfx90a, gfx90a:xnack-, sm_90, cpu or another "
                                     "device; may be repeated, or a list with\n"
                                     "                     commas. Without it: the default device\n"
                                     "  -j, --jobs N       compiles at once. Without it: one for each core\n",
                                     (const struct option[]){{"target", required_argument, NULL, 't'},
                                                             {"jobs", required_argument, NULL, 'j'},
                                                             COMMON_OPTIONS},
                                     "ht:j:",
                                     take_option,
                                     run};
