#include "lib/backend/cpu_pool.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "lib/backend/once.h"
#include "lib/base/environment.h"

enum { MOST_THREADS = 1024 };

static unsigned thread_limit;

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t seats_opened, all_left;
    unsigned started, open_seats, working;
    void (*work)(void *); /* NULL while the pool is free */
    void *job;
};
#define EMPTY_POOL \
    { \
        .lock = PTHREAD_MUTEX_INITIALIZER, .seats_opened = PTHREAD_COND_INITIALIZER, \
        .all_left = PTHREAD_COND_INITIALIZER \
    }

static struct pool pool = EMPTY_POOL;

/* A child of fork has none of the threads. */
static void forget_threads(void)
{
    pool = (struct pool)EMPTY_POOL;
}

static jp_status configure(void)
{
    const char *setting = jpi_environment("JITPRIM_CPU_THREADS", NULL);
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MOST_THREADS;
    if (setting) {
        char *end;
        count = strtol(setting, &end, 10);
        if (*end || count < 1 || count > MOST_THREADS)
            return jpi_fail(JP_ERROR_ARGUMENT, "JITPRIM_CPU_THREADS is '%s'; give a number from 1 to %d",
                            setting, MOST_THREADS);
    }
    thread_limit = count;
    return pthread_atfork(NULL, NULL, forget_threads) ? jpi_out_of_memory() : JP_OK;
}

jp_status jpi_pool_configure(unsigned *threads)
{
    static struct jpi_once configured = JPI_ONCE_INIT;
    jp_status status = jpi_once(&configured, configure);
    *threads = thread_limit;
    return status;
}

static void *serve(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (pool.open_seats == 0)
            pthread_cond_wait(&pool.seats_opened, &pool.lock);
        pool.open_seats--;
        pool.working++;
        pthread_mutex_unlock(&pool.lock);
        pool.work(pool.job);
        pthread_mutex_lock(&pool.lock);
        if (--pool.working == 0)
            pthread_cond_signal(&pool.all_left);
    }
    return unused;
}

/* Fewer threads than asked for only cost time. They block signals, which stay the caller's to take. */
static void start_threads(unsigned count)
{
    sigset_t blocked, before;
    pthread_t thread;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    for (; pool.started < count && pthread_create(&thread, NULL, serve, NULL) == 0; pool.started++)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool offer(unsigned helpers, void (*work)(void *), void *job)
{
    pthread_mutex_lock(&pool.lock);
    bool available = !pool.work;
    if (available) {
        if (pool.started < helpers)
            start_threads(helpers);
        pool.work = work;
        pool.job = job;
        pool.open_seats = helpers;
        pthread_cond_broadcast(&pool.seats_opened);
    }
    pthread_mutex_unlock(&pool.lock);
    return available;
}

void jpi_pool_run(unsigned most, void (*work)(void *), void *job)
{
    unsigned threads = most < thread_limit ? most : thread_limit;
    bool shared = threads > 1 && offer(threads - 1, work, job);
    work(job);
    if (!shared)
        return;
    pthread_mutex_lock(&pool.lock);
    pool.open_seats = 0;
    while (pool.working > 0)
        pthread_cond_wait(&pool.all_left, &pool.lock);
    pool.work = NULL;
    pthread_mutex_unlock(&pool.lock);
}
