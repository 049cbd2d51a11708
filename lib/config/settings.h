/* What the environment says about compiling, caching and tuning. */
#ifndef JPI_SETTINGS_H
#define JPI_SETTINGS_H

#include "lib/base/error.h"

struct jpi_settings {
    char *cache_directory;        /* NULL for none */
    char *tuning_path;            /* NULL for none */
    struct jpi_buffer cache_path; /* the read-only caches, each with a NUL after it */
    uint64_t cache_size;
    uint64_t loaded_modules; /* in one context, besides those that graphs hold */
    uint64_t compile_seconds;
    uint64_t compile_jobs; /* the workers that may share one compile; 0 for one on each core */
    bool logs, may_compile, in_process;
};

/* Leaves settings to be freed, whether or not it fails. A failure's message names the variable. */
jp_status jpi_settings_read(struct jpi_settings *settings);
void jpi_settings_free(struct jpi_settings *settings);

/* The read-only cache after `previous`, or the first after NULL. NULL after the last. */
const char *jpi_next_cache(const struct jpi_settings *settings, const char *previous);

/* A whole number of bytes, or of K, M, G or T, which are powers of 1024 and may end in B or iB. */
bool jpi_parse_size(const char *text, uint64_t *bytes);

#endif
