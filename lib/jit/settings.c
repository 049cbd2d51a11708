#include <string.h>

#include "lib/base/environment.h"
#include "lib/jit/code.h"

static void name_cache(struct jpi_buffer *path)
{
    const char *chosen = jpi_environment("JITPRIM_CACHE_DIR", NULL);
    const char *caches = jpi_environment("XDG_CACHE_HOME", ""), *home = jpi_environment("HOME", "");
    if (chosen && strcmp(chosen, "off") != 0)
        jpi_print(path, "%s", chosen);
    else if (!chosen && *caches == '/') /* XDG says to ignore a relative one */
        jpi_print(path, "%s/jitprim", caches);
    else if (!chosen && *home)
        jpi_print(path, "%s/.cache/jitprim", home);
}

jp_status jpi_jit_configure(struct jpi_jit *jit)
{
    const char *compile = jpi_environment("JITPRIM_COMPILE", "");
    jit->may_compile = strcmp(compile, "never") != 0;
    jit->in_process = strcmp(compile, "inprocess") == 0;
    if (*compile && jit->may_compile && !jit->in_process)
        return jpi_fail(JP_ERROR_ARGUMENT,
                        "JITPRIM_COMPILE is '%s'; set it to never or inprocess, or unset it", compile);
    jit->logs = strcmp(jpi_environment("JITPRIM_LOG", "0"), "0") != 0;
    struct jpi_buffer path = {0};
    name_cache(&path);
    jit->cache_directory = path.data;
    return path.failed ? jpi_out_of_memory() : JP_OK;
}

void jpi_jit_free(struct jpi_jit *jit)
{
    free(jit->cache_directory);
}
