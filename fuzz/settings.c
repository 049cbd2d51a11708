/* The settings. Each line of the input is the value of one variable. */
#include "lib/config/settings.h"

#include <ctype.h>
#include <unistd.h>

#include "fuzz/fuzz.h"

static const char *const variables[] = {"JITPRIM_CACHE_SIZE",
                                        "JITPRIM_CACHE_PATH",
                                        "JITPRIM_CACHE_DIR",
                                        "JITPRIM_COMPILE",
                                        "JITPRIM_LOG",
                                        "XDG_CACHE_HOME",
                                        "HOME",
                                        "JITPRIM_LOADED_MODULES",
                                        "JITPRIM_COMPILE_TIMEOUT",
                                        "JITPRIM_COMPILE_JOBS"};

/* In floating point, where a number too large cannot wrap around. */
static void check_size(const char *text, uint64_t bytes)
{
    long double wanted = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        wanted = 10 * wanted + (*text - '0');
    for (const char *unit = strchr("TGMK", toupper(*text)); unit && *unit; unit++)
        wanted *= 1024;
    REQUIRE(wanted == bytes);
}

static void check_path(const char *path, const struct jpi_settings *settings)
{
    const char *directory = NULL;
    char *names = strdup(path), *rest = NULL;
    for (char *name = strtok_r(names, ":", &rest); name; name = strtok_r(NULL, ":", &rest)) {
        directory = jpi_next_cache(settings, directory);
        REQUIRE(directory && *directory == '/' && strlen(directory) >= strlen(name));
        REQUIRE(strcmp(directory + strlen(directory) - strlen(name), name) == 0);
    }
    REQUIRE(!jpi_next_cache(settings, directory));
    free(names);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Not setenv, which keeps every value for ever. */
    char *text = strndup((const char *)data, size), *rest = text, **real = environ;
    char *lines[JPI_COUNT(variables) + 1] = {0};
    const char *values[JPI_COUNT(variables)];
    for (size_t i = 0; i < JPI_COUNT(variables); i++) {
        values[i] = rest ? strsep(&rest, "\n") : "";
        REQUIRE(asprintf(&lines[i], "%s=%s", variables[i], values[i]) > 0);
    }
    struct jpi_settings settings;
    environ = lines;
    jp_status status = jpi_settings_read(&settings);
    environ = real;

    if (status) {
        REQUIRE(status == JP_ERROR_ARGUMENT && strncmp(jp_last_error(), "JITPRIM_", 8) == 0);
    } else {
        REQUIRE(settings.cache_size > 0 && settings.loaded_modules > 0 && settings.compile_seconds > 0);
        check_size(*values[0] ? values[0] : "1G", settings.cache_size);
        check_path(values[1], &settings);
    }
    jpi_settings_free(&settings);
    for (size_t i = 0; i < JPI_COUNT(variables); i++)
        free(lines[i]);
    free(text);
    return 0;
}
