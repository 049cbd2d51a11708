/* From source to a code object: among those that this process has, else on disk, else from the compiler. */
#ifndef JPI_CODE_H
#define JPI_CODE_H

#include "cache/entry.h"
#include "lib/config/settings.h"
#include "lib/jit/held_code.h"
#include "lib/jit/parts.h"
#include "lib/jit/sort_keys.h"

/* A context's view of the JIT: its settings, and what it has done. */
struct jpi_jit {
    struct jpi_settings settings;
    struct jpi_headers headers;
    struct jpi_sort_keys sort_keys;
    uint64_t compiles, disk_hits;
    /* If set, is told of each entry that is read from a cache or is for the writable one. `error` is 0, or
     * why it was not written: EPERM if the cache is not private, EFBIG if it is too small. */
    void (*note_entry)(const struct jpi_store_key *key, int error);
};

/* Gets the code and loads it, where the device loads any. `function` names it in the log. The caller releases
 * `*code` after it has unloaded `*loaded`. */
jp_status jpi_load_code(struct jpi_jit *jit, const struct jpi_source *source, struct jpi_device *device,
                        const char *function, struct jpi_code **code, struct jpi_loaded_parts *loaded);

#endif
