#include "lib/jit/code.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "cache/store.h"
#include "lib/base/environment.h"
#include "lib/base/hash.h"
#include "lib/base/log.h"
#include "lib/jit/table.h"
#include "lib/jit/worker.h"

struct request {
    struct jpi_jit *jit;
    const struct jpi_source *source;
    const struct jpi_target *target;
    const char *what;
    struct jpi_store_key key;
    double started;
};

/* Each cache has entries of its own here, so that a context's compile always reaches its directory. */
struct entry {
    struct {
        struct jpi_store_key stored;
        uint64_t directory;
    } key;
    bool being_made, from_disk;
    struct jpi_buffer code; /* empty until it is made */
    UT_hash_handle hh;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static struct entry *entries;

static void hash_content(struct jpi_store_key *key, const struct request *request, size_t target_length)
{
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    jpi_hash_string(&state, request->source->text.data);
    for (const char *const *option = request->target->compiler->options; *option; option++)
        jpi_hash_string(&state, *option);
    for (const char *const *variable = request->target->compiler->variables; *variable; variable++)
        jpi_hash_string(&state, jpi_environment(*variable, ""));
    XXH3_128bits_update(&state, request->target->name, target_length);
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    key->content[0] = hash.high64;
    key->content[1] = hash.low64;
}

static void report(const struct request *request, const char *event)
{
    jpi_log(request->jit->logs, "%s for %s [%016" PRIx64 "]: %s, %.1f ms", request->what,
            request->target->name, request->key.content[0], event, jpi_milliseconds() - request->started);
}

/* Code for plain gfx90a serves gfx90a:sramecc+:xnack- too. */
static bool read_from_disk(const struct request *request, struct jpi_buffer *code)
{
    const char *directory = request->jit->cache_directory, *target = request->target->name;
    enum jpi_store_result result = jpi_store_read(directory, &request->key, code);
    if (result == JPI_STORE_ABSENT && strchr(target, ':')) {
        struct jpi_store_key plain = request->key;
        hash_content(&plain, request, strcspn(target, ":"));
        result = jpi_store_read(directory, &plain, code);
    }
    report(request, result == JPI_STORE_HIT      ? "disk hit"
                    : result == JPI_STORE_ABSENT ? "miss"
                                                 : "miss (a damaged entry)");
    return result == JPI_STORE_HIT;
}

static jp_status compile(const struct request *request, struct jpi_buffer *code)
{
    struct jpi_buffer log = {0};
    jp_status status = jpi_compile(request->source->text.data, request->target, request->jit->in_process,
                                   request->jit->logs, code, &log);
    if (status == JP_ERROR_COMPILE && *jpi_string(&log))
        status = jpi_diagnose(request->source, log.data);
    jpi_buffer_free(&log);
    report(request, status ? "failed to compile" : "compiled");
    return status;
}

/* `*from_disk` says whether the disk may be read, and then whether it was. */
static jp_status make(const struct request *request, struct jpi_buffer *code, bool *from_disk)
{
    struct jpi_jit *jit = request->jit;
    const char *directory = jit->cache_directory;
    bool trusted = directory && jpi_store_is_private(directory);
    if (directory && !trusted)
        jpi_log(jit->logs, "the cache %s is not used, since other users can write to it", directory);
    *from_disk = *from_disk && trusted && read_from_disk(request, code);
    if (*from_disk) {
        jit->disk_hits++;
        return JP_OK;
    }
    if (!jit->may_compile)
        return jpi_fail(JP_ERROR_NOT_CACHED,
                        "the kernels for %s are not in the cache (%s%s), and JITPRIM_COMPILE is never; run "
                        "once without it",
                        request->target->name, directory ? directory : "which is off",
                        directory && !trusted ? ", not used since other users can write to it" : "");
    jp_status status = compile(request, code);
    if (status)
        return status;
    jit->compiles++;
    int error = trusted ? jpi_store_write(directory, &request->key, code->data, code->size) : 0;
    if (error)
        jpi_log(jit->logs, "cannot write to the cache %s: %s", directory, strerror(error));
    return JP_OK;
}

/* With the lock held. NULL without memory. */
static struct entry *find_or_add(const struct request *request)
{
    const char *directory = request->jit->cache_directory;
    struct entry wanted = {.key = {request->key, directory ? XXH3_64bits(directory, strlen(directory)) : 0}},
                 *entry;
    HASH_FIND(hh, entries, &wanted.key, sizeof wanted.key, entry);
    if (entry || !(entry = malloc(sizeof *entry)))
        return entry;
    *entry = wanted;
    HASH_ADD(hh, entries, key, sizeof entry->key, entry);
    if (entry->hh.tbl)
        return entry;
    free(entry);
    return NULL;
}

jp_status jpi_get_code(struct jpi_jit *jit, const struct jpi_source *source, const struct jpi_target *target,
                       const char *what, bool replace, struct jpi_buffer *code)
{
    struct request request = {jit, source, target, what, .started = jpi_milliseconds()};
    jp_status status = target->compiler->identify(&request.key.producer);
    if (status)
        return status;
    hash_content(&request.key, &request, strlen(target->name));

    pthread_mutex_lock(&lock);
    struct entry *entry = find_or_add(&request);
    while (entry && entry->being_made)
        pthread_cond_wait(&finished, &lock);
    bool ours = entry && (!entry->code.size || (replace && entry->from_disk));
    if (ours)
        entry->being_made = true;
    else if (entry)
        *code = entry->code;
    pthread_mutex_unlock(&lock);
    if (!entry)
        return jpi_out_of_memory();
    if (!ours) {
        report(&request, "memory hit");
        return JP_OK;
    }

    bool from_disk = !replace;
    *code = (struct jpi_buffer){0};
    if ((status = make(&request, code, &from_disk)))
        jpi_buffer_free(code);
    pthread_mutex_lock(&lock);
    if (!status) {
        entry->code = *code; /* replaced bytes stay, since another context may have loaded them */
        entry->from_disk = from_disk;
    }
    entry->being_made = false;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
    return status;
}
