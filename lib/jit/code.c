#include "lib/jit/code.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "cache/lease.h"
#include "cache/store.h"
#include "lib/base/environment.h"
#include "lib/base/float_mode.h"
#include "lib/base/hash.h"
#include "lib/base/log.h"

enum { MOST_COMPILERS = 32 }; /* whose entries are tried in one cache */

struct request {
    struct jpi_jit *jit;
    const struct jpi_source *source;
    struct jpi_device *device;
    const char *function;
    double started;
    struct jpi_store_key key;
    bool has_compiler;
    const char *writable; /* the cache, if it is on and private */
    char trouble[256];    /* with the last entry that was there and did not serve */
    struct jpi_code *code;
    struct jpi_loaded_parts *loaded;
};

static void finish_hash(XXH3_state_t *state, uint64_t words[2])
{
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    words[0] = hash.high64;
    words[1] = hash.low64;
}

static struct jpi_store_key key_for(const struct request *request, const char *target_name)
{
    const struct jpi_target *target = request->source->target;
    struct jpi_store_key key = request->key;
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    jpi_hash_string(&state, request->source->text.data);
    for (const char *const *option = target->compiler->options; *option; option++)
        jpi_hash_string(&state, *option);
    for (const char *const *variable = target->compiler->variables; *variable; variable++)
        jpi_hash_string(&state, jpi_environment(*variable, ""));
    XXH3_128bits_update(&state, target_name, strlen(target_name));
    finish_hash(&state, key.content);
    return key;
}

/* Each choice of caches has code of its own in memory, so that a context's compile reaches its directory. */
static struct jpi_code *acquire(const struct request *request, bool *to_make)
{
    const struct jpi_settings *settings = &request->jit->settings;
    uint64_t key[2];
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, &request->key, sizeof request->key);
    jpi_hash_string(&state, settings->cache_directory ? settings->cache_directory : "");
    XXH3_128bits_update(&state, jpi_string(&settings->cache_path), settings->cache_path.size);
    finish_hash(&state, key);
    return jpi_code_acquire(key, to_make);
}

static void report(const struct request *request, const char *event, const char *detail)
{
    jpi_log(request->jit->settings.logs, "%s for %s [%016" PRIx64 "]: %s%s%s%s, %.1f ms", request->function,
            request->source->target->name, request->key.content[0], event, *detail ? " (" : "", detail,
            *detail ? ")" : "", jpi_milliseconds() - request->started);
}

static void note_entry(const struct request *request, int error)
{
    if (request->jit->note_entry)
        request->jit->note_entry(&request->key, error);
}

static jp_status load(const struct request *request)
{
    return jpi_load_parts(request->loaded, request->device, &request->code->bytes);
}

static jp_status miss(struct request *request, const char *trouble, const char *cause)
{
    snprintf(request->trouble, sizeof request->trouble, "an entry %s%s", trouble, cause);
    return JP_ERROR_NOT_CACHED;
}

/* This and the searches below give JP_ERROR_NOT_CACHED, with no message, if the search should go on. */
static jp_status try_entry(struct request *request, const char *directory, const struct jpi_store_key *key)
{
    struct jpi_entry entry;
    struct jpi_buffer file, *bytes = &request->code->bytes;
    switch (jpi_store_read(directory, key, directory == request->writable ? JPI_STORE_USE : JPI_STORE_LOOK,
                           &entry, &file)) {
    case JPI_STORE_ABSENT:
        return JP_ERROR_NOT_CACHED;
    case JPI_STORE_UNREADABLE:
        return errno == ENOMEM ? jpi_out_of_memory() : miss(request, "cannot be read: ", strerror(errno));
    case JPI_STORE_DAMAGED:
        return miss(request, "is damaged", "");
    case JPI_STORE_EXPOSED:
        return miss(request, "is not used, since other users can write to it", "");
    case JPI_STORE_HIT:
        break;
    }
    jpi_append(bytes, entry.code, entry.code_size);
    jpi_buffer_free(&file);
    jp_status status = bytes->failed ? jpi_out_of_memory() : load(request);
    if (status) {
        jpi_buffer_free(bytes);
        /* A whole entry may still not load: one made where the C library is newer, say. */
        return status == JP_ERROR_DEVICE ? miss(request, "does not load: ", jp_last_error()) : status;
    }
    request->code->from_disk = true;
    request->jit->disk_hits++;
    request->key = *key;
    note_entry(request, 0);
    report(request, "disk hit", directory);
    return JP_OK;
}

