#include "lib/backend/cpu/pool.h"

#include <sched.h>
#include <unistd.h>

#include "lib/backend/once.h"
#include "lib/base/environment.h"
#include "lib/base/thread.h"

enum { MOST_THREADS = 1024 };

static unsigned thread_limit;

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t all_left;
    unsigned started, working;
    unsigned open_seats; /* seats 1 to this may join the run */
    uint64_t runs;
    jpi_pool_work *work; /* NULL while the pool is free */
    void *job;
};
#define EMPTY_POOL \
    { \
        .lock = PTHREAD_MUTEX_INITIALIZER, .all_left = PTHREAD_COND_INITIALIZER \
    }

static struct pool pool = EMPTY_POOL;
static pthread_cond_t seat_opened[MOST_THREADS]; /* one each, so that a short run wakes few */

/* A child of fork has none of the threads. */
static void forget_threads(void)
{
    pool = (struct pool)EMPTY_POOL;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_threads);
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
    return JP_OK;
}

jp_status jpi_pool_configure(unsigned *threads)
{
    static struct jpi_once configured = JPI_ONCE_INIT;
    jp_status status = jpi_once(&configured, configure);
    *threads = thread_limit;
    return status;
}

unsigned jpi_pool_threads(void)
{
    return thread_limit;
}

static void *serve(void *opened)
{
    unsigned seat = (pthread_cond_t *)opened - seat_opened;
    pthread_mutex_lock(&pool.lock);
    for (uint64_t joined = 0;;) {
        while (seat > pool.open_seats || joined == pool.runs)
            pthread_cond_wait(opened, &pool.lock);
        joined = pool.runs;
        pool.working++;
        pthread_mutex_unlock(&pool.lock);
        pool.work(pool.job, seat);
        pthread_mutex_lock(&pool.lock);
        if (--pool.working == 0)
            pthread_cond_signal(&pool.all_left);
    }
    return NULL;
}

/* Fewer threads than asked for only cost time. */
static void start_threads(unsigned count)
{
    for (pthread_t thread; pool.started < count; pool.started++) {
        pthread_cond_t *opened = &seat_opened[pool.started + 1];
        *opened = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
        if (!jpi_start_thread(&thread, serve, opened))
            return;
        pthread_detach(thread);
    }
}

unsigned jpi_pool_start(void)
{
    pthread_mutex_lock(&pool.lock);
    start_threads(thread_limit - 1);
    pthread_mutex_unlock(&pool.lock);
    return thread_limit;
}

/* Gives whether any other thread may join. */
static bool offer(unsigned helpers, jpi_pool_work *work, void *job)
{
    unsigned seats = 0;
    pthread_mutex_lock(&pool.lock);
    start_threads(helpers); /* after a fork */
    if (!pool.work && pool.started) {
        pool.work = work;
        pool.job = job;
        pool.runs++;
        seats = pool.open_seats = helpers < pool.started ? helpers : pool.started;
    }
    pthread_mutex_unlock(&pool.lock);
    for (unsigned seat = 1; seat <= seats; seat++)
        pthread_cond_signal(&seat_opened[seat]);
    return seats > 0;
}

void jpi_pool_run(unsigned most, jpi_pool_work *work, void *job)
{
    unsigned threads = most < thread_limit ? most : thread_limit;
    bool shared = threads > 1 && offer(threads - 1, work, job);
    work(job, 0);
    if (!shared)
        return;
    pthread_mutex_lock(&pool.lock);
    pool.open_seats = 0;
    while (pool.working > 0)
        pthread_cond_wait(&pool.all_left, &pool.lock);
    pool.work = NULL;
    pthread_mutex_unlock(&pool.lock);
}
