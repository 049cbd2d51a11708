/* Entries under their keys, on disk. Nobody takes a lock, and a reader sees a whole entry or none. */
#ifndef JPI_STORE_H
#define JPI_STORE_H

#include "cache/entry.h"

enum jpi_store_result {
    JPI_STORE_HIT,
    JPI_STORE_ABSENT,
    JPI_STORE_UNREADABLE, /* errno says why */
    JPI_STORE_DAMAGED,
    JPI_STORE_EXPOSED /* to other users' writes */
};

enum jpi_store_access {
    JPI_STORE_LOOK, /* changes nothing, and takes a file whoever owns it */
    JPI_STORE_USE   /* takes only a private file, and marks it as used */
};

/* False if another user owns the directory or can write to it. One that is not there yet will be private. */
bool jpi_store_is_private(const char *directory);

/* After a hit, `entry` points into `bytes`, which the caller frees. Otherwise `bytes` is left empty. */
enum jpi_store_result jpi_store_read(const char *directory, const struct jpi_store_key *key,
                                     enum jpi_store_access access, struct jpi_entry *entry,
                                     struct jpi_buffer *bytes);

/* Lists up to `most` of the compilers that have an entry for the key's content, and gives how many. */
size_t jpi_store_compilers(const char *directory, const struct jpi_store_key *key, uint64_t *compilers,
                           size_t most);

/* Makes the directory if need be, and keeps it within `cap` bytes. Gives 0, or an errno value. */
int jpi_store_write(const char *directory, const struct jpi_entry *entry, uint64_t cap);

#endif
