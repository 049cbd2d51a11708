/* The process's threads for the cpu device. */
#ifndef JPI_CPU_POOL_H
#define JPI_CPU_POOL_H

#include "lib/base/error.h"

/* Reads JITPRIM_CPU_THREADS, once. Threads start when they are first needed. */
jp_status jpi_pool_configure(unsigned *threads);

/* Calls work(job) here and on up to `most` - 1 other threads, and returns when all calls have. `work` must
 * share the job out itself, and finish it alone if no other thread joins. */
void jpi_pool_run(unsigned most, void (*work)(void *job), void *job);

#endif
