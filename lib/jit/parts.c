#include "lib/jit/parts.h"

#include <sched.h>

#include "lib/base/log.h"
#include "lib/base/sizes.h"

/* The calling thread's, which a worker inherits. */
static size_t usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

/* The fewest that are as quick as any, since each reads all the templates again. */
static size_t count_parts(size_t groups, const struct jpi_settings *settings)
{
    size_t jobs = settings->in_process ? 1 : settings->compile_jobs ? settings->compile_jobs : usable_cores();
    return jpi_divide_up(groups, jpi_divide_up(groups, jpi_min(jobs, JPI_MOST_PARTS)));
}

static jp_status compile_parts(const char *source, size_t parts, const struct jpi_target *target,
                               const struct jpi_settings *settings, struct jpi_buffer *code, bool *is_late)
{
    struct jpi_buffer sources[JPI_MOST_PARTS] = {0}, objects[JPI_MOST_PARTS] = {0};
    bool failed = false;
    for (size_t i = 0; i < parts; i++) {
        jpi_print(&sources[i], "#define JP_PARTS %zu\n#define JP_PART %zu\n%s", parts, i, source);
        failed |= sources[i].failed;
    }
    jp_status status = failed ? jpi_out_of_memory()
                              : jpi_compile_at_once(sources, parts, target, settings, objects, is_late);
    if (!status)
        jpi_archive_objects(code, objects, parts);
    for (size_t i = 0; i < parts; i++) {
        jpi_buffer_free(&sources[i]);
        jpi_buffer_free(&objects[i]);
    }
    return code->failed ? jpi_out_of_memory() : status;
}

jp_status jpi_compile_in_parts(const struct jpi_source *source, const struct jpi_settings *settings,
                               struct jpi_buffer *code, struct jpi_buffer *log, size_t *parts)
{
    *parts = count_parts(source->cuts + 1, settings);
    if (*parts > 1) {
        bool is_late = false;
        jp_status status = compile_parts(source->text.data, *parts, source->target, settings, code, &is_late);
        if (!status || is_late)
            return status;
        /* One compile may get by with fewer processes and less memory, or else gives the error. */
        jpi_log(settings->logs, "compiling in one part, since %s", jp_last_error());
        jpi_buffer_free(code);
        *parts = 1;
    }
    return jpi_compile(source->text.data, source->target, settings, code, log);
}

jp_status jpi_load_parts(struct jpi_loaded_parts *loaded, struct jpi_device *device,
                         const struct jpi_buffer *code)
{
    struct jpi_buffer objects[JPI_MOST_PARTS];
    size_t count = device->runtime->load ? jpi_find_objects(code->data, code->size, objects) : 0;
    for (loaded->count = 0; loaded->count < count; loaded->count++) {
        jp_status status =
            device->runtime->load(device, &objects[loaded->count], &loaded->handles[loaded->count]);
        if (status) {
            jpi_unload_parts(loaded, device);
            return status;
        }
    }
    return JP_OK;
}

void jpi_unload_parts(struct jpi_loaded_parts *loaded, struct jpi_device *device)
{
    while (loaded->count)
        device->runtime->unload(device, loaded->handles[--loaded->count]);
}
