/* From source to a code object: among those that this process has, else on disk, else from the compiler. */
#ifndef JPI_CODE_H
#define JPI_CODE_H

#include "lib/jit/source.h"

/* A context's view of the JIT: its settings, read from the environment, and what it has done. */
struct jpi_jit {
    char *cache_directory; /* NULL for none */
    bool logs, may_compile, in_process;
    uint64_t compiles, disk_hits;
};

jp_status jpi_jit_configure(struct jpi_jit *jit);
void jpi_jit_free(struct jpi_jit *jit);

/* The code's bytes last as long as the process. `what` names it in the log. With `replace`, code that came
 * from the disk is compiled again. */
jp_status jpi_get_code(struct jpi_jit *jit, const struct jpi_source *source, const struct jpi_target *target,
                       const char *what, bool replace, struct jpi_buffer *code);

#endif
