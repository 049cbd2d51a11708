/* Bytes under a key, on disk. Readers take no locks, and see a whole entry or none. */
#ifndef JPI_STORE_H
#define JPI_STORE_H

#include <stdint.h>

#include "lib/base/buffer.h"

struct jpi_store_key {
    uint64_t content[2]; /* what was asked for */
    uint64_t producer;   /* who made it */
};

enum jpi_store_result { JPI_STORE_HIT, JPI_STORE_ABSENT, JPI_STORE_DAMAGED };

/* False if another user owns the directory or can write to it. One that is not there yet will be private. */
bool jpi_store_is_private(const char *directory);

enum jpi_store_result jpi_store_read(const char *directory, const struct jpi_store_key *key,
                                     struct jpi_buffer *bytes);
/* Makes the directory if need be. Gives 0, or an errno value. */
int jpi_store_write(const char *directory, const struct jpi_store_key *key, const void *bytes, size_t size);

#endif
