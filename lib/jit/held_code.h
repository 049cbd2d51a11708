/* The code objects that this process holds. Threads that want the same one share its making. */
#ifndef JPI_HELD_CODE_H
#define JPI_HELD_CODE_H

#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/jit/table.h"

struct jpi_code {
    struct jpi_buffer bytes;
    bool from_disk;

    /* The rest is held_code.c's own. */
    uint64_t key[2];
    bool being_made, listed;
    size_t users;
    struct jpi_code *prev, *next; /* among those that nobody uses */
    UT_hash_handle hh;
};

/* Gives the key's code, after any other thread that is making it. If there is none, `*to_make` is set, and
 * the caller fills it in and calls jpi_code_made or jpi_code_discard. NULL without memory. */
struct jpi_code *jpi_code_acquire(const uint64_t key[2], bool *to_make);
void jpi_code_made(struct jpi_code *code);

/* Each ends the caller's use. Released code is kept for a while; discarded code is not given out again. */
void jpi_code_release(struct jpi_code *code);
void jpi_code_discard(struct jpi_code *code);

#endif
