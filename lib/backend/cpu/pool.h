/* The process's threads for the cpu device. */
#ifndef JPI_CPU_POOL_H
#define JPI_CPU_POOL_H

#include "lib/base/error.h"

/* Reads JITPRIM_CPU_THREADS, once. The count includes the calling thread. */
jp_status jpi_pool_configure(unsigned *threads);
/* Starts the threads, so that no later run has to, and gives that count. */
unsigned jpi_pool_start(void);

/* Calls `work` here with seat 0, and on other threads with their own seats below `most`, and returns when all
 * calls have. `work` must share the job out itself, and finish it alone if no other thread joins. */
typedef void jpi_pool_work(void *job, unsigned seat);
void jpi_pool_run(unsigned most, jpi_pool_work *work, void *job);

unsigned jpi_pool_threads(void); /* after jpi_pool_configure */

#endif
