/* Compiling a large module in parts at once, and loading it. Its algorithm's JPI_CUTs divide its kernels into
 * groups, and of n parts, part p has the groups p, p + n and so on. The source is the same for any n. */
#ifndef JPI_PARTS_H
#define JPI_PARTS_H

#include "lib/jit/archive.h"
#include "lib/jit/source.h"

/* As jpi_compile. Sets `*parts` to how many it compiled. */
jp_status jpi_compile_in_parts(const struct jpi_source *source, const struct jpi_settings *settings,
                               struct jpi_buffer *code, struct jpi_buffer *log, size_t *parts);

/* To the device's runtime, each part is a module. */
struct jpi_loaded_parts {
    size_t count;
    void *handles[JPI_MOST_PARTS];
};

/* Loads all or none. A device that only compiles loads none, and that is no failure. */
jp_status jpi_load_parts(struct jpi_loaded_parts *loaded, struct jpi_device *device,
                         const struct jpi_buffer *code);
void jpi_unload_parts(struct jpi_loaded_parts *loaded, struct jpi_device *device);

static inline void *jpi_part_with(const struct jpi_loaded_parts *loaded, size_t group)
{
    return loaded->handles[group % loaded->count];
}

#endif
