#include "lib/config/settings.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/environment.h"

/* Gives the text after the digits, or NULL if there are none or too many. */
static const char *read_number(const char *text, uint64_t *number)
{
    const char *rest = text;
    for (*number = 0; *rest >= '0' && *rest <= '9'; rest++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *rest - '0', number))
            return NULL;
    return rest == text ? NULL : rest;
}

static bool read_count(const char *text, uint64_t *count)
{
    const char *rest = read_number(text, count);
    return rest && !*rest && *count;
}

bool jpi_parse_size(const char *text, uint64_t *bytes)
{
    static const char units[] = "KkMmGgTt";
    const char *rest = read_number(text, bytes);
    if (!rest || !*rest || strcmp(rest, "B") == 0)
        return rest;
    const char *unit = strchr(units, *rest++);
    return unit && (!*rest || strcmp(rest, "B") == 0 || strcmp(rest, "iB") == 0) &&
           !__builtin_mul_overflow(*bytes, UINT64_C(1024) << (unit - units) / 2 * 10, bytes);
}

/* With its NUL. Made absolute, so that the cache stays put when the program changes directory. */
static void append_directory(struct jpi_buffer *to, const char *name, size_t length)
{
    char here[4096];
    if (*name != '/' && getcwd(here, sizeof here))
        jpi_print(to, "%s/", here);
    jpi_append(to, name, length);
    jpi_append(to, "", 1);
}

/* What `variable` names, else `name` in one of XDG's directories. Nothing if it is "off". */
static void name_place(struct jpi_buffer *path, const char *variable, const char *xdg_variable,
                       const char *in_home, const char *name)
{
    const char *chosen = jpi_environment(variable, NULL);
    const char *base = jpi_environment(xdg_variable, ""), *home = jpi_environment("HOME", "");
    if (chosen && strcmp(chosen, "off") != 0)
        append_directory(path, chosen, strlen(chosen));
    else if (!chosen && *base == '/') /* XDG says to ignore a relative one */
        jpi_print(path, "%s/%s", base, name);
    else if (!chosen && *home)
        jpi_print(path, "%s/%s/%s", home, in_home, name);
}

/* An empty name is skipped. In PATH it means the current directory, which is no place to take code from. */
static void name_read_only_caches(struct jpi_buffer *path)
{
    for (const char *rest = jpi_environment("JITPRIM_CACHE_PATH", ""); *(rest += strspn(rest, ":"));) {
        size_t length = strcspn(rest, ":");
        append_directory(path, rest, length);
        rest += length;
    }
}

static jp_status refuse(const char *variable, const char *advice)
{
    return jpi_fail(JP_ERROR_ARGUMENT, "%s is '%.200s'; set it to %s, or unset it", variable,
                    jpi_environment(variable, ""), advice);
}

jp_status jpi_settings_read(struct jpi_settings *settings)
{
    const char *compile = jpi_environment("JITPRIM_COMPILE", ""), *log = jpi_environment("JITPRIM_LOG", "0");
    *settings = (struct jpi_settings){.logs = strcmp(log, "1") == 0,
                                      .may_compile = strcmp(compile, "never") != 0,
                                      .in_process = strcmp(compile, "inprocess") == 0};
    if (*compile && settings->may_compile && !settings->in_process)
        return refuse("JITPRIM_COMPILE", "never or inprocess");
    if (!settings->logs && strcmp(log, "0") != 0)
        return refuse("JITPRIM_LOG", "1 or 0");
    if (!jpi_parse_size(jpi_environment("JITPRIM_CACHE_SIZE", "1G"), &settings->cache_size) ||
        !settings->cache_size)
        return refuse("JITPRIM_CACHE_SIZE", "a whole size above 0, such as 512M or 2G");
    if (!read_count(jpi_environment("JITPRIM_LOADED_MODULES", "1024"), &settings->loaded_modules))
        return refuse("JITPRIM_LOADED_MODULES", "a count above 0");
    if (!read_count(jpi_environment("JITPRIM_COMPILE_TIMEOUT", "600"), &settings->compile_seconds))
        return refuse("JITPRIM_COMPILE_TIMEOUT", "a whole number of seconds above 0");
    const char *jobs = jpi_environment("JITPRIM_COMPILE_JOBS", NULL);
    if (jobs && !read_count(jobs, &settings->compile_jobs))
        return refuse("JITPRIM_COMPILE_JOBS", "a count above 0");

    struct jpi_buffer directory = {0}, tuning = {0};
    name_place(&directory, "JITPRIM_CACHE_DIR", "XDG_CACHE_HOME", ".cache", "jitprim");
    name_place(&tuning, "JITPRIM_TUNING", "XDG_CONFIG_HOME", ".config", "jitprim/tuning");
    settings->tuning_path = tuning.data;
    settings->cache_directory = directory.data;
    name_read_only_caches(&settings->cache_path);
    return directory.failed || tuning.failed || settings->cache_path.failed ? jpi_out_of_memory() : JP_OK;
}

void jpi_settings_free(struct jpi_settings *settings)
{
    free(settings->cache_directory);
    free(settings->tuning_path);
    jpi_buffer_free(&settings->cache_path);
}

const char *jpi_next_cache(const struct jpi_settings *settings, const char *previous)
{
    const char *first = jpi_string(&settings->cache_path),
               *next = previous ? previous + strlen(previous) + 1 : first;
    return next < first + settings->cache_path.size ? next : NULL;
}
