/* One compiled module as a file's bytes, which check themselves. docs/cache.md gives the format. */
#ifndef JPI_ENTRY_H
#define JPI_ENTRY_H

#include <stdint.h>

#include "lib/base/buffer.h"

enum { JPI_LARGEST_ENTRY = 1 << 28 };

struct jpi_store_key {
    uint64_t content[2]; /* what was asked for */
    uint64_t compiler;   /* who made it */
};

struct jpi_entry {
    struct jpi_store_key key;
    const char *function; /* the first to need it, such as "jp_reduce" */
    const char *target, *source;
    const char *code;
    size_t code_size;
};

void jpi_entry_encode(struct jpi_buffer *bytes, const struct jpi_entry *entry); /* into an empty buffer */
/* False unless the bytes are one whole entry. `entry` then points into them. */
bool jpi_entry_decode(struct jpi_entry *entry, const char *bytes, size_t size);

#endif