static jp_status search_cache(struct request *request, const char *directory, struct jpi_store_key key)
{
    uint64_t compilers[MOST_COMPILERS] = {key.compiler};
    size_t count =
        request->has_compiler ? 1 : jpi_store_compilers(directory, &key, compilers, MOST_COMPILERS);
    jp_status status = JP_ERROR_NOT_CACHED;
    for (size_t i = 0; i < count && status == JP_ERROR_NOT_CACHED; i++) {
        key.compiler = compilers[i];
        status = try_entry(request, directory, &key);
    }
    return status;
}

static jp_status search_caches(struct request *request, struct jpi_store_key key)
{
    jp_status status =
        request->writable ? search_cache(request, request->writable, key) : JP_ERROR_NOT_CACHED;
    for (const char *directory = NULL;
         status == JP_ERROR_NOT_CACHED && (directory = jpi_next_cache(&request->jit->settings, directory));)
        status = search_cache(request, directory, key);
    return status;
}

/* Code that leaves a feature open serves too: for gfx90a:sramecc+:xnack-, that for gfx90a:sramecc+, for
 * gfx90a:xnack- and for gfx90a. */
static jp_status search_disk(struct request *request)
{
    const char *full = request->source->target->name;
    char name[sizeof request->source->target->name];
    int plain = (int)strcspn(full, ":"), length = 1;
    jp_status status = search_caches(request, request->key);
    for (const char *feature = full + plain; status == JP_ERROR_NOT_CACHED && length; feature += length) {
        length = *feature ? 1 + (int)strcspn(feature + 1, ":") : 0;
        snprintf(name, sizeof name, "%.*s%.*s", plain, full, length, feature);
        if (strcmp(name, full) != 0)
            status = search_caches(request, key_for(request, name));
    }
    /* So does a lower vector level's, but it is slower, so only where a compile is ruled out. */
    bool can_compile = request->jit->settings.may_compile && request->has_compiler;
    for (const char *level = full;
         status == JP_ERROR_NOT_CACHED && !can_compile && (level = jpi_lower_cpu_level(level));)
        status = search_caches(request, key_for(request, level));
    return status;
}

static jp_status refuse_to_compile(const struct request *request)
{
    const struct jpi_settings *settings = &request->jit->settings;
    const char *directory = settings->cache_directory;
    bool troubled = *request->trouble;
    return jpi_fail(
        JP_ERROR_NOT_CACHED,
        "the kernels for %s are not in the cache (%s%s)%s, and JITPRIM_COMPILE is never; run once "
        "without it, or use `jitprim warm`, with this machine's compiler if it has one%s%s",
        request->source->target->name, directory ? directory : "which is off",
        directory && !request->writable ? ", not used since other users can write to it" : "",
        settings->cache_path.size ? " or on JITPRIM_CACHE_PATH" : "", troubled ? "; " : "", request->trouble);
}

static void store(const struct request *request)
{
    const struct jpi_settings *settings = &request->jit->settings;
    const struct jpi_buffer *code = &request->code->bytes;
    struct jpi_entry entry = {
        request->key, request->function, request->source->target->name, request->source->text.data,
        code->data,   code->size};
    int error = request->writable ? jpi_store_write(request->writable, &entry, settings->cache_size) : EPERM;
    note_entry(request, error);
    if (!error)
        return;
    jpi_log(settings->logs, "cannot write to the cache %s: %s", settings->cache_directory,
            error == EFBIG ? "the entry is larger than JITPRIM_CACHE_SIZE allows" : strerror(error));
}

