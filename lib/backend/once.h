/* Set-up and loading, which a fork must not catch half done: its child would find our locks held, or the
 * loader's. All of it runs under one lock, which may be taken again by its holder, and which a fork waits
 * for. */
#ifndef JPI_ONCE_H
#define JPI_ONCE_H

#include <stdatomic.h>

#include "jitprim.h"

void jpi_hold_forks(void);
void jpi_allow_forks(void);

struct jpi_once {
    atomic_bool done;
};
#define JPI_ONCE_INIT \
    { \
        false \
    }

/* Runs `set_up` until it has succeeded once. A failure is tried again, which gives each thread its own
 * message. */
jp_status jpi_once(struct jpi_once *once, jp_status (*set_up)(void));

#endif
