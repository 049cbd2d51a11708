/* Compiling in another process, so that a compiler's crash or hang is only an error. */
#ifndef JPI_WORKER_H
#define JPI_WORKER_H

#include <sys/types.h>

#include "lib/backend/backend.h"
#include "lib/config/settings.h"

/* As the target's compiler's own. Compiles in this process if told to, or if there is no worker. */
jp_status jpi_compile(const char *source, const struct jpi_target *target,
                      const struct jpi_settings *settings, struct jpi_buffer *code, struct jpi_buffer *log);

enum { JPI_MOST_PARTS = 4 };

/* Compiles each source in a worker of its own, never in this process, and stops all if one fails. `*is_late`
 * says that the time ran out. */
jp_status jpi_compile_at_once(const struct jpi_buffer *sources, size_t count, const struct jpi_target *target,
                              const struct jpi_settings *settings, struct jpi_buffer *codes, bool *is_late);

/* ---- worker_process.c ---- */

/* JP_ERROR_UNSUPPORTED if none is there, and JP_ERROR_COMPILE if JITPRIM_WORKER names no program. */
jp_status jpi_find_worker(char path[PATH_MAX]);

struct jpi_worker {
    int socket;
    pid_t child;           /* 0 for a lasting one */
    uint64_t inode;        /* of the socket, since the caller may close it and use its number again */
    uint64_t surroundings; /* the process, directory and environment that it was started from */
    bool has_served;
};

/* A lasting worker may be an idle one that suits this process as it is now. */
jp_status jpi_hire_worker(struct jpi_worker *worker, const char *path, bool lasting);
void jpi_rest_worker(struct jpi_worker *worker);    /* keeps a lasting one for a later compile */
void jpi_dismiss_worker(struct jpi_worker *worker); /* which ends its compile, if one runs */

#endif