static jp_status compile(const struct request *request)
{
    const struct jpi_settings *settings = &request->jit->settings;
    struct jpi_buffer log = {0};
    size_t parts;
    jp_status status = jpi_compile_in_parts(request->source, settings, &request->code->bytes, &log, &parts);
    if (status == JP_ERROR_COMPILE && *jpi_string(&log))
        status = jpi_diagnose(request->source, log.data);
    jpi_buffer_free(&log);
    char detail[32] = "";
    if (parts > 1)
        snprintf(detail, sizeof detail, "in %zu parts", parts);
    report(request, status ? "failed to compile" : "compiled", detail);
    request->jit->compiles += !status;
    if (!status && settings->cache_directory)
        store(request);
    return status;
}

static jp_status compile_or_wait(struct request *request)
{
    struct jpi_lease lease = {0};
    jp_status status = JP_ERROR_NOT_CACHED;
    if (request->writable) {
        const struct jpi_settings *settings = &request->jit->settings;
        /* Another's compile gets as long as our own would. */
        jpi_lease_take(&lease, request->writable, &request->key,
                       settings->in_process ? UINT64_MAX : settings->compile_seconds);
        if (lease.waited)
            report(request, "waited for another process", "");
        status = try_entry(request, request->writable, &request->key);
    }
    bool compiles = status == JP_ERROR_NOT_CACHED;
    if (compiles)
        status = compile(request);
    jpi_lease_drop(&lease);
    return compiles && !status ? load(request) : status;
}

static jp_status make(struct request *request)
{
    const struct jpi_settings *settings = &request->jit->settings;
    if (settings->cache_directory && jpi_store_is_private(settings->cache_directory))
        request->writable = settings->cache_directory;
    else if (settings->cache_directory)
        jpi_log(settings->logs, "the cache %s is not used, since other users can write to it",
                settings->cache_directory);
    jp_status status = search_disk(request);
    if (status != JP_ERROR_NOT_CACHED)
        return status;
    report(request, "miss", request->trouble);
    if (!settings->may_compile)
        return refuse_to_compile(request);
    /* Asked again for its message, which says what to install. */
    if (!request->has_compiler &&
        (status = request->source->target->compiler->identify(&request->key.compiler)))
        return status;
    return compile_or_wait(request);
}

static jp_status load_code(struct jpi_jit *jit, const struct jpi_source *source, struct jpi_device *device,
                           const char *function, struct jpi_code **code, struct jpi_loaded_parts *loaded)
{
    struct request request = {jit, source, device, function, jpi_milliseconds(), .loaded = loaded};
    jp_status status = JP_OK;
    char *message = jpi_set_error_aside(); /* a missing compiler, worker or entry is no failure yet */
    request.has_compiler = source->target->compiler->identify(&request.key.compiler) == JP_OK;
    request.key = key_for(&request, source->target->name);
    for (bool to_make, again = true; again;) {
        if (!(request.code = acquire(&request, &to_make)))
            return jpi_restore_error_if_ok(message, jpi_out_of_memory());
        status = to_make ? make(&request) : load(&request);
        /* A context that only compiles may have taken an entry that does not load. */
        again = !to_make && status == JP_ERROR_DEVICE && request.code->from_disk;
        if (status && (to_make || again))
            jpi_code_discard(request.code);
        else if (status)
            jpi_code_release(request.code);
        else if (to_make)
            jpi_code_made(request.code);
        else
            report(&request, "memory hit", "");
    }
    *code = status ? NULL : request.code;
    return jpi_restore_error_if_ok(message, status);
}

/* A compiler in this process folds constants with the host's arithmetic, and its code goes to the cache. */
jp_status jpi_load_code(struct jpi_jit *jit, const struct jpi_source *source, struct jpi_device *device,
                        const char *function, struct jpi_code **code, struct jpi_loaded_parts *loaded)
{
    struct jpi_float_mode callers = jpi_use_default_float_mode();
    jp_status status = load_code(jit, source, device, function, code, loaded);
    jpi_restore_float_mode(callers);
    return status;
}
