#ifndef JPI_THREAD_H
#define JPI_THREAD_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* Our threads block signals, which stay the caller's to take. */
static inline bool jpi_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

#endif
