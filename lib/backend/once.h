/* Set-up that runs under a lock until it has succeeded once. A failure is tried again, which gives each
 * thread its own message. */
#ifndef JPI_ONCE_H
#define JPI_ONCE_H

#include <pthread.h>

#include "jitprim.h"

struct jpi_once {
    pthread_mutex_t lock;
    bool done;
};
#define JPI_ONCE_INIT \
    { \
        PTHREAD_MUTEX_INITIALIZER, false \
    }

static inline jp_status jpi_once(struct jpi_once *once, jp_status (*set_up)(void))
{
    pthread_mutex_lock(&once->lock);
    jp_status status = once->done ? JP_OK : set_up();
    once->done = status == JP_OK;
    pthread_mutex_unlock(&once->lock);
    return status;
}

#endif
