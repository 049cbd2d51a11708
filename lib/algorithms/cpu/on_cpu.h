/* The plain cpu device has algorithms of its own. Each is one kernel, launched as one block, which shares its
 * work among the pool's threads by itself. Arguments are read and checked once, for all devices. An algorithm
 * that has none for the CPU runs its GPU kernels there, as fibers. */
#ifndef JPI_ON_CPU_H
#define JPI_ON_CPU_H

#include "lib/call/call.h"

static inline bool jpi_is_on_cpu(const struct jpi_call *call)
{
    return call->ctx->device.target.platform == JPI_SERIAL;
}

/* Puts the CPU's algorithm in place of the one that the call began with. `workload` is what a GPU would tune:
 * a record made here holds the settings for it. It is all zero where nothing can be tuned. */
static inline void jpi_use_cpu_algorithm(struct jpi_call *call, const struct jpi_algorithm *algorithm,
                                         struct jpi_workload workload)
{
    call->target = &call->ctx->device.target;
    call->description->root.algorithm = algorithm;
    call->description->root.threads = 1;
    if (jpi_max(workload.item_size, workload.value_size) <= JPI_LARGEST_CONFIGURED)
        call->workspace->workload = workload;
}

#endif
