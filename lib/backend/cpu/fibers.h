/* Runs a block's threads as fibers on the calling thread, in waves. */
#ifndef JPI_CPU_FIBERS_H
#define JPI_CPU_FIBERS_H

#include "lib/backend/backend.h"
#include "lib/src_templates/platform/cpu_interface.h"

/* This thread's fibers, at least `threads` of them; NULL if memory has run out. */
struct jpi_fibers *jpi_fibers_prepare(unsigned threads);
struct jp_cpu_thread *jpi_fibers_thread(struct jpi_fibers *fibers); /* what their kernels should see */
void jpi_fibers_run_block(struct jpi_fibers *fibers, const struct jpi_launch *launch, unsigned block,
                          unsigned wave_size);

#endif
