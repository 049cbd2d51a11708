#include "lib/backend/once.h"

#include <pthread.h>
#include <time.h>

enum { FORK_PATIENCE_SECONDS = 10 };

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void jpi_hold_forks(void)
{
    pthread_mutex_lock(&lock);
}

/* Does nothing in a thread that does not hold the lock. */
void jpi_allow_forks(void)
{
    pthread_mutex_unlock(&lock);
}

/* The holder may itself be waiting for the thread that forks: if that forks inside a library's constructor,
 * or, before glibc 2.36, if a vendor's library calls pthread_atfork as it loads. */
static void wait_for_holder(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += FORK_PATIENCE_SECONDS;
    pthread_mutex_timedlock(&lock, &deadline);
}

/* The lock knows its holder by a number that the child's thread does not have. */
static void start_child(void)
{
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(wait_for_holder, jpi_allow_forks, start_child);
}

jp_status jpi_once(struct jpi_once *once, jp_status (*set_up)(void))
{
    if (once->done)
        return JP_OK;
    jpi_hold_forks();
    jp_status status = once->done ? JP_OK : set_up();
    once->done = status == JP_OK;
    jpi_allow_forks();
    return status;
}
