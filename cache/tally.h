/* An upper bound on a cache's size that writers keep with no lock, so that few of them have to walk it. */
#ifndef JPI_TALLY_H
#define JPI_TALLY_H

#include <stdint.h>

/* Counts an entry that has just been published. Prunes if the cache may have passed its cap, and hourly. */
void jpi_tally_add(const char *directory, uint64_t bytes, uint64_t cap);

#endif
