/* Finding, telling apart and opening the vendors' shared libraries. */
#ifndef JPI_LIBRARY_H
#define JPI_LIBRARY_H

#include <limits.h>

#include "lib/base/error.h"
#include "lib/base/hash.h"

/* Lists of names and of directories end with NULL. A stem, such as "libhiprtc.so.", stands for the soname
 * with the highest number after it. */

bool jpi_library_in(const char *directory, const char *const *names, char path[PATH_MAX]);
/* One that the process has loaded; else one in lib or lib64 under a prefix; else on the loader's path. */
bool jpi_library_find(const char *const *names, const char *const *prefixes, char path[PATH_MAX]);
void jpi_library_directory(const char *path, char directory[PATH_MAX]);
bool jpi_is_program(const char *path);

/* Adds a file's resolved name, size and both ends, but no path or time: a copy must hash the same. */
jp_status jpi_hash_file(XXH3_state_t *state, const char *path);

struct jpi_symbol {
    const char *name;
    size_t offset; /* of its pointer in the table of functions */
};

/* Fills `functions` from the library, which is never closed. `handle` may be NULL. */
jp_status jpi_library_open(const char *path, const struct jpi_symbol *symbols, size_t count, void *functions,
                           void **handle);
jp_status jpi_library_bind(void *handle, const struct jpi_symbol *symbols, size_t count, void *functions);

#endif
