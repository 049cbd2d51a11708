/* Work on a whole cache. It touches only files with our names, in our directories, and follows no links below
 * the cache. Functions give 0, or the first errno value that they met; a missing cache is an empty one. */
#ifndef JPI_UPKEEP_H
#define JPI_UPKEEP_H

#include "cache/entry.h"

struct jpi_cache_file {
    const char *path;
    struct jpi_store_key key;
    bool is_entry; /* or else a temporary file or a lease */
    uint64_t bytes;
    int64_t used; /* in nanoseconds since 1970 */
};

/* Visits each file, in no order. `visit` may remove it. */
int jpi_cache_walk(const char *directory, void (*visit)(const struct jpi_cache_file *file, void *user),
                   void *user);

struct jpi_cache_removed {
    uint64_t entries, leftovers, bytes;
    uint64_t bytes_left; /* in entries */
};

/* Removes stale temporary files and leases, and the least recently used entries until `cap` bytes hold the
 * rest. */
int jpi_cache_prune(const char *directory, uint64_t cap, struct jpi_cache_removed *removed);
/* The same, but a cache that is over `cap` goes down to `goal`, or to its newest entry. */
int jpi_cache_shrink(const char *directory, uint64_t cap, uint64_t goal, struct jpi_cache_removed *removed);
/* Removes all that is ours, but not the directory itself. */
int jpi_cache_clear(const char *directory, struct jpi_cache_removed *removed);

/* Gives the cache a CACHEDIR.TAG, which keeps it out of backups. */
void jpi_cache_tag(const char *directory);

#endif
