/* A lease tells other processes that an entry is being compiled. It is advice: losing one, or ignoring one,
 * costs only a second compile. */
#ifndef JPI_LEASE_H
#define JPI_LEASE_H

#include <pthread.h>
#include <semaphore.h>

#include "cache/entry.h"

struct jpi_lease {
    const char *directory;
    struct jpi_store_key key;
    int held;    /* how many of the key's lease files are ours to remove */
    bool waited; /* for another process */

    /* The rest is lease.c's own. */
    uint64_t machine, written; /* as in the lease's text */
    bool renewing;
    pthread_t renewer;
    sem_t dropped;
};

/* Returns once the lease is ours, or its holder has finished, or one holder has kept it for `patience`
 * seconds, or leases cannot be had. In each case the entry may be there by then. A thread renews a lease of
 * ours until it is dropped. */
void jpi_lease_take(struct jpi_lease *lease, const char *directory, const struct jpi_store_key *key,
                    uint64_t patience);
void jpi_lease_drop(struct jpi_lease *lease);

#endif
